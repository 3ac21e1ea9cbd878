import pytest

from citesieve.article import Verdict
from citesieve.learning.settings import Settings
from citesieve.review import questions
from citesieve.review.filters.training import train
from citesieve.review.screening import decisions, place, undo
from citesieve.review.team import people
from citesieve.state.changes import Change
from citesieve_gui.pages import PageName
from citesieve_gui.tasks.operation import on_project
from tests import invented


@pytest.fixture
def heard(session):
    invented.add(session.project, invented.articles(60))
    session.announce_changes()
    changes = []
    session.changed.connect(changes.append)
    return changes


def test_an_action_says_what_it_changed(session, heard):
    session.act(decisions.decide, [1], Verdict.INCLUDE)
    session.act(decisions.write_note, 1, "Check the dose")
    session.act(undo.undo)
    session.act(questions.add_keyword, "cramp", for_including=True)
    session.act(people.switch_reviewer, session.project.reviewer)
    session.act(place.choose_subset, [1, 2], "Two")
    session.act(invented.add, invented.articles(1, first=61))
    assert heard == [
        Change.DECISIONS,
        Change.NOTES,
        Change.DECISIONS,
        Change.PROTOCOL,
        *[Change.NOTHING] * 2,
        Change.ARTICLES,
    ]


def test_a_filter_made_in_the_worker_is_noticed(session, heard, idle):
    session.act(invented.decide_truthfully, range(1, 61))
    session.run("The training", on_project(train, Settings(resamples=1)))
    idle()
    assert Change.FILTERS in heard[-1]
    assert Change.DECISIONS not in heard[-1]


def test_a_page_refreshes_only_for_what_it_shows(window, session, heard, monkeypatch):
    page, refreshes = window.workspace.show_page(PageName.TRAIN), []
    monkeypatch.setattr(page, "refresh", lambda: refreshes.append(page))
    session.act(decisions.write_note, 1, "Check the dose")
    session.act(place.choose_subset, [1, 2], "Two")
    assert not refreshes
    session.act(decisions.decide, [1], Verdict.INCLUDE)
    assert len(refreshes) == 1
