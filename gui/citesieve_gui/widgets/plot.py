"""A matplotlib figure in the window, with zoom, values on hover and saving."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, Qt, QTimer, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QHBoxLayout, QLabel, QSizePolicy, QToolButton, QVBoxLayout, QWidget

from citesieve_gui.widgets.saving import SaveButton

if TYPE_CHECKING:
    from citesieve.reporting.style import Draw, ThemedFigure
    from citesieve_gui.widgets.plot_canvas import PlotCanvas

FILE_TYPES = {"PNG image": ".png", "SVG drawing": ".svg", "PDF document": ".pdf"}


class PlotView(QWidget):
    """Shows what `draw(figure, theme)` draws. Matplotlib loads when a plot is first seen.

    `clicked` carries the axes and the data coordinates of a click. A compact view has no tools.
    """

    clicked = Signal(object, float, float)

    def __init__(
        self, name: str = "Plot", compact: bool = False, parent: QWidget | None = None
    ) -> None:
        super().__init__(parent)
        self.setAccessibleName(name)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.canvas: PlotCanvas | None = None
        self._draw: Draw | None = None
        self._stale = False
        self._redraw = QTimer(self, singleShot=True, interval=0)
        self._redraw.timeout.connect(self._draw_if_seen)

        self.zoom_button = QToolButton(self, text="Zoom", checkable=True)
        self.zoom_button.setToolTip("Drag a box on the plot to enlarge it. The wheel zooms too.")
        self.zoom_button.toggled.connect(self._toggle_zoom)
        self.reset_button = QToolButton(self, text="Whole plot")
        self.reset_button.clicked.connect(self._reset_zoom)
        self.message = QLabel(self, textFormat=Qt.TextFormat.PlainText, wordWrap=True)
        self.save_button = SaveButton("Save plot…", FILE_TYPES, self.save, self)
        self.save_button.reported.connect(self.message.setText)

        self._tools = QWidget(self, enabled=False)
        row = QHBoxLayout(self._tools)
        row.setContentsMargins(0, 0, 0, 0)
        row.addWidget(self.message, 1)
        for button in (self.zoom_button, self.reset_button, self.save_button):
            row.addWidget(button)
        self._tools.setVisible(not compact)
        self._column = QVBoxLayout(self)
        self._column.setContentsMargins(0, 0, 0, 0)
        self._column.setSpacing(4)
        self._column.addWidget(self._tools, 0, Qt.AlignmentFlag.AlignBottom)

    def show_plot(self, draw: Draw | None) -> None:
        """Show a new plot, or none. Of several calls in a row only the last is drawn."""
        self._draw = draw
        self._tools.setEnabled(draw is not None)
        self.message.clear()
        self._mark_stale()

    @property
    def figure(self) -> ThemedFigure:
        """The figure, brought up to date even if the view is hidden."""
        from citesieve.reporting.style import DARK, LIGHT
        from citesieve_gui.widgets.plot_canvas import PlotCanvas

        if self.canvas is None:
            self.canvas = PlotCanvas(self.accessibleName())
            self.canvas.clicked.connect(self.clicked)
            self._column.insertWidget(0, self.canvas, 1)
        if self._stale:
            self._stale = False
            background = self.palette().base().color()
            theme = DARK if background.lightness() < 128 else LIGHT
            self.canvas.fill(self._draw, replace(theme, background=background.name()))
        return self.canvas.figure

    def save(self, path: Path) -> None:
        """Write the plot as it is zoomed, in the light theme and at a size fit for print."""
        from citesieve.reporting.style import new_figure, save_figure

        if self._draw is None:
            return
        printed = new_figure(self._draw)
        shown = self.figure
        if self.canvas is not None and self.canvas.is_zoomed:
            for source, target in zip(shown.axes, printed.axes, strict=True):
                target.set(xlim=source.get_xlim(), ylim=source.get_ylim())
        save_figure(printed, path)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._redraw.start()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange and self.canvas is not None:
            self._mark_stale()

    def _mark_stale(self) -> None:
        self._stale = True
        self._redraw.start()

    def _draw_if_seen(self) -> None:
        if self._stale and self.isVisible() and (self._draw or self.canvas):
            self.figure.canvas.draw_idle()

    def _toggle_zoom(self) -> None:
        if self.canvas is not None:
            self.canvas.navigation.zoom()

    def _reset_zoom(self) -> None:
        if self.canvas is not None:
            self.canvas.navigation.home()
