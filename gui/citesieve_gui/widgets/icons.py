"""Line icons in the theme's colour."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon, QPainter, QPixmap
from PySide6.QtSvg import QSvgRenderer

_SIDE = 20


def line_icon(outline: str, colour: str) -> QIcon:
    """`outline` is an SVG path on a grid of 20 by 20."""
    drawing = QSvgRenderer(
        f"<svg viewBox='0 0 {_SIDE} {_SIDE}'><path d='{outline}' fill='none' stroke='{colour}' "
        "stroke-width='1.6' stroke-linecap='round' stroke-linejoin='round'/></svg>".encode()
    )
    icon = QIcon()
    for scale in (1, 2, 3):
        picture = QPixmap(_SIDE * scale, _SIDE * scale)
        picture.fill(Qt.GlobalColor.transparent)
        with QPainter(picture) as painter:
            drawing.render(painter)
        for mode in (QIcon.Mode.Normal, QIcon.Mode.Selected):
            icon.addPixmap(picture, mode)
    return icon
