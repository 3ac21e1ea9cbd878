import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from citesieve.article import Stage, Verdict
from citesieve.review.screening.decisions import decide
from citesieve.state.seat import outcomes
from citesieve_gui.exporting.flow import ExportDialog
from citesieve_gui.pages import PageName
from tests import invented


@pytest.fixture
def page(window, project):
    invented.add(project, invented.articles(10))
    decide(project, [1, 2, 3, 4], Verdict.INCLUDE)
    window.session.announce_changes()
    return window.workspace.show_page(PageName.FULL_TEXT)


def test_the_list_of_reasons_answers_to_its_number_keys(window, project, page):
    QTest.keyClick(window.focusWidget(), "e")
    QTest.keyClick(QApplication.activePopupWidget(), "3")
    assert outcomes(project, Stage.FULL_TEXT)[1].reason == "Wrong comparator"
    assert (QApplication.activePopupWidget(), page.table.selected()) == (None, [2])


def test_the_reports_still_sought_can_be_listed_and_exported(window, page):
    page.show_only.setCurrentText("Still sought")
    page.show_only.activated.emit(page.show_only.currentIndex())
    QTest.keyClick(window.focusWidget(), "r")
    assert page.table.rows.articles == [2, 3, 4]
    assert page.summary.text().startswith("4 reports: 3 still sought, 0 not retrieved, 1 to assess")
    page.export_button.click()
    assert window.findChild(ExportDialog).which["selected"].text() == "Selected (3)"
