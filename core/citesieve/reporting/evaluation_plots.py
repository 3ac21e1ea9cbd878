"""The figures of an evaluation. Bind the values with `functools.partial` to get a `Draw`."""

from collections.abc import Sequence
from textwrap import fill

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from citesieve.evaluation.comparison import Match
from citesieve.evaluation.performance import Performance
from citesieve.evaluation.rates import Confusion, Estimate
from citesieve.evaluation.results import BooleanResult, Evaluation, Validation
from citesieve.reporting.evaluation_text import auc_text
from citesieve.reporting.style import DASHES, INTERVAL, MARKERS, Theme

SHARE_LIMITS = (-0.03, 1.03)
LOWEST_UTILITY_SHOWN = -0.25
LONGEST_NAME = 40


def draw_roc(
    evaluation: Evaluation, figure: Figure, theme: Theme, moved: int | None = None
) -> None:
    """`moved` marks a second point of the curve, where the reviewer has put the threshold."""
    performance = evaluation.performance
    curve = performance.curve
    axes = _roc_axes(figure, theme)
    _draw_folds(axes, performance, theme.colour(0))
    x, y = curve.false_positive_rate, curve.sensitivity
    axes.plot(x, y, color=theme.colour(0), lw=2, label=f"AUC {auc_text(performance.auc)}")
    own = performance.own_point
    axes.axline(
        (x[own], y[own]),
        slope=performance.utility_slope,
        color=theme.text,
        ls="--",
        lw=1,
        label=f"Equal utility, if a miss costs {performance.utility:g}",
    )
    _mark_thresholds(axes, theme, x, y, own, moved)
    _draw_clinical_queries(axes, theme, evaluation.clinical_queries)
    figure.legend(loc="outside right upper", frameon=False)


def draw_precision_recall(
    evaluation: Evaluation, figure: Figure, theme: Theme, moved: int | None = None
) -> None:
    performance = evaluation.performance
    axes = _share_axes(figure, "Recall (share of includes found)", "Precision")
    x, y = performance.curve.sensitivity, performance.precisions
    reweighted = f" at {performance.prevalence:.1%} prevalence" if performance.prevalence else ""
    axes.plot(x, y, drawstyle="steps-pre", lw=2, label=f"Held-out articles{reweighted}")
    axes.axhline(y[-1], color=theme.muted, ls=":", lw=1, label="Reading everything")
    _mark_thresholds(axes, theme, x, y, performance.own_point, moved)
    figure.legend(loc="outside upper center", ncols=4, frameon=False)


def draw_utility(
    evaluation: Evaluation, figure: Figure, theme: Theme, moved: int | None = None
) -> None:
    performance = evaluation.performance
    axes = figure.subplots()
    axes.set(xlabel="Threshold (lowest score read)", ylabel="Normalised utility")
    shown = slice(performance.last_point + 1)
    x = threshold_axis(performance)[shown]
    y = performance.normalized_utilities[shown]
    axes.plot(x, y, drawstyle="steps-pre", lw=2, label=f"If a miss costs {performance.utility:g}")
    axes.axhline(0, color=theme.muted, ls=":", lw=1, label="Reading nothing")
    _mark_thresholds(axes, theme, x, y, performance.own_point, moved)
    marked = y[[performance.own_point, performance.own_point if moved is None else moved]].min()
    axes.set_ylim(min(marked, max(y.min(), LOWEST_UTILITY_SHOWN)) - 0.05, 1.02)
    figure.legend(loc="outside upper center", ncols=4, frameon=False)


def threshold_axis(performance: Performance) -> np.ndarray:
    """The lowest score that each point of the curve reads; the first lies just above them all."""
    scores = performance.curve.scores
    return np.append(max(scores[0], performance.threshold) + 0.01, scores)


def draw_comparison(booleans: Sequence[BooleanResult], figure: Figure, theme: Theme) -> None:
    """For each matched row, both filters' other rate, and their paired difference."""
    rows = [(boolean, row) for boolean in booleans for row in boolean.comparisons]
    if theme.is_narrow:
        figure.set_figheight(1.3 + 0.8 * len(rows))
        rates, gains = figure.subplots(2, 1, sharey=True)
    else:
        rates, gains = figure.subplots(1, 2, sharey=True, width_ratios=(3, 2))
    for place, (_, row) in enumerate(rows):
        sides = (("Learned filter", row.learned, -0.12), ("Boolean filter", row.boolean, 0.12))
        for series, (name, counts, shift) in enumerate(sides):
            rate = counts.specificity if row.match is Match.SENSITIVITY else counts.sensitivity
            if rate:
                _draw_interval(rates, rate, place + shift, name, theme.colour(series), series)
        _draw_interval(gains, row.gain, place, "Paired difference", theme.text, 3)
    labels = [
        fill(_short(boolean.title), 24 if theme.is_narrow else LONGEST_NAME)
        + f"\n{row.match.compared} at equal {row.match}"
        for boolean, row in rows
    ]
    rates.set_yticks(range(len(rows)), labels)
    rates.set(
        ylim=(len(rows) - 0.5, -0.5), xlim=SHARE_LIMITS, xlabel="Compared rate, with 95% interval"
    )
    gains.axvline(0, color=theme.muted, lw=1)
    gains.xaxis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10]))
    gains.update_datalim([(-0.05, 0), (0.05, 0)])
    gains.set_xlabel("Learned minus Boolean")
    for axes in (rates, gains):
        axes.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
        axes.grid(axis="y", visible=False)
    gains.tick_params(left=False)
    named = {str(line.get_label()): line for line in [*rates.get_lines(), *gains.get_lines()]}
    handles = [line for label, line in named.items() if not label.startswith("_")]
    figure.legend(handles=handles, loc="outside upper right", ncols=3, frameon=False)


def draw_validation(validation: Validation, figure: Figure, theme: Theme) -> None:
    axes = _roc_axes(figure, theme)
    _draw_folds(axes, validation.estimate.performance, theme.colour(0))
    _draw_named_curve(axes, theme, 0, "Cross-validated", validation.estimate.performance)
    _draw_named_curve(axes, theme, 1, "Prospective", validation.test.performance)
    booleans = validation.test.booleans_of(validation.category)
    _draw_clinical_queries(axes, theme, booleans, " (test set)")
    axes.legend(loc="lower right")


def draw_overlay(evaluations: Sequence[Evaluation], figure: Figure, theme: Theme) -> None:
    axes = _roc_axes(figure, theme)
    for series, evaluation in enumerate(evaluations):
        _draw_named_curve(
            axes, theme, series, f"{series + 1}. {_short(evaluation.name)}", evaluation.performance
        )
    axes.legend(loc="lower right", title="Markers show each filter's own threshold")


def draw_query(
    trained: Evaluation,
    held_out: Confusion,
    written: Confusion | None,
    figure: Figure,
    theme: Theme,
) -> None:
    """A built query as a point beside the curve of a filter on the same folds."""
    axes = _roc_axes(figure, theme)
    _draw_named_curve(axes, theme, 0, trained.name, trained.performance)
    points = (
        (held_out, "Built queries, cross-validated", "s", theme.colour(1)),
        (written, "As written, not cross-validated", "D", theme.background),
    )
    for counts, name, marker, face in points:
        if counts and counts.includes and counts.excludes:
            place = (
                counts.false_positives / counts.excludes,
                counts.true_positives / counts.includes,
            )
            axes.plot(*place, marker, ms=8, mec=theme.colour(1), mfc=face, mew=1.5, label=name)
    axes.legend(loc="lower right")


def _share_axes(figure: Figure, x_label: str, y_label: str) -> Axes:
    axes = figure.subplots()
    axes.set(xlabel=x_label, ylabel=y_label, xlim=SHARE_LIMITS, ylim=SHARE_LIMITS)
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    return axes


def _roc_axes(figure: Figure, theme: Theme) -> Axes:
    axes = _share_axes(figure, "Excludes read (1 − specificity)", "Includes found (sensitivity)")
    axes.plot([0, 1], [0, 1], color=theme.muted, ls=":", lw=1, label="Chance")
    return axes


def _draw_folds(axes: Axes, performance: Performance, colour: str) -> None:
    folds = performance.fold_curves
    if len(folds) > 1:
        x = np.concatenate([np.append(fold.false_positive_rate, np.nan) for fold in folds])
        y = np.concatenate([np.append(fold.sensitivity, np.nan) for fold in folds])
        axes.plot(x, y, color=colour, lw=0.8, alpha=0.35, label="Single folds")


def _draw_named_curve(
    axes: Axes, theme: Theme, series: int, name: str, performance: Performance
) -> None:
    axes.plot(
        performance.curve.false_positive_rate,
        performance.curve.sensitivity,
        color=theme.colour(series),
        ls=DASHES[series % len(DASHES)],
        lw=2,
        marker=MARKERS[series % len(MARKERS)],
        markevery=[performance.own_point],
        markeredgecolor=theme.text,
        markersize=7,
        label=f"{name}, AUC {performance.auc.value:.3f}",
    )


def _mark_thresholds(
    axes: Axes, theme: Theme, x: np.ndarray, y: np.ndarray, own: int, moved: int | None
) -> None:
    marks = [(own, "*", 14, "The filter's threshold")]
    if moved is not None and moved != own:
        marks.append((moved, "X", 10, "Moved threshold"))
    for point, marker, size, label in marks:
        axes.plot(
            x[point],
            y[point],
            marker,
            ms=size,
            color=theme.text,
            mec=theme.background,
            label=label,
            zorder=5,
        )


def _draw_clinical_queries(
    axes: Axes, theme: Theme, booleans: Sequence[BooleanResult], suffix: str = ""
) -> None:
    """One shape a category: filled for the broad filter and hollow for the narrow."""
    categories = list(dict.fromkeys(boolean.category for boolean in booleans))
    for boolean in booleans:
        series = categories.index(boolean.category) + 1
        counts = boolean.counts
        is_broad = boolean.comparisons[0].match is Match.SENSITIVITY
        axes.plot(
            counts.false_positives / counts.excludes,
            counts.true_positives / counts.includes,
            MARKERS[(series + 1) % len(MARKERS)],
            color=theme.colour(series),
            markerfacecolor=theme.colour(series) if is_broad else theme.background,
            markeredgewidth=1.4,
            markersize=7,
            label=_short(boolean.title) + suffix,
            zorder=4,
        )


def _draw_interval(
    axes: Axes, estimate: Estimate, place: float, label: str, colour: str, series: int
) -> None:
    ends = [estimate.low, estimate.value, estimate.high]
    axes.plot(
        ends,
        [place] * 3,
        color=colour,
        marker=MARKERS[series],
        markevery=[1],
        label=label,
        gid=INTERVAL,
    )


def _short(name: str) -> str:
    return name if len(name) <= LONGEST_NAME else name[: LONGEST_NAME - 1] + "…"
