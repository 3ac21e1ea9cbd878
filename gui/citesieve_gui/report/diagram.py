"""The flow diagram as drawn by the worker, with a button over each count."""

from functools import partial

from PySide6.QtCore import QMargins, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QPixmap, QResizeEvent
from PySide6.QtWidgets import QFrame, QLabel, QPushButton, QScrollArea

from citesieve.reporting.prisma_layout import Layout
from citesieve_gui.theme import colours
from citesieve_gui.widgets.basics import tooltip

# Pixels a point: below the first the text is hard to read, so the view scrolls instead.
_SMALLEST, _LARGEST = 1.1, 1.5
_FOCUS_RING = QMargins(4, 1, 4, 1)


class DiagramView(QScrollArea):
    chosen = Signal(object, str)
    """The articles behind a count, and its label."""

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("PRISMA 2020 flow diagram")
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setAlignment(Qt.AlignmentFlag.AlignHCenter | Qt.AlignmentFlag.AlignTop)
        self._sheet = QLabel("The diagram appears once the tasks under way are done.")
        self.setWidget(self._sheet)
        self._picture = QPixmap()
        self._placed = Layout()
        self.buttons: list[QPushButton] = []

    def show_diagram(self, layout: Layout, png: bytes) -> None:
        self._placed = layout
        self._picture.loadFromData(png)
        paper = self._picture.copy(0, 0, 1, 1).toImage().pixelColor(0, 0).name()
        self.viewport().setStyleSheet(
            f".QWidget {{ background: {paper}; }}"
            "QPushButton { background: transparent; border: none; border-radius: 0; }"
            f"QPushButton:hover, QPushButton:focus {{ border: 2px solid {colours().accent}; }}"
        )
        for old in self.buttons:
            old.hide()
            old.deleteLater()
        self.buttons = []
        for _, line in layout.areas:
            area = QPushButton(self._sheet)
            area.setAccessibleName(f"{line.label}: {line.count:,}")
            area.setEnabled(bool(line.articles))
            if line.articles:
                area.setCursor(Qt.CursorShape.PointingHandCursor)
                area.setToolTip(tooltip(f"List the articles: {line.label}"))
            area.clicked.connect(partial(self._choose, line.articles, line.label))
            area.show()
            self.buttons.append(area)
        self._fit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def _choose(self, articles: list[int], label: str) -> None:
        self.chosen.emit(sorted(set(articles)), label)

    def _fit(self) -> None:
        if self._picture.isNull():
            return
        # Room for the scroll bar is always left, so that its coming and going changes nothing.
        room = self.width() - self.verticalScrollBar().sizeHint().width()
        whole = min(room / self._placed.width, self.height() / self._placed.height)
        scale = min(max(whole, _SMALLEST), _LARGEST)
        size = QSize(int(self._placed.width * scale), int(self._placed.height * scale))
        picture = self._picture.scaled(
            size * self.devicePixelRatio(), mode=Qt.TransformationMode.SmoothTransformation
        )
        picture.setDevicePixelRatio(self.devicePixelRatio())
        self._sheet.setPixmap(picture)
        self._sheet.resize(size)
        for area, (rect, _) in zip(self.buttons, self._placed.areas, strict=True):
            area.setGeometry(QRectF(*(length * scale for length in rect)).toRect() + _FOCUS_RING)
