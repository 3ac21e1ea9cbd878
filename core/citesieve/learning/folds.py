"""Stratified folds."""

import numpy as np
from sklearn.model_selection import StratifiedKFold

from citesieve.learning.arrays import Flags, Integers
from citesieve.learning.heldout import FOLDS


def assign_folds(labels: Flags, seed: int) -> Integers:
    """Each article's fold, from 0. There are fewer than five only when a class is that small."""
    count = min(FOLDS, int(labels.sum()), int((~labels).sum()))
    splitter = StratifiedKFold(count, shuffle=True, random_state=seed)
    folds = np.empty(len(labels), dtype=np.int64)
    for fold, (_, test) in enumerate(splitter.split(labels, labels)):
        folds[test] = fold
    return folds
