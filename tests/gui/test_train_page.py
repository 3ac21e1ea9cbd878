import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QInputDialog

from citesieve.article import Verdict
from citesieve.learning.recipes import Recipe
from citesieve.learning.settings import Settings
from citesieve.project.events import Origin
from citesieve.review.filters.training import train
from citesieve.review.screening.sampling import draw_sample
from citesieve.review.screening.undo import undo
from citesieve.state.filters import list_filters
from citesieve.state.outcomes import Status
from citesieve.state.protocol import protocol
from citesieve.state.scores import current_scores
from citesieve.state.seat import outcomes
from citesieve_gui.pages import PageName
from citesieve_gui.screen.sample import SampleDialog
from citesieve_gui.train import kept_filters
from citesieve_gui.train.exclusion import ExclusionDialog
from tests import invented

QUICK = Settings(utility=4, resamples=3)


@pytest.fixture
def page(window, project):
    invented.add(project, invented.articles(150))
    invented.decide_truthfully(project, range(1, 61), origin=Origin.RANKED)
    return window.workspace.show_page(PageName.TRAIN)


@pytest.fixture
def kept(page, project, session):
    train(project, QUICK, "First")
    session.announce_changes()
    return page.kept


def type_into(qtbot, box, text):
    box.selectAll()
    qtbot.keyClicks(box, text)


def test_too_few_decisions_give_advice(window, project):
    invented.add(project, invented.articles(20))
    invented.decide_truthfully(project, range(1, 11))
    page = window.workspace.show_page(PageName.TRAIN)
    assert "until you have 3 more includes" in page.notice.text()
    assert (page.train_button.isEnabled(), page.screen_more.isVisible()) == (False, True)


def test_training_shows_the_filter_and_remembers_the_utility(qtbot, page, project, idle):
    qtbot.mouseClick(page.form.starting_values.buttons[5], Qt.MouseButton.LeftButton)
    qtbot.keyClicks(page.name, "<b>Mine</b>")
    qtbot.mouseClick(page.train_button, Qt.MouseButton.LeftButton)
    idle()
    assert page.kept.chooser.currentText() == "<b>Mine</b> (in use)"
    assert "found 12 of 12 includes" in page.kept.view.answer.text()
    assert page.kept.view.terms_for.findItems("footbath", Qt.MatchFlag.MatchExactly)
    assert (protocol(project).utility, len(current_scores(project).by_article)) == (5, 150)


def test_the_starting_values_get_their_recall_and_lose_it_when_settings_change(qtbot, page):
    recall = page.form.starting_values.recalls[20]
    qtbot.waitUntil(lambda: recall.text() == "100%")
    page.form.utility.setValue(7)
    assert recall.text() == "100%"
    page.form.recipe.setCurrentText("Polynomial")
    assert (recall.text(), page.form.preview.isVisible()) == ("–", True)


def test_the_sampling_figures_follow_the_typing(qtbot, page):
    form = page.form
    type_into(qtbot, form.utility, "8")
    assert "about 24 of your 60 decisions, evened out" in form.sampling.text()
    form.recipe.setCurrentText("Rejection")
    assert "Pᵣ(−) = 0.125, wᵣ = 8.00. Each sample holds about 18 of" in form.sampling.text()
    form.use_prevalence.click()
    type_into(qtbot, form.prevalence, "10")
    assert "Pᵣ(−) = 0.281" in form.sampling.text()
    assert "wᵣ = 3.56" in form.sampling.text()


def test_the_form_gives_back_any_settings(page):
    settings = Settings(Recipe.REJECTION, 2.5, 0.013, 0.1, 5, "rats[mh]", ("title", "mesh"), 9, 0.9)
    for shown in (settings, Settings()):
        page.form.show_settings(shown)
        assert page.form.settings() == shown


def test_a_bad_setting_is_explained_and_blocks_training(qtbot, page):
    advanced = page.form.advanced
    page.form.show_advanced.click()
    qtbot.keyClicks(advanced.gate, "(rats")
    assert (advanced.gate_problem.isVisible(), page.train_button.isEnabled()) == (True, False)
    qtbot.keyClicks(advanced.gate, ")")
    assert (advanced.gate_problem.isVisible(), page.train_button.isEnabled()) == (False, True)
    advanced.resamples.setValue(4)
    assert ("odd" in page.notice.text(), page.train_button.isEnabled()) == (True, False)


def test_cancel_keeps_nothing_and_training_can_start_again(page, project, session, idle):
    page.train_button.click()
    session.cancel(session.tasks.tasks[-1])
    idle()
    assert "cancelled" in page.notice.text()
    assert (list_filters(project), page.train_button.isEnabled()) == ([], True)


def test_a_filter_is_saved_loaded_renamed_and_deleted(
    kept, tmp_path, choose_files, idle, monkeypatch
):
    choose_files(tmp_path / "mine.citefilter")
    for action in (kept.save, kept.load):
        action.trigger()
        idle()
    assert kept.chooser.currentText() == "First (2) (in use)"
    assert "another project" in kept.sample.notice.text()
    monkeypatch.setattr(QInputDialog, "getText", lambda *_, **__: ("Borrowed", True))
    kept.rename.trigger()
    assert kept.chooser.currentText() == "Borrowed (in use)"
    monkeypatch.setattr(kept_filters, "confirm", lambda *_: True)
    kept.delete.trigger()
    kept.use.click()
    idle()
    assert (kept.chooser.currentText(), kept.chooser.count()) == ("First (in use)", 1)


def test_new_articles_and_decisions_are_pointed_out(kept, project, session, idle):
    invented.add(project, invented.articles(3, first=151))
    invented.decide_truthfully(project, [61])
    session.announce_changes()
    assert "Decisions have changed" in kept.notice.text()
    assert kept.use.text() == "Score 3 new articles"
    kept.use.click()
    idle()
    assert not kept.use.isVisible()


def test_a_sample_of_the_unread_gives_the_prevalence(page, kept, project, session):
    advice = kept.sample
    assert "not the unread articles" in advice.notice.text()
    assert "at least" not in kept.view.claims.text()
    drawn = draw_sample(project, 40).articles
    session.announce_changes()
    assert (advice.resume.isVisible(), advice.use_prevalence.isVisible()) == (True, False)
    invented.decide_truthfully(project, drawn, origin=Origin.SAMPLE)
    session.announce_changes()
    advice.use_prevalence.click()
    assert page.form.settings().prevalence == sum(map(invented.is_relevant, drawn)) / 40


def test_the_loss_is_unknown_until_the_offered_sample_is_screened(kept, window, project, idle):
    def opened():
        window.session.go_to(PageName.TRAIN)
        kept.exclude_button.click()
        idle()
        return next(d for d in window.findChildren(ExclusionDialog) if d.isVisible())

    opened().sample.click()
    sample = window.findChild(SampleDialog)
    sample.count.setValue(36)
    assert "at most 4 of the other 36" in sample.advice.text()
    sample.draw.click()
    screen = window.workspace.show_page(PageName.SCREEN)
    while screen.shown:
        screen.bar.buttons[Verdict.EXCLUDE].click()
    assert screen.finished.heading.text() == "You have screened the sample"
    dialog = opened()
    assert "at most 4 of the 36 unread" in dialog.details.text()
    assert dialog.exclude.text() == "Exclude 36 articles"


def test_exclusion_shows_count_and_loss_first_and_can_be_undone(kept, window, project, idle):
    kept.exclude_button.click()
    idle()
    dialog = window.findChild(ExclusionDialog)
    assert "would exclude 72 of 90 unread articles" in dialog.count.text()
    assert "is not known" in dialog.details.text()
    assert outcomes(project).count(Status.AUTOMATED) == 0
    assert not dialog.exclude.isDefault()
    dialog.exclude.click()
    idle()
    assert outcomes(project).count(Status.AUTOMATED) == 72
    undo(project)
    assert outcomes(project).count(Status.AUTOMATED) == 0
