"""A small read-only table of results that copies and saves."""

import csv
import html
import io
from collections.abc import Mapping, Sequence
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication, QKeySequence, QShortcut
from PySide6.QtWidgets import (
    QHBoxLayout,
    QHeaderView,
    QLabel,
    QTableWidget,
    QTableWidgetItem,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from citesieve_gui.widgets.saving import SaveButton

FILE_TYPES = {"CSV table": ".csv", "Excel workbook": ".xlsx"}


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
        self.view.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        columns = self.view.horizontalHeader()
        columns.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        columns.setStretchLastSection(True)
        shortcut = QShortcut(QKeySequence.StandardKey.Copy, self.view)
        shortcut.setContext(Qt.ShortcutContext.WidgetShortcut)
        shortcut.activated.connect(self._copy_selected)

        self.message = QLabel(self, textFormat=Qt.TextFormat.PlainText, wordWrap=True)
        self.copy_button = QToolButton(self, text="Copy table")
        self.copy_button.clicked.connect(self.copy)
        self.save_button = SaveButton("Save table…", FILE_TYPES, self.save, self)
        self.save_button.reported.connect(self.message.setText)

        tools = QHBoxLayout()
        tools.addWidget(self.message, 1)
        tools.addWidget(self.copy_button)
        tools.addWidget(self.save_button)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(4)
        column.addWidget(self.view, 1)
        column.addLayout(tools)
        self.show_rows([], [])

    def show_rows(
        self,
        header: Sequence[str],
        rows: Sequence[Sequence[object]],
        header_help: Mapping[str, str] | None = None,
    ) -> None:
        """Show `rows` as plain text. `header_help` explains columns, by their heading."""
        self.header = list(header)
        self.rows = [[str(cell) for cell in row] for row in rows]
        self.view.clear()
        self.view.setColumnCount(len(header))
        self.view.setRowCount(len(rows))
        for column, heading in enumerate(header):
            item = QTableWidgetItem(heading)
            if header_help and heading in header_help:
                item.setToolTip(f"<p>{html.escape(header_help[heading])}</p>")
            self.view.setHorizontalHeaderItem(column, item)
        for number, row in enumerate(self.rows):
            for column, cell in enumerate(row):
                self.view.setItem(number, column, QTableWidgetItem(cell))
        self.view.resizeColumnsToContents()
        self.message.clear()
        self.copy_button.setEnabled(bool(rows))
        self.save_button.setEnabled(bool(rows))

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
