"""The drawing surface of a `PlotView`: everything there that needs matplotlib."""

import html
from typing import Any

from matplotlib.backend_bases import MouseButton
from matplotlib.backends.backend_qt import NavigationToolbar2QT
from matplotlib.backends.backend_qtagg import FigureCanvasQTAgg
from PySide6.QtCore import QSize, Signal
from PySide6.QtGui import QCursor
from PySide6.QtWidgets import QToolTip

from citesieve.reporting.hover import describe_point
from citesieve.reporting.style import Draw, Theme, ThemedFigure

WHEEL_ZOOM = 0.8


class PlotCanvas(FigureCanvasQTAgg):
    clicked = Signal(object, float, float)
    figure: ThemedFigure

    def __init__(self, name: str) -> None:
        super().__init__(ThemedFigure())
        self.setAccessibleName(name)
        self.navigation = NavigationToolbar2QT(self, self, coordinates=False)
        self.navigation.hide()
        self._whole_view: list[object] = []
        self.mpl_connect("motion_notify_event", self._hover)
        self.mpl_connect("button_press_event", self._press)
        self.mpl_connect("scroll_event", self._scroll)

    def fill(self, draw: Draw | None, theme: Theme) -> None:
        self.figure.fill(draw or (lambda figure, theme: None), theme)
        self._whole_view = self._view()
        self.navigation.update()
        self.draw_idle()

    @property
    def is_zoomed(self) -> bool:
        return self._view() != self._whole_view

    def sizeHint(self) -> QSize:
        # Matplotlib's hint is the current size, which keeps a layout from shrinking the plot.
        return QSize(240, 140)

    def _view(self) -> list[object]:
        return [(axes.get_xlim(), axes.get_ylim()) for axes in self.figure.axes]

    def _hover(self, event: Any) -> None:
        text = describe_point(event.inaxes, event.x, event.y) if event.inaxes else ""
        tip = f"<p style='white-space:pre'>{html.escape(text)}</p>" if text else ""
        QToolTip.showText(QCursor.pos(), tip, self)

    def _press(self, event: Any) -> None:
        if event.inaxes and event.button == MouseButton.LEFT and not self.navigation.mode:
            self.clicked.emit(event.inaxes, event.xdata, event.ydata)

    def _scroll(self, event: Any) -> None:
        axes = event.inaxes
        if axes is None or not axes.get_navigate():
            return
        if not self.is_zoomed:
            self.navigation.push_current()
        pointer = (event.x, event.y)
        corners = (axes.bbox.get_points() - pointer) * WHEEL_ZOOM**event.step + pointer
        x_limits, y_limits = axes.transData.inverted().transform(corners).T
        axes.set(xlim=x_limits, ylim=y_limits)
        self.draw_idle()
