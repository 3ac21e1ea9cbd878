"""What only macOS or Windows brings about, as far as Qt can be made to do it anywhere."""

import subprocess
import sys

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QDialog

from citesieve.article import Verdict
from citesieve.review.screening.decisions import decide
from citesieve.state.seat import outcomes
from citesieve_gui import keys
from citesieve_gui.pages import PageName
from tests import invented

LAUNCH_FROM_FINDER = """
import sys
from PySide6.QtCore import QSettings
from PySide6.QtGui import QFileOpenEvent
from citesieve_gui.main import start
from citesieve_gui.window import MainWindow

def show_with_files_waiting(window):
    for name in sys.argv[2:]:
        qApp.sendEvent(qApp, QFileOpenEvent(name))

QSettings.setDefaultFormat(QSettings.Format.IniFormat)
QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, sys.argv[1])
MainWindow.show = show_with_files_waiting
application, window = start()
print(window.session.project.path.name, repr(window.notice.text()))
window.session.tasks.release_project()
window.close()
"""


def test_a_project_sent_before_the_window_is_shown_opens(project, tmp_path):
    project.save_copy(sent := tmp_path / "From Finder.CiteSieve")
    command = [sys.executable, "-c", LAUNCH_FROM_FINDER, tmp_path, sent, "the-script.py"]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert (done.returncode, done.stdout) == (0, "From Finder.CiteSieve ''\n"), done.stderr


def test_a_sent_project_does_not_pull_the_open_one_from_under_a_dialog(window, project, tmp_path):
    project.save_copy(sent := tmp_path / "other.citesieve")
    dialog = QDialog(window)
    dialog.open()
    window.open_sent_project(sent)
    assert window.session.project is project
    assert "Close the dialog" in window.notice.text()
    dialog.close()
    window.open_sent_project(sent)
    assert window.session.project.path.name == sent.name


@pytest.mark.parametrize("is_mac", [True, False])
def test_backspace_clears_a_decision_only_on_a_mac(window, project, monkeypatch, is_mac):
    monkeypatch.setattr(keys, "IS_MAC", is_mac)
    invented.add(project, invented.articles(1))
    decide(project, [1], Verdict.INCLUDE)
    window.session.announce_changes()
    table = window.workspace.show_page(PageName.ARTICLES).table
    table.setFocus()
    table.selectAll()
    QTest.keyClick(table, Qt.Key.Key_Backspace)
    assert outcomes(project)[1].is_read != is_mac
    QTest.keyClick(table, Qt.Key.Key_Delete)
    assert not outcomes(project)[1].is_read


def test_a_mac_s_keys_are_named_as_on_its_keyboard(qapp, monkeypatch):
    monkeypatch.setattr(keys, "IS_MAC", True)
    # Qt itself draws ⌘ and ⌫ only on a Mac.
    monkeypatch.setattr(keys.QKeySequence, "toString", lambda sequence, _: sequence[0].key().name)
    named = keys.with_native_keys("Ctrl+Shift+Z, Del, Delete, or click with Ctrl")
    assert named == "Key_Z, Key_Backspace, Delete, or click with ⌘"
