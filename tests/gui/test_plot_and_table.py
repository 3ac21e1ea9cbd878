import csv

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QToolTip

from citesieve.reporting.style import DARK, LIGHT
from citesieve_gui import theme as colours
from citesieve_gui.widgets.plot import PlotView
from citesieve_gui.widgets.result_table import ResultTable


def diagonal(figure, theme):
    figure.subplots().plot([0, 10], [0, 10], label="Diagonal")


def place_of(view, point):
    x, y = view.figure.axes[0].transData.transform(point) / view.devicePixelRatio()
    return QPoint(round(x), view.canvas.height() - round(y))


@pytest.fixture
def appearance(styled, monkeypatch):
    def choose(name):
        monkeypatch.setattr(colours, "chosen_appearance", lambda: name)
        colours.apply_theme()

    yield choose
    choose("Light")


@pytest.fixture
def view(qtbot, styled):
    view = PlotView()
    qtbot.addWidget(view)
    view.resize(500, 400)
    return view


def test_only_the_last_plot_is_drawn_once_seen_and_again_in_the_dark(view, appearance, qtbot):
    drawn = []
    view.show_plot(lambda figure, theme: drawn.append("superseded"))
    view.show_plot(lambda figure, theme: drawn.append(theme.text))
    qtbot.wait(50)
    assert not drawn
    view.show()
    qtbot.waitUntil(lambda: drawn == [LIGHT.text])
    appearance("Dark")
    qtbot.waitUntil(lambda: drawn == [LIGHT.text, DARK.text])


def test_dragging_zooms_until_the_whole_plot_is_asked_for(view, qtbot):
    view.show_plot(diagonal)
    view.show()
    assert view.figure.axes[0].get_xlim() == (-0.5, 10.5)
    qtbot.mousePress(view.canvas, Qt.MouseButton.LeftButton, pos=QPoint(150, 100))
    qtbot.mouseRelease(view.canvas, Qt.MouseButton.LeftButton, pos=QPoint(300, 250))
    low, high = view.figure.axes[0].get_xlim()
    assert 1 < low < high < 8
    view.show_plot(diagonal, keep_zoom=True)
    assert view.figure.axes[0].get_xlim() == (low, high)
    view.reset_button.click()
    assert view.figure.axes[0].get_xlim() == (-0.5, 10.5)


def test_a_click_gives_the_data_under_it_and_the_wheel_zooms_around_it(view, qtbot):
    view.show_plot(diagonal)
    view.show()
    place = place_of(view, (2, 8))
    with qtbot.waitSignal(view.clicked) as click:
        qtbot.mouseClick(view.canvas, Qt.MouseButton.LeftButton, pos=place)
    assert click.args[1:] == pytest.approx([2, 8], abs=0.05)
    for _ in range(2):
        QTest.wheelEvent(view.windowHandle(), place, QPoint(0, 120))
    assert view.figure.axes[0].get_xlim() == pytest.approx((0.4, 7.44), abs=0.05)


def test_pointing_at_a_point_shows_its_name(view, qtbot):
    view.show_plot(diagonal)
    view.show()
    QTest.mouseMove(view.windowHandle(), place_of(view, (10, 10)))
    qtbot.waitUntil(lambda: "Diagonal" in QToolTip.text())
    QToolTip.hideText()


@pytest.mark.parametrize(
    ("name", "start"), [("a.png", b"\x89PNG"), ("a.SVG", b"<?xml"), ("a.pdf", b"%PDF")]
)
def test_a_plot_is_saved_in_the_light_theme(view, appearance, choose_files, tmp_path, name, start):
    themes = []
    appearance("Dark")
    view.show_plot(lambda figure, theme: themes.append(theme))
    choose_files(tmp_path / name)
    view.save_button.click()
    assert (tmp_path / name).read_bytes().startswith(start)
    assert themes == [LIGHT]


def test_a_failed_save_is_said_beside_the_plot(view, choose_files, tmp_path):
    view.show_plot(diagonal)
    choose_files(tmp_path / "absent" / "a.png")
    view.save_button.click()
    assert "could not be saved" in view.message.text()


def test_a_table_copies_and_saves_its_text(qtbot, styled, choose_files, tmp_path):
    table = ResultTable()
    qtbot.addWidget(table)
    table.show_rows(["Name", "AUC"], [["<b>α</b>", 0.9]], {"AUC": "Area < 1"})
    assert "Area &lt; 1" in table.view.horizontalHeaderItem(1).toolTip()
    table.copy_button.click()
    assert QGuiApplication.clipboard().text() == "Name\tAUC\n<b>α</b>\t0.9\n"
    choose_files(tmp_path / "table")
    table.save_button.click()
    with (tmp_path / "table.csv").open(encoding="utf-8-sig", newline="") as saved:
        assert list(csv.reader(saved)) == [["Name", "AUC"], ["<b>α</b>", "0.9"]]
