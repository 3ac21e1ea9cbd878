"""What a filter would do at each threshold, from scores of articles that it never trained on."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from citesieve.evaluation.curves import Curve, mean_area, trace
from citesieve.evaluation.rates import Confusion, Estimate
from citesieve.learning.arrays import Flags, Floats, Integers


class Operating(NamedTuple):
    """One threshold. `counts` are as observed; the rest follows any expected prevalence."""

    counts: Confusion
    precision: float | None
    reading_load: float
    normalized_utility: float


@dataclass(frozen=True, eq=False)
class Performance:
    """One entry an article. An article that failed the gate scores minus infinity."""

    included: Flags
    scores: Floats
    folds: Integers
    threshold: float
    utility: float
    prevalence: float | None = None

    @cached_property
    def curve(self) -> Curve:
        return trace(self.included, self.scores)

    @cached_property
    def fold_curves(self) -> list[Curve]:
        members = (self.folds == fold for fold in np.unique(self.folds))
        return [trace(self.included[rows], self.scores[rows]) for rows in members]

    @property
    def fold_aucs(self) -> list[float]:
        return [curve.area for curve in self.fold_curves]

    @cached_property
    def auc(self) -> Estimate:
        """The mean over the folds."""
        return mean_area(self.fold_curves)

    @property
    def exclude_weight(self) -> float:
        """How many excludes each tested one stands for, where the filter will be used."""
        if self.prevalence is None:
            return 1.0
        return self.curve.includes / self.curve.excludes * (1 - self.prevalence) / self.prevalence

    @property
    def utility_slope(self) -> float:
        """The slope in ROC space along which utility stays the same."""
        return self.exclude_weight * self.curve.excludes / (self.utility * self.curve.includes)

    @cached_property
    def normalized_utilities(self) -> Floats:
        return self.curve.sensitivity - self.utility_slope * self.curve.false_positive_rate

    @cached_property
    def reading_loads(self) -> Floats:
        return self._weighted_reads / float(self._weighted_reads[-1])

    @cached_property
    def precisions(self) -> Floats:
        """Not a number at the first point, which selects nothing."""
        return np.append(np.nan, self.curve.true_positives[1:] / self._weighted_reads[1:])

    @property
    def own_point(self) -> int:
        return self.curve.point_above(self.threshold)

    @property
    def last_point(self) -> int:
        """The point of the lowest threshold, which still leaves out what failed the gate."""
        return self.curve.point_above(-np.inf)

    def at(self, point: int | None = None) -> Operating:
        """The figures at a point of the curve, by default at the filter's own threshold."""
        point = self.own_point if point is None else point
        return Operating(
            self.curve.counts(point),
            float(self.precisions[point]) if point else None,
            float(self.reading_loads[point]),
            float(self.normalized_utilities[point]),
        )

    @cached_property
    def _weighted_reads(self) -> Floats:
        return self.curve.true_positives + self.exclude_weight * self.curve.false_positives
