"""Keys as this system's keyboard has them. On a Mac, Qt takes Ctrl to mean ⌘."""

import re
import sys

from PySide6.QtGui import QKeySequence

IS_MAC = sys.platform == "darwin"
_NAMED_KEY = re.compile(r"\b(?:(?:Ctrl|Shift)\+)+\w+|\bDel\b|\bCtrl\b")


def clearing_keys() -> list[str]:
    """The key that a Mac labels "delete" is Qt's Backspace."""
    return ["Backspace", "Del"] if IS_MAC else ["Del"]


def with_native_keys(text: str) -> str:
    return _NAMED_KEY.sub(lambda found: _native(found[0]), text)


def _native(key: str) -> str:
    if key == "Ctrl":
        return "⌘" if IS_MAC else key
    sequence = QKeySequence(clearing_keys()[0] if key == "Del" else key)
    return sequence.toString(QKeySequence.SequenceFormat.NativeText)
