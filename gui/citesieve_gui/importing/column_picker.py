"""Choosing which column of a table holds each field, beside a sample of its rows."""

from collections.abc import Sequence

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QGridLayout, QTableWidget, QTableWidgetItem, QWidget

from citesieve.formats.columns import PICKABLE_FIELDS, ColumnChoice
from citesieve.formats.survey import Survey
from citesieve_gui.widgets.basics import column, label

_ACROSS = 3
_SAMPLED_COLUMNS = 100


def column_box(name: str, headers: Sequence[str], chosen: str) -> QComboBox:
    """Its `currentData` is a header, or empty for none."""
    box = QComboBox(minimumContentsLength=8)
    box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    box.setAccessibleName(name)
    box.addItem("(none)", "")
    for header in headers:
        box.addItem(header, header)
    box.setCurrentIndex(max(0, box.findData(chosen)))
    return box


def plain_table(name: str, header: Sequence[str]) -> QTableWidget:
    table = QTableWidget(0, len(header))
    table.setAccessibleName(name)
    table.setHorizontalHeaderLabels(header)
    table.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
    table.setHorizontalScrollMode(QTableWidget.ScrollMode.ScrollPerPixel)
    table.setTabKeyNavigation(False)
    table.setWordWrap(False)
    table.verticalHeader().hide()
    table.horizontalHeader().setHighlightSections(False)
    return table


def add_row(table: QTableWidget, cells: Sequence[str]) -> int:
    number = table.rowCount()
    table.insertRow(number)
    for at, cell in enumerate(cells[: table.columnCount()]):
        table.setItem(number, at, QTableWidgetItem(cell))
    return number


class ColumnPicker(QWidget):
    picked = Signal()

    def __init__(self, survey: Survey) -> None:
        super().__init__()
        self._guess = dict(survey.columns)
        self._touched = False
        self.boxes: dict[str, QComboBox] = {}
        grid = QGridLayout()
        for number, (field, name) in enumerate(PICKABLE_FIELDS.items()):
            box = column_box(f"{name} column", survey.header, survey.columns.get(field, ""))
            box.activated.connect(self._pick)
            self.boxes[field] = box
            line, place = divmod(number, _ACROSS)
            grid.addWidget(label(name, wrap=False), line, 2 * place)
            grid.addWidget(box, line, 2 * place + 1)
            grid.setColumnStretch(2 * place + 1, 1)
        sample = plain_table("First rows of the file", survey.header[:_SAMPLED_COLUMNS])
        sample.horizontalHeader().setDefaultSectionSize(150)
        for cells in survey.sample:
            add_row(sample, [" ".join(cell.split()) for cell in cells])
        self.setLayout(column(grid, sample, margin=8, stretch=sample))

    def _pick(self) -> None:
        self._touched = True
        self.picked.emit()

    def choice(self) -> ColumnChoice | None:
        """What differs from the guess; None until the reviewer has picked anything."""
        chosen = {field: str(box.currentData()) for field, box in self.boxes.items()}
        changed = {f: header for f, header in chosen.items() if header != self._guess.get(f, "")}
        return changed if self._touched else None
