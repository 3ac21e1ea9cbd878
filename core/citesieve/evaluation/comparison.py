"""A learned filter against a Boolean one, at the Boolean filter's sensitivity or specificity."""

from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from citesieve.evaluation.curves import trace
from citesieve.evaluation.rates import Confusion, Estimate, confusion
from citesieve.learning.arrays import Flags, Floats

RESAMPLES = 2000
_EVEN_THRESHOLDS = 400
_LOWEST_THRESHOLDS = 100


class Match(StrEnum):
    SENSITIVITY = "sensitivity"
    SPECIFICITY = "specificity"

    @property
    def compared(self) -> str:
        return "specificity" if self is Match.SENSITIVITY else "sensitivity"


class Outcome(StrEnum):
    LEARNED = "Learned filter better"
    BOOLEAN = "Boolean filter better"
    UNCLEAR = "No clear difference"


@dataclass(frozen=True)
class Comparison:
    """`gain` is learned minus Boolean in the rate that was not matched, with a paired interval."""

    match: Match
    boolean: Confusion
    learned: Confusion
    gain: Estimate

    @property
    def outcome(self) -> Outcome:
        if self.gain.low > 0:
            return Outcome.LEARNED
        return Outcome.BOOLEAN if self.gain.high < 0 else Outcome.UNCLEAR


def compare(
    match: Match, included: Flags, scores: Floats, selected: Flags, seed: int = 0
) -> Comparison:
    """Move the threshold to the nearest place where the matched rate is at least the Boolean's.

    Tied scores are never split, so a tie can only count against the learned filter.
    """
    boolean = confusion(included.tolist(), selected.tolist())
    curve = trace(included, scores)
    if match is Match.SENSITIVITY:
        learned = curve.counts(int(np.searchsorted(curve.true_positives, boolean.true_positives)))
        gain = (boolean.false_positives - learned.false_positives) / boolean.excludes
    else:
        beyond = np.searchsorted(curve.false_positives, boolean.false_positives, side="right")
        learned = curve.counts(int(beyond) - 1)
        gain = (learned.true_positives - boolean.true_positives) / boolean.includes
    low, high = np.quantile(
        _resampled_gains(match, included, scores, selected, seed), [0.025, 0.975]
    )
    return Comparison(
        match, boolean, learned, Estimate(gain, min(float(low), gain), max(float(high), gain))
    )


def _resampled_gains(
    match: Match, included: Flags, scores: Floats, selected: Flags, seed: int
) -> Floats:
    """A Bayesian bootstrap of includes and excludes apart, matched again in each resample.

    Only thresholds at an include's score can be best, so articles are weighted in cells:
    (the first such threshold that they reach, whether the Boolean filter selects them).
    """
    thresholds = _thinned(np.unique(-scores[included]))
    cell = 2 * (np.searchsorted(thresholds, -scores) + 1) + selected
    levels = len(thresholds) + 2
    generator = np.random.default_rng(seed)

    def draw(members: Flags) -> tuple[Floats, Floats]:
        """The share of a class above each threshold, and the share the Boolean filter selects."""
        counts = np.bincount(cell[members], minlength=2 * levels).reshape(levels, 2).astype(float)
        # A plain bootstrap never sees an include below the lowest one drawn, so it would pass
        # small samples as wins. Half an article at either extreme stands for the unseen.
        counts[1, 0] += 0.5
        counts[-1, 1] += 0.5
        weights = generator.standard_gamma(counts, (RESAMPLES, levels, 2))
        above = weights.sum(axis=2).cumsum(axis=1)
        return above / above[:, -1:], weights[:, :, 1].sum(axis=1) / above[:, -1]

    resamples = np.arange(RESAMPLES)
    (found, boolean_found), (extra, boolean_extra) = draw(included), draw(~included)
    if match is Match.SENSITIVITY:
        point = (found[:, :-1] < boolean_found[:, None]).sum(axis=1)
        return np.asarray(boolean_extra - extra[resamples, point])
    point = (extra <= boolean_extra[:, None]).sum(axis=1) - 1
    return np.asarray(found[resamples, point] - boolean_found)


def _thinned(thresholds: Floats) -> Floats:
    """Bounds the work. Fewer thresholds can only count against the learned filter, and barely."""
    if len(thresholds) <= _EVEN_THRESHOLDS + _LOWEST_THRESHOLDS:
        return thresholds
    even = np.linspace(0, len(thresholds) - 1, _EVEN_THRESHOLDS).astype(int)
    return np.union1d(thresholds[even], thresholds[-_LOWEST_THRESHOLDS:])
