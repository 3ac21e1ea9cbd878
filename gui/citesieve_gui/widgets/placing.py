"""Where a window fits on its screen, title bar included."""

from PySide6.QtCore import QMargins, QRect, QSize, Qt
from PySide6.QtWidgets import QStyle, QWidget

_WINDOW_FRAME = QMargins(8, 32, 8, 8)


def room_for(window: QWidget) -> QRect:
    return window.screen().availableGeometry() - _WINDOW_FRAME


def centred(window: QWidget, width: int, height: int) -> QRect:
    """That size, as far as the screen allows."""
    room = room_for(window)
    size = QSize(width, height).boundedTo(room.size()).expandedTo(window.minimumSize())
    return QStyle.alignedRect(window.layoutDirection(), Qt.AlignmentFlag.AlignCenter, size, room)
