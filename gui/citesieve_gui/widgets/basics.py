"""Labels, buttons and layouts in the application's style. Text is never taken for HTML."""

import html
from collections.abc import Callable
from typing import TypeVar

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QMessageBox,
    QPushButton,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

W = TypeVar("W", bound=QWidget)
Item = QWidget | QLayout | None
"""None is a stretch."""


def label(text: str = "", role: str = "", *, wrap: bool = True) -> QLabel:
    """`role` is "title", "heading", "section" or "muted"."""
    widget = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    widget.setProperty("role", role)
    return widget


def tooltip(text: str) -> str:
    """Plain text as a tooltip that wraps."""
    return f"<p style='white-space: pre-wrap'>{html.escape(text)}</p>" if text else ""


def named(widget: W, name: str) -> W:
    """Gives a control the name that a screen reader speaks."""
    widget.setAccessibleName(name)
    return widget


def literal(text: str) -> str:
    """For a button, tab or menu entry, where & would mark a shortcut."""
    return text.replace("&", "&&")


class _Button(QPushButton):
    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Enter presses the button with the focus. Qt would press only a dialog's default."""
        if event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            super().keyPressEvent(event)
        elif not event.isAutoRepeat():
            self.click()


def button(text: str, clicked: Callable[[], object], role: str = "", tip: str = "") -> QPushButton:
    """`role` is "primary", "include", "maybe" or "exclude"."""
    widget = _Button(text, autoDefault=False)
    widget.setProperty("role", role)
    widget.setToolTip(tooltip(tip))
    widget.clicked.connect(lambda: clicked())
    return widget


def _filled(layout: QBoxLayout, items: tuple[Item, ...], margin: int, stretch: Item) -> None:
    layout.setContentsMargins(margin, margin, margin, margin)
    layout.setSpacing(8)
    for item in items:
        if item is None:
            layout.addStretch(1)
        elif isinstance(item, QLayout):
            layout.addLayout(item, int(item is stretch))
        else:
            layout.addWidget(item, int(item is stretch))


def row(*items: Item, margin: int = 0, stretch: Item = None) -> QHBoxLayout:
    layout = QHBoxLayout()
    _filled(layout, items, margin, stretch)
    return layout


def column(*items: Item, margin: int = 0, stretch: Item = None) -> QVBoxLayout:
    layout = QVBoxLayout()
    _filled(layout, items, margin, stretch)
    return layout


def panel(layout: QLayout) -> QWidget:
    widget = QWidget()
    widget.setLayout(layout)
    return widget


def card(*items: Item, stretch: Item = None) -> QFrame:
    frame = QFrame()
    frame.setProperty("role", "card")
    frame.setLayout(column(*items, margin=12, stretch=stretch))
    return frame


def fold(title: str, hidden: QWidget) -> QToolButton:
    """A button that shows and hides a widget, which starts hidden."""
    toggle = QToolButton(autoRaise=True)
    toggle.setText(title)
    toggle.setCheckable(True)
    toggle.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)

    def show(is_shown: bool) -> None:
        hidden.setVisible(is_shown)
        toggle.setArrowType(Qt.ArrowType.DownArrow if is_shown else Qt.ArrowType.RightArrow)

    toggle.toggled.connect(show)
    show(False)
    return toggle


def confirm(parent: QWidget, title: str, text: str, go_ahead: str, other: str = "Cancel") -> bool:
    box = QMessageBox(QMessageBox.Icon.Question, title, text, parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    accept = box.addButton(go_ahead, QMessageBox.ButtonRole.AcceptRole)
    box.setDefaultButton(box.addButton(other, QMessageBox.ButtonRole.RejectRole))
    box.exec()
    return box.clickedButton() is accept


class Notice(QFrame):
    """An inline message, hidden while it has nothing to say."""

    def __init__(self, *, closable: bool = False) -> None:
        super().__init__()
        self._label = label()
        self._label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._row = row(self._label, margin=8, stretch=self._label)
        if closable:
            self.offer(button("Dismiss", self.clear))
        self.setLayout(self._row)
        self.hide()

    def offer(self, choice: QPushButton) -> None:
        self._row.addWidget(choice)

    def text(self) -> str:
        return self._label.text()

    def say(self, text: str, kind: str = "info") -> None:
        """`kind` is "info", "warning" or "problem"."""
        self._label.setText(text)
        if self.property("role") != kind:
            self.setProperty("role", kind)
            self.style().polish(self)
        self.setVisible(bool(text))

    def show_error(self, error: Exception) -> None:
        self.say(str(error), "problem")

    def clear(self) -> None:
        self.say("")


class EmptyState(QWidget):
    """What an empty page shows: what to do next, and the buttons for it."""

    def __init__(self, heading: str, advice: str, *buttons: QPushButton) -> None:
        super().__init__()
        self.heading, self.advice = label(heading, "heading"), label(advice, "muted")
        for text in (self.heading, self.advice):
            text.setAlignment(Qt.AlignmentFlag.AlignCenter)
        middle = panel(column(None, self.heading, self.advice, row(None, *buttons, None), None))
        middle.setMaximumWidth(560)
        self.setLayout(row(middle, margin=12))
