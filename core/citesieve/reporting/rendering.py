"""A figure as pixels for the screen, and the way back from a pixel to the data."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from numpy.typing import ArrayLike, NDArray

from citesieve.reporting.hover import describe_point
from citesieve.reporting.style import DARK, LIGHT, Draw, ThemedFigure, new_figure

SCREEN_DPI = 100


class Zoom(NamedTuple):
    """The limits of one of a figure's axes, by its place in the figure."""

    axes: int
    x: tuple[float, float]
    y: tuple[float, float]


@dataclass(frozen=True, eq=False)
class Rendering:
    """Nothing changes the figure once it is rendered. Pixels count from the bottom left."""

    figure: ThemedFigure
    rgba: NDArray[np.uint8]

    def axes_at(self, x: float, y: float) -> Axes | None:
        return next((axes for axes in self.figure.axes if axes.bbox.contains(x, y)), None)

    def describe(self, x: float, y: float) -> str:
        axes = self.axes_at(x, y)
        return describe_point(axes, x, y) if axes else ""

    def zoom_to(self, axes: Axes, corners: ArrayLike) -> Zoom:
        """Show only the box between two opposite corners, given in pixels."""
        (left, bottom), (right, top) = axes.transData.inverted().transform(np.sort(corners, axis=0))
        return Zoom(self.figure.axes.index(axes), (left, right), (bottom, top))


def zoomed(figure: ThemedFigure, zoom: Zoom | None) -> ThemedFigure:
    if zoom is not None:
        figure.axes[zoom.axes].set(xlim=zoom.x, ylim=zoom.y)
    return figure


def render(
    draw: Draw, zoom: Zoom | None, size: tuple[int, int], scale: float, background: str, dark: bool
) -> Rendering:
    """`size` is in the window's own pixels, and `scale` is device pixels to one of those."""
    theme = replace(DARK if dark else LIGHT, background=background)
    inches = (size[0] / SCREEN_DPI, size[1] / SCREEN_DPI)
    figure = zoomed(new_figure(draw, theme, inches), zoom)
    figure.set_dpi(SCREEN_DPI * scale)
    canvas = FigureCanvasAgg(figure)
    canvas.draw()  # type: ignore[no-untyped-call]
    return Rendering(figure, np.asarray(canvas.buffer_rgba()))  # type: ignore[no-untyped-call]
