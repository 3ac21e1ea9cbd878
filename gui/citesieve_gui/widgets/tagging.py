"""The button, key and menu that tag the articles in hand."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QInputDialog, QPushButton, QWidget

from citesieve.review.screening.tagging import set_tag
from citesieve.state.tags import tag_names, tagged, tags
from citesieve_gui.session import Session
from citesieve_gui.widgets.basics import literal, tooltip
from citesieve_gui.widgets.deciding import KeyedMenu, key_action

_KEYS = 9
_WIDEST_TEXT = 130


class TagButton(QPushButton):
    """It shows the tags of a single article."""

    def __init__(
        self, session: Session, page: QWidget, chosen: Callable[[], Sequence[int]]
    ) -> None:
        super().__init__()
        self._session, self._chosen = session, chosen
        self.choices = KeyedMenu(self)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.clicked.connect(self._offer)
        key_action(page, "Tag", ["T"], self.click)

    def show_tags(self) -> None:
        chosen = self._chosen()
        own = ", ".join(tags(self._session.project).get(chosen[0], ())) if len(chosen) == 1 else ""
        shown = self.fontMetrics().elidedText(own, Qt.TextElideMode.ElideRight, _WIDEST_TEXT)
        self.setText(f"Tags: {literal(shown)}" if own else "Tag…")
        self.setToolTip(tooltip(f"{own}\nKey: T, then the tag's number".strip()))
        self.setEnabled(bool(chosen) and not self._session.busy_reason)

    def _offer(self) -> None:
        project, chosen = self._session.project, list(self._chosen())
        self.choices.clear()
        for number, name in enumerate(tag_names(project), 1):
            action = self.choices.addAction(literal(name))
            action.setCheckable(True)
            action.setChecked(tagged(project, name).issuperset(chosen))
            if number <= _KEYS:
                action.setShortcut(QKeySequence(str(number)))
            action.triggered.connect(partial(self._set, chosen, name, not action.isChecked()))
        new = self.choices.addAction("New tag…")
        new.setShortcut(QKeySequence("0"))
        new.triggered.connect(partial(self._ask, chosen))
        self.choices.popup(self.mapToGlobal(self.rect().bottomLeft()))

    def _ask(self, chosen: list[int], *_: object) -> None:
        name, accepted = QInputDialog.getText(
            self, "New tag", "Its name, such as “Ask the author”:"
        )
        if accepted:
            self._set(chosen, name, True)

    def _set(self, chosen: list[int], name: str, is_set: bool, *_: object) -> None:
        self._session.act(set_tag, chosen, name, is_set)
