"""Includes found against articles read."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, StrMethodFormatter

from citesieve.evaluation.simulation import Simulation
from citesieve.reporting.style import Draw, Theme


def draw_recall_curve(
    figure: Figure,
    theme: Theme,
    verdicts: Sequence[bool],
    total: int,
    *,
    stop: int | None = None,
    compact: bool = False,
) -> None:
    """Plot `verdicts` (True for an include) in the order read, out of `total` articles.

    The random line spreads the includes found so far over all articles, so until everything is
    read it is the least that random order would give. `stop` marks where the stopping test passed.
    """
    places = np.flatnonzero(np.asarray(verdicts, dtype=bool)) + 1
    read, found = len(verdicts), len(places)
    axes = figure.add_subplot()
    axes.plot(
        [0, *places, read],
        [*range(found + 1), found],
        drawstyle="steps-post",
        color=theme.colour(0),
        linewidth=1.8,
        label="Found",
    )
    axes.plot(
        [0, read],
        [0, found * read / max(total, 1)],
        linestyle="--",
        color=theme.muted,
        label="Random order" if read >= total else "Random order (minimum)",
    )
    if stop is not None:
        axes.axvline(stop, linestyle=":", color=theme.colour(1), label="Stopping test passed")
    axes.set(xlim=(0, max(read, 10) * 1.02), ylim=(0, max(found, 2) * (1.5 if compact else 1.05)))
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_locator(MaxNLocator(3 if compact else 8, integer=True))
        axis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
    if compact:
        axes.tick_params(labelsize=8, length=2, pad=2)
        axes.set_xlabel("Articles read", fontsize=8, labelpad=1)
        axes.set_ylabel("Includes", fontsize=8, labelpad=1)
        axes.legend(
            loc="upper left",
            ncols=2,
            fontsize=7.5,
            frameon=False,
            borderpad=0,
            borderaxespad=0.2,
            handlelength=1.4,
            columnspacing=0.8,
        )
    else:
        axes.set(xlabel="Articles read", ylabel="Includes found")
        axes.legend(loc="lower right")


def simulation_plot(simulation: Simulation) -> Draw:
    return partial(
        draw_recall_curve,
        verdicts=simulation.verdicts,
        total=simulation.total,
        stop=simulation.stop,
    )
