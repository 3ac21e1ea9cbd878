"""Stepping back through the articles that the reviewer has decided."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QMenu, QPushButton, QWidget

from citesieve.project.project import Project
from citesieve.state.queue import history
from citesieve_gui.widgets.basics import button, literal, row

_LISTED = 20


class History(QWidget):
    """`article` is the earlier one being looked at; None at the article that waits."""

    moved = Signal()

    def __init__(self, project: Project, parent: QWidget) -> None:
        super().__init__(parent)
        self._project = project
        self.article: int | None = None
        self._back = button("←", self.back, tip="Back to the previous article (←)")
        self._back.setAccessibleName("Back")
        self._forward = button("→", self.forward, tip="Forward (→)")
        self._forward.setAccessibleName("Forward")
        self.menu = QMenu(self)
        self.menu.aboutToShow.connect(self._list)
        listing = QPushButton("History   ")
        listing.setMenu(self.menu)
        for each in (self._back, listing, self._forward):
            each.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._back.setFixedWidth(40)
        self._forward.setFixedWidth(40)
        self.setLayout(row(self._back, listing, self._forward))
        self.leave()

    def leave(self) -> None:
        self.article = None
        self._forward.setEnabled(False)

    def go_to(self, article: int | None) -> None:
        self.article = article
        self._forward.setEnabled(article is not None)
        self.moved.emit()

    def back(self) -> None:
        self._step(-1)

    def forward(self) -> None:
        self._step(1)

    def _step(self, change: int) -> None:
        trail = [*(step.article for step in history(self._project)), None]
        place = trail.index(self.article if self.article in trail else None) + change
        if 0 <= place < len(trail):
            self.go_to(trail[place])

    def _list(self) -> None:
        self.menu.clear()
        for step in history(self._project)[: -_LISTED - 1 : -1]:
            title = self._project.article(step.article).title
            text = self.fontMetrics().elidedText(title, Qt.TextElideMode.ElideRight, 460)
            entry = literal(f"{step.verdict.capitalize()}: {text}")
            self.menu.addAction(entry, partial(self.go_to, step.article))
        if self.menu.isEmpty():
            self.menu.addAction("Nothing decided yet").setEnabled(False)
