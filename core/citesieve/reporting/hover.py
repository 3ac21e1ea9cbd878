"""The values under the pointer, read from whatever a plot has drawn."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.ticker import PercentFormatter

REACH_POINTS = 14


def describe_point(axes: Axes, x: float, y: float) -> str:
    """Name and values of the labelled line's point nearest to pixel (x, y), if one is near."""
    nearest = REACH_POINTS * axes.figure.dpi / 72
    found = ""
    for line in axes.get_lines():
        label = str(line.get_label())
        points = np.asarray(line.get_xydata(), dtype=float)
        if label.startswith("_") or not len(points) or line.get_transform() != axes.transData:
            continue
        distances = np.hypot(*(axes.transData.transform(points) - (x, y)).T)
        index = int(np.argmin(np.nan_to_num(distances, nan=np.inf)))
        if distances[index] <= nearest:
            nearest = distances[index]
            values = map(_value_text, (axes.xaxis, axes.yaxis), points[index])
            found = "\n".join([label, *filter(None, values)])
    return found


def _value_text(axis: Axis, value: float) -> str:
    name = axis.get_label_text()
    if not name:
        return ""
    if isinstance(axis.get_major_formatter(), PercentFormatter):
        return f"{name}: {value:.1%}"
    return f"{name}: {value:,.0f}" if value == round(value) else f"{name}: {value:.3f}"
