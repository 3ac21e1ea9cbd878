"""What would keep a keyboard, a screen reader or a small screen from using a widget."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSpinBox,
    QComboBox,
    QHeaderView,
    QLabel,
    QLineEdit,
    QPlainTextEdit,
    QRadioButton,
    QSlider,
    QTextEdit,
    QWidget,
)

INPUTS = (
    QLineEdit,
    QComboBox,
    QAbstractSpinBox,
    QAbstractItemView,
    QTextEdit,
    QPlainTextEdit,
    QSlider,
)


def faults(root):
    buddies = {each.buddy() for each in root.findChildren(QLabel)}
    found = []
    for control in filter(QWidget.isVisible, root.findChildren(QWidget)):
        is_a_part = isinstance(control.parent(), INPUTS) or isinstance(control, QHeaderView)
        if is_a_part or not isinstance(control, (*INPUTS, QAbstractButton)):
            continue
        shown = control.text() if isinstance(control, QAbstractButton) else ""
        name = control.accessibleName() or shown * any(map(str.isalnum, shown))
        place = f"{type(control.parent()).__name__}: {type(control).__name__} {name}"
        if not name and control not in buddies:
            found.append(f"{place} has no name")
        has_own_key = "(" in shown or isinstance(control, QRadioButton)
        if not control.focusPolicy() & Qt.FocusPolicy.TabFocus and not has_own_key:
            found.append(f"{place} has no key")
        if isinstance(control, QAbstractItemView) and control.tabKeyNavigation():
            found.append(f"{place} keeps Tab to itself")
    least = root.minimumSizeHint()
    return found + [f"needs {least}"] * (least.width() > 1280 or least.height() > 720)
