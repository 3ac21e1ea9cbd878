"""From filters and their held-out scores to evaluations."""

import numpy as np

from citesieve.errors import CiteSieveError
from citesieve.evaluation.performance import Performance
from citesieve.evaluation.results import Evaluation, FoldChoice
from citesieve.learning.arrays import Flags, Floats
from citesieve.learning.filter import GATED_OUT, Filter
from citesieve.learning.heldout import HeldOut
from citesieve.learning.settings import Settings
from citesieve.learning.terms import Corpus


def performance_of(held_out: HeldOut, settings: Settings) -> Performance:
    return Performance(
        held_out.labels,
        _gated_last(held_out.scores),
        held_out.folds,
        held_out.threshold,
        settings.utility,
        settings.prevalence,
    )


def evaluation_of(name: str, held_out: HeldOut, settings: Settings) -> Evaluation:
    choices = tuple(FoldChoice(choice.degree, choice.cost) for choice in held_out.choices)
    return Evaluation(name, settings, performance_of(held_out, settings), choices=choices)


def frozen_performance(frozen: Filter, corpus: Corpus, included: Flags) -> Performance:
    """A trained filter on other articles, at its own threshold and their own prevalence."""
    scores = _gated_last(frozen.score(corpus).scores)
    one_fold = np.zeros(len(scores), dtype=np.int64)
    return Performance(included, scores, one_fold, frozen.threshold, frozen.settings.utility)


def require_both_classes(included: Flags) -> None:
    includes, excludes = int(included.sum()), int((~included).sum())
    if not includes or not excludes:
        raise CiteSieveError(
            "A test needs at least one include and one exclude that the filter was not trained "
            f"on. This one has {includes:,} included and {excludes:,} excluded."
        )


def _gated_last(scores: Floats) -> Floats:
    return np.where(scores <= GATED_OUT, -np.inf, scores)
