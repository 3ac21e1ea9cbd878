"""A splitter that remembers where it was dragged to."""

from PySide6.QtCore import QByteArray, QSettings, Qt
from PySide6.QtWidgets import QSplitter, QWidget


class RememberedSplitter(QSplitter):
    """`parts` gives each widget's first size; side by side, the first takes any more room."""

    def __init__(self, name: str, orientation: Qt.Orientation, parts: dict[QWidget, int]) -> None:
        super().__init__(orientation, childrenCollapsible=False, handleWidth=8)
        self._key = f"splitters/{name}"
        for widget in parts:
            self.addWidget(widget)
        if orientation == Qt.Orientation.Horizontal:
            self.setStretchFactor(0, 1)
        self.setSizes(list(parts.values()))
        state = QSettings().value(self._key)
        if isinstance(state, QByteArray):
            self.restoreState(state)
        self.splitterMoved.connect(self._remember)

    def _remember(self) -> None:
        QSettings().setValue(self._key, self.saveState())
