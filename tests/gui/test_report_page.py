from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication

from citesieve.article import Verdict
from citesieve.review.output.audit import HEADER
from citesieve.review.screening.decisions import decide
from citesieve_gui.pages import PageName
from tests import invented

TYPED = '=<b>"$5"</b> & more'


def counts(page):
    return {button.accessibleName(): button for button in page.diagram.buttons}


def test_the_page_follows_decisions_lists_a_box_and_saves(
    window, session, qtbot, idle, choose_files, tmp_path
):
    page = window.workspace.show_page(PageName.REPORT)
    assert page.empty.isVisible()
    records = invented.articles(10)
    records[6] = replace(records[6], title=TYPED)
    session.act(invented.add, records, database=TYPED)
    idle()
    assert "Records awaiting screening: 10" in counts(page)
    assert "Unfinished: 10 articles" in page.gaps.text()

    session.act(decide, [3, 7], Verdict.EXCLUDE)
    idle()
    assert "Records awaiting screening: 8" in counts(page)
    assert not counts(page)["By automation tools: 0"].isEnabled()
    model = page.audit.model()
    assert model.index(0, HEADER.index("Article")).data() == TYPED
    page.copy_methods.click()
    assert f"We searched {TYPED} (10 records)." in QGuiApplication.clipboard().text()

    for button, name in (
        (page.save_report, "report.html"),
        (page.save_diagram, "flow.svg"),
        (page.save_audit, "trail.xlsx"),
    ):
        choose_files(tmp_path / name)
        button.click()
        idle()
        assert page.session.window.notice.text() == f"Saved {name}."
        assert (tmp_path / name).stat().st_size
    choose_files(tmp_path / "absent" / "report.html")
    page.save_report.click()
    idle()
    assert "could not be saved" in page.session.window.notice.text()

    with qtbot.waitSignal(session.articles_wanted) as listed:
        qtbot.mouseClick(counts(page)["By reviewers: 2"], Qt.MouseButton.LeftButton)
    assert listed.args == [[3, 7], "By reviewers"]
    assert window.workspace.page_name == PageName.ARTICLES
