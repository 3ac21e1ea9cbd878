"""The audit trail, newest first. Rows are worded only when they come into view."""

from functools import lru_cache

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtWidgets import QTableView

from citesieve.review.output.audit import HEADER, Trail
from citesieve_gui.widgets.basics import tooltip

Index = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()
_WIDTHS = {
    "Step": 60,
    "Time (UTC)": 140,
    "Action": 130,
    "Article": 240,
    "Details": 200,
    "Stage": 125,
}


class AuditModel(QAbstractTableModel):
    def __init__(self, trail: Trail, parent: QTableView) -> None:
        super().__init__(parent)
        self._length = len(trail)
        self._row = lru_cache(maxsize=256)(trail.row)

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else self._length

    def columnCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(HEADER)

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole
    ) -> str | None:
        is_title = orientation == Qt.Orientation.Horizontal and role == Qt.ItemDataRole.DisplayRole
        return HEADER[section] if is_title else None

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> str | None:
        if role not in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.ToolTipRole):
            return None
        text = self._row(self._length - 1 - index.row())[index.column()]
        return tooltip(text) if role == Qt.ItemDataRole.ToolTipRole else text


class AuditTable(QTableView):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Audit trail")
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setAlternatingRowColors(True)
        self.setTabKeyNavigation(False)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.verticalHeader().hide()
        self.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        self.horizontalHeader().setStretchLastSection(True)

    def show_trail(self, trail: Trail) -> None:
        earlier = self.model()
        self.setModel(AuditModel(trail, self))
        if earlier is not None:
            earlier.deleteLater()
            return
        for name, width in _WIDTHS.items():
            self.setColumnWidth(HEADER.index(name), width)
