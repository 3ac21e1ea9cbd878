"""Five-fold cross-validation, in which terms, weights and tuning are all learned afresh."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from citesieve.errors import CiteSieveError
from citesieve.learning.advice import shortfall
from citesieve.learning.arrays import Flags, Integers
from citesieve.learning.estimator import Method
from citesieve.learning.filter import Filter
from citesieve.learning.fitting import fit
from citesieve.learning.folds import assign_folds
from citesieve.learning.heldout import FOLDS, HeldOut
from citesieve.learning.settings import Settings
from citesieve.learning.terms import Corpus
from citesieve.learning.thresholds import threshold_for_recall
from citesieve.progress import Progress, silent


def cross_validate(
    corpus: Corpus,
    labels: Flags,
    settings: Settings,
    progress: Progress = silent,
    method: Method = "sampling",
) -> HeldOut:
    labels = np.asarray(labels, dtype=bool)
    scores, folds = np.empty(len(labels)), np.empty(len(labels), dtype=np.int64)
    choices = []
    for fold, (test, trained) in enumerate(
        fold_filters(corpus, labels, settings, progress, method)
    ):
        scores[test], folds[test] = trained.score(corpus[test]).scores, fold
        choices += [trained.choice] if trained.choice else []
    target = settings.target_recall
    threshold = threshold_for_recall(scores, labels, target) if target else 0.0
    return HeldOut(labels, scores, folds, threshold, tuple(choices))


def fold_filters(
    corpus: Corpus,
    labels: Flags,
    settings: Settings,
    progress: Progress = silent,
    method: Method = "sampling",
) -> Iterator[tuple[Integers, Filter]]:
    """Each fold's test rows, with the filter trained on the other folds."""
    labels = np.asarray(labels, dtype=bool)
    _require_enough(labels)
    if settings.gate:
        _require_enough(labels[corpus.passes(settings.gate)], " that pass the gate")
    folds = assign_folds(labels, settings.seed)
    for fold in range(FOLDS):
        progress(f"Testing on fold {fold + 1} of {FOLDS}", fold, FOLDS)
        train = folds != fold
        within = partial(_within_fold, progress, fold)
        yield np.flatnonzero(~train), fit(corpus[train], labels[train], settings, within, method)


def _require_enough(labels: Flags, where: str = "") -> None:
    if advice := shortfall(int(labels.sum()), int((~labels).sum()), where):
        raise CiteSieveError(advice)


def _within_fold(progress: Progress, fold: int, step: str, done: int = 0, total: int = 0) -> None:
    total = max(total, 1)
    progress(f"Fold {fold + 1} of {FOLDS}: {step}", fold * total + done, FOLDS * total)
