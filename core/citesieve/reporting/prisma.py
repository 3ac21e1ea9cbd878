"""Draws the PRISMA 2020 flow diagram."""

import math
from functools import cache, lru_cache, partial
from typing import Any

from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties, get_font_names
from matplotlib.lines import Line2D
from matplotlib.patches import FancyBboxPatch, Polygon, Rectangle
from matplotlib.textpath import text_to_path
from matplotlib.transforms import Affine2D

from citesieve.evaluation.flow import Flow
from citesieve.reporting.prisma_layout import Layout, Point, Rect, lay_out
from citesieve.reporting.style import LIGHT, Theme, ThemedFigure, new_figure

POINTS_PER_INCH = 72
TYPE_SIZE = 8.5
# Arial and its metric twins, as journals ask; then fonts for the scripts that they lack.
_PLAIN_FONTS = ("Arial", "Liberation Sans", "Helvetica")
_WIDER_FONTS = (
    "DejaVu Sans",
    "Microsoft YaHei",
    "Malgun Gothic",
    "Arial Unicode MS",
    "Noto Sans CJK JP",
    "Droid Sans Fallback",
)


@cache
def _families() -> list[str]:
    installed = set(get_font_names())
    plain = [name for name in _PLAIN_FONTS if name in installed]
    return [*plain[:1], *(name for name in _WIDER_FONTS if name in installed), "sans-serif"]


@lru_cache(maxsize=4096)
def _width(text: str) -> float:
    font = FontProperties(family=_families(), size=TYPE_SIZE)
    return text_to_path.get_text_width_height_descent(text, font, ismath=False)[0]


def diagram_layout(flow: Flow) -> Layout:
    return lay_out(flow, _width)


def diagram_figure(layout: Layout, theme: Theme = LIGHT) -> ThemedFigure:
    inches = layout.width / POINTS_PER_INCH, layout.height / POINTS_PER_INCH
    return new_figure(partial(_draw, layout), theme, inches)


def _draw(layout: Layout, figure: Figure, theme: Theme) -> None:
    figure.set_layout_engine("none")
    points = Affine2D().scale(1 / layout.width, -1 / layout.height).translate(0, 1)
    placed: dict[str, Any] = {"transform": points + figure.transFigure}
    lettering: dict[str, Any] = placed | {"size": TYPE_SIZE}
    for rect, box in layout.frames:
        figure.add_artist(
            Rectangle(
                (rect.x, rect.y),
                rect.width,
                rect.height,
                facecolor=to_rgba(theme.colour(1), 0.1) if box.is_unfinished else "none",
                edgecolor=theme.text,
                linewidth=0.7,
                linestyle=(0, (5, 3)) if box.is_unfinished else "-",
                **placed,
            )
        )
    for (x, y), text in layout.texts:
        figure.text(x, y, text, family=_families(), **lettering)
    for path in layout.arrows:
        head = _arrowhead(path[-2], path[-1])
        figure.add_artist(Polygon(head, facecolor=theme.text, linewidth=0, **placed))
        xs, ys = zip(*path, strict=True)
        figure.add_artist(
            Line2D(xs, ys, color=theme.text, linewidth=0.7, solid_capstyle="butt", **placed)
        )
    for bands, tint, rotation in (
        (layout.headings, to_rgba(theme.muted, 0.18), 0),
        (layout.stages, to_rgba(theme.colour(0), 0.22), 90),
    ):
        for rect, text in bands:
            figure.add_artist(_rounded(rect, facecolor=tint, **placed))
            figure.text(
                *rect.centre,
                text,
                ha="center",
                va="center_baseline",
                rotation=rotation,
                rotation_mode="anchor",
                family=[_families()[0], "sans-serif"],
                weight="bold",
                **lettering,
            )


def _rounded(rect: Rect, **style: Any) -> FancyBboxPatch:
    corners = "round,pad=0,rounding_size=4"
    return FancyBboxPatch((rect.x, rect.y), rect.width, rect.height, corners, linewidth=0, **style)


def _arrowhead(start: Point, tip: Point, length: float = 6, spread: float = 2.5) -> list[Point]:
    distance = math.dist(start, tip)
    dx, dy = (tip[0] - start[0]) / distance, (tip[1] - start[1]) / distance
    x, y = tip[0] - dx * length, tip[1] - dy * length
    return [tip, (x - dy * spread, y + dx * spread), (x + dy * spread, y - dx * spread)]
