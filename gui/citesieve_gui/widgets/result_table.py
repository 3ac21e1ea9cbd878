"""A small read-only table of results that copies and saves."""

import csv
import io
from collections.abc import Mapping, Sequence
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication, QKeySequence, QShortcut
from PySide6.QtWidgets import (
    QHeaderView,
    QTableWidget,
    QTableWidgetItem,
    QWidget,
)

from citesieve_gui.widgets.basics import button, column, label, row, tooltip
from citesieve_gui.widgets.file_dialogs import SaveButton

FILE_TYPES = "CSV table (*.csv);;Excel workbook (*.xlsx)"
_GAP = 14
_WIDEST_COLUMN = 360


class ResultTable(QWidget):
    def __init__(self, name: str = "Results", parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.setAccessibleName(name)
        self.header: list[str] = []
        self.rows: list[list[str]] = []

        self.view = QTableWidget(self)
        self.view.setAccessibleName(name)
        self.view.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.view.setSelectionBehavior(QTableWidget.SelectionBehavior.SelectRows)
        self.view.setHorizontalScrollMode(QTableWidget.ScrollMode.ScrollPerPixel)
        self.view.setAlternatingRowColors(True)
        self.view.setTabKeyNavigation(False)
        self.view.setShowGrid(False)
        self.view.verticalHeader().hide()
        self.view.verticalHeader().setMinimumSectionSize(self.fontMetrics().height() + _GAP // 2)
        self.view.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        columns = self.view.horizontalHeader()
        columns.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        shortcut = QShortcut(QKeySequence.StandardKey.Copy, self.view)
        shortcut.setContext(Qt.ShortcutContext.WidgetShortcut)
        shortcut.activated.connect(self._copy_selected)

        self.message = label(role="muted")
        self.copy_button = button("Copy table", self.copy)
        self.save_button = SaveButton("Save table…", FILE_TYPES, self.save, self)
        self.save_button.reported.connect(self.message.setText)
        tools = row(self.message, self.copy_button, self.save_button, stretch=self.message)
        self.setLayout(column(self.view, tools, stretch=self.view))
        self.show_rows([], [])

    def show_rows(
        self,
        header: Sequence[str],
        rows: Sequence[Sequence[object]],
        header_help: Mapping[str, str] | None = None,
    ) -> None:
        """Show `rows` as plain text. `header_help` explains a column or a row, by its heading."""
        explained = header_help or {}
        self.header = list(header)
        self.rows = [[str(cell) for cell in cells] for cells in rows]
        self.view.clear()
        self.view.setColumnCount(len(header))
        self.view.setRowCount(len(rows))
        for place, heading in enumerate(header):
            item = QTableWidgetItem(heading)
            item.setToolTip(tooltip(explained.get(heading, "")))
            self.view.setHorizontalHeaderItem(place, item)
        for number, cells in enumerate(self.rows):
            for place, cell in enumerate(cells):
                item = QTableWidgetItem(cell)
                item.setToolTip(tooltip(explained.get(cells[0], "")))
                self.view.setItem(number, place, item)
        self._fit_columns()
        self.message.clear()
        self.copy_button.setEnabled(bool(rows))
        self.save_button.setEnabled(bool(rows))

    def _fit_columns(self) -> None:
        columns = self.view.horizontalHeader()
        columns.setStretchLastSection(False)
        self.view.resizeColumnsToContents()
        for place in range(columns.count()):
            columns.resizeSection(place, min(columns.sectionSize(place) + _GAP, _WIDEST_COLUMN))
        columns.setStretchLastSection(True)

    def copy(self) -> None:
        self._copy_rows(self.rows)

    def save(self, path: Path) -> None:
        from citesieve.formats.sheets import write_table

        write_table(path, self.header, self.rows)

    def _copy_selected(self) -> None:
        numbers = sorted({index.row() for index in self.view.selectedIndexes()})
        self._copy_rows([self.rows[number] for number in numbers] or self.rows)

    def _copy_rows(self, rows: Sequence[Sequence[str]]) -> None:
        text = io.StringIO()
        csv.writer(text, delimiter="\t", lineterminator="\n").writerows([self.header, *rows])
        QGuiApplication.clipboard().setText(text.getvalue())
        self.message.setText("Copied")
