"""What the tabs of the Evaluate page share."""

from collections.abc import Iterable, Mapping
from typing import Any, TypeVar

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QSplitter, QWidget

from citesieve.reporting.evaluation_tables import Table
from citesieve.reporting.evaluation_text import HELP
from citesieve_gui.widgets.basics import Notice
from citesieve_gui.widgets.result_table import ResultTable

W = TypeVar("W", bound=QWidget)

_NAME_CHARACTERS = 24


def named(widget: W, name: str) -> W:
    widget.setAccessibleName(name)
    return widget


def chooser(name: str, choices: Mapping[Any, str] | None = None) -> QComboBox:
    """A list whose width does not follow a long name."""
    box = named(QComboBox(), name)
    if choices is None:
        box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        box.setMinimumContentsLength(_NAME_CHARACTERS)
    else:
        fill(box, choices)
    return box


def fill(box: QComboBox, choices: Mapping[Any, str], chosen: object = None) -> None:
    """Replace the entries without a signal, staying on `chosen` or else the present one."""
    wanted = box.currentData() if chosen is None else chosen
    box.blockSignals(True)
    box.clear()
    for value, text in choices.items():
        box.addItem(text, value)
    box.setCurrentIndex(max(0, box.findData(wanted)))
    box.blockSignals(False)


def split(orientation: Qt.Orientation, sizes: Mapping[QWidget, int]) -> QSplitter:
    splitter = QSplitter(orientation, childrenCollapsible=False, handleWidth=10)
    for widget in sizes:
        splitter.addWidget(widget)
    splitter.setSizes(list(sizes.values()))
    return splitter


def show_table(widget: ResultTable, table: Table) -> None:
    widget.show_rows(table.header, table.rows, HELP)


def warn(notice: Notice, warnings: Iterable[str]) -> None:
    notice.say("\n".join(dict.fromkeys(warnings)), "warning")
