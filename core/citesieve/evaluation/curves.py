"""Scores against decisions at every threshold: the ROC curve and the area under it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from citesieve.evaluation.rates import Z_95, Confusion, Estimate, wilson
from citesieve.learning.arrays import Flags, Floats, Integers


@dataclass(frozen=True)
class Curve:
    """Point i selects the articles with the i highest distinct scores, so ties move together.

    `scores` falls and may end in minus infinity; the counts have one more entry and start at 0.
    """

    scores: Floats
    true_positives: Integers
    false_positives: Integers

    @property
    def includes(self) -> int:
        return int(self.true_positives[-1])

    @property
    def excludes(self) -> int:
        return int(self.false_positives[-1])

    @property
    def sensitivity(self) -> Floats:
        return self.true_positives / self.includes

    @property
    def false_positive_rate(self) -> Floats:
        return self.false_positives / self.excludes

    @property
    def area(self) -> float:
        return float(np.trapezoid(self.sensitivity, self.false_positive_rate))

    def point_above(self, threshold: float) -> int:
        """The point that selects every score above `threshold`."""
        return int(np.count_nonzero(self.scores > threshold))

    def counts(self, point: int) -> Confusion:
        found, extra = int(self.true_positives[point]), int(self.false_positives[point])
        return Confusion(found, extra, self.includes - found, self.excludes - extra)


def trace(included: Flags, scores: Floats) -> Curve:
    distinct, level = np.unique(-scores, return_inverse=True)
    found, extra = (
        np.bincount(level[members] + 1, minlength=len(distinct) + 1).cumsum()
        for members in (included, ~included)
    )
    return Curve(-distinct, found, extra)


def mean_area(curves: Sequence[Curve]) -> Estimate:
    """Mean AUC with DeLong's interval on the logit scale, each article placed within its curve."""
    area = float(np.mean([curve.area for curve in curves]))
    includes = [(curve.true_positives, 1 - curve.false_positive_rate) for curve in curves]
    excludes = [(curve.false_positives, curve.sensitivity) for curve in curves]
    variance = _placement_variance(includes) + _placement_variance(excludes)
    if variance < 1e-18:
        # A perfect or wholly tied ranking shows no spread, yet a small sample proves little.
        smaller_class = min(sum(c.includes for c in curves), sum(c.excludes for c in curves))
        return wilson(round(area, 12), smaller_class)
    logit = math.log(area / (1 - area))
    reach = Z_95 * math.sqrt(variance) / (area * (1 - area))
    low, high = ((1 + math.tanh(end / 2)) / 2 for end in (logit - reach, logit + reach))
    return Estimate(area, low, high)


def _placement_variance(sides: Sequence[tuple[Integers, Floats]]) -> float:
    """What one class adds to the variance, from the share of the other that each article beats."""
    counts = np.concatenate([np.diff(cumulative) for cumulative, _ in sides])
    placements = np.concatenate([(beaten[1:] + beaten[:-1]) / 2 for _, beaten in sides])
    total = int(counts.sum())
    deviations = placements - np.average(placements, weights=counts)
    return float(counts @ deviations**2) / (total * max(total - 1, 1))
