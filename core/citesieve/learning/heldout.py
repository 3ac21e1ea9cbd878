"""Scores that articles got from filters which never saw them."""

from dataclasses import dataclass

from citesieve.learning.arrays import Flags, Floats, Integers
from citesieve.learning.filter import Choice

FOLDS = 5


@dataclass(frozen=True, eq=False)
class HeldOut:
    """One entry an article. Folds count from 0; `choices` has one a fold for `polynomial`."""

    labels: Flags
    scores: Floats
    folds: Integers
    threshold: float = 0.0
    choices: tuple[Choice, ...] = ()

    @property
    def predicted(self) -> Flags:
        return self.scores > self.threshold
