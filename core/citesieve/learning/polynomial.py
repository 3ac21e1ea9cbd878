"""The polynomial-kernel SVM of Aphinyanaphongs and Aliferis, tuned by cross-validation."""

from collections.abc import Iterator
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray
from sklearn import config_context
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.svm import SVC

from citesieve.learning.arrays import Flags, Floats, Sparse
from citesieve.learning.filter import Choice, KernelModel, LinearModel
from citesieve.learning.folds import assign_folds
from citesieve.learning.kernel import InnerProducts
from citesieve.progress import Progress, silent

DEGREES = (1, 2)
COSTS = (0.1, 1.0, 2.0)
GRID = tuple(product(DEGREES, COSTS))
KERNEL_BUDGET_BYTES = 2_400_000_000
# All inner products in single precision, and a kernel of four fifths of them in double.
_BYTES_A_PAIR = 4 + 8 * 0.8**2
LARGEST_PRECOMPUTED = int((KERNEL_BUDGET_BYTES / _BYTES_A_PAIR) ** 0.5)
_ROWS_AT_ONCE = 100


def fit_polynomial(
    vectors: Sparse, labels: Flags, ratio: float, seed: int, progress: Progress = silent
) -> tuple[LinearModel | KernelModel, Choice]:
    """Choose degree and C by mean AUC over folds of these articles, then fit on them all."""
    folds = assign_folds(labels, seed)
    tests = [folds == fold for fold in range(folds.max() + 1)]
    precompute = len(labels) <= LARGEST_PRECOMPUTED
    trials = _shared_kernel_trials if precompute else _sparse_trials
    margins = np.empty((len(GRID), len(labels)))
    steps = len(tests) * len(GRID) + 1

    progress("Choosing degree and C", 0, steps)
    with config_context(assume_finite=True):
        for done, held_out in enumerate(trials(vectors, labels, tests)):
            fold, point = divmod(done, len(GRID))
            margins[point, tests[fold]] = held_out
            progress("Choosing degree and C", done + 1, steps)
        aucs = [
            np.mean([roc_auc_score(labels[test], row[test]) for test in tests]) for row in margins
        ]
        best = int(np.argmax(aucs))
        choice = Choice(*GRID[best], float(aucs[best]))
        model = fit_one(vectors, labels, choice.degree, choice.cost, precompute)
    model.biases[:] -= _break_even(margins[best], labels, ratio)
    return model, choice


def fit_one(
    vectors: Sparse, labels: Flags, degree: int, cost: float, precompute: bool
) -> LinearModel | KernelModel:
    if precompute:
        kernel = _first_degree_kernel(vectors, np.float64)
        kernel **= degree
        svm = _svm(labels, cost, kernel="precomputed").fit(kernel, labels)
        coefficients = svm.dual_coef_[0]
    else:
        on_demand = {"kernel": "poly", "degree": degree, "gamma": 1, "coef0": 1, "cache_size": 1500}
        svm = _svm(labels, cost, **on_demand).fit(vectors, labels)
        coefficients = svm.dual_coef_.toarray()[0]
    model = KernelModel(vectors[svm.support_], coefficients, svm.intercept_.copy(), degree)
    # The coefficients sum to 0, so the constant of a first-degree kernel drops out.
    return LinearModel(model.term_weights()[np.newaxis], model.biases) if degree == 1 else model


def _first_degree_kernel(vectors: Sparse, precision: DTypeLike) -> NDArray[Any]:
    kernel = np.empty((vectors.shape[0],) * 2, dtype=precision)
    for rows, products in InnerProducts(vectors).by_rows():
        np.add(products, 1, out=kernel[rows])
    return kernel


def _svm(labels: Flags, cost: float, **kernel: object) -> SVC:
    """Class costs in inverse proportion to the priors."""
    return SVC(C=cost, class_weight={True: (~labels).sum() / labels.sum(), False: 1.0}, **kernel)


def _sparse_trials(vectors: Sparse, labels: Flags, tests: list[Flags]) -> Iterator[Floats]:
    """Held-out margins by fold and then by grid point, slowly but in bounded memory."""
    for test, (degree, cost) in product(tests, GRID):
        model = fit_one(vectors[~test], labels[~test], degree, cost, precompute=False)
        yield model.margins(vectors[test])[:, 0]


def _shared_kernel_trials(vectors: Sparse, labels: Flags, tests: list[Flags]) -> Iterator[Floats]:
    """The same margins, from inner products that are computed once."""
    shared = _first_degree_kernel(vectors, np.float32)
    room = np.empty(max(int((~test).sum()) for test in tests) ** 2)
    for test in tests:
        train, tested = np.flatnonzero(~test), np.flatnonzero(test)
        kernel = room[: len(train) ** 2].reshape(len(train), len(train))
        for start in range(0, len(train), _ROWS_AT_ONCE):
            rows = slice(start, start + _ROWS_AT_ONCE)
            kernel[rows] = shared[train[rows]].take(train, axis=1)
        across = shared[tested]
        for degree in DEGREES:
            # In place, which is right because the first degree leaves both as they are.
            kernel **= degree
            across **= degree
            for cost in COSTS:
                svm = _svm(labels[train], cost, kernel="precomputed").fit(kernel, labels[train])
                to_support = across.take(train[svm.support_], axis=1)
                yield to_support @ svm.dual_coef_[0] + svm.intercept_[0]


def _break_even(margins: Floats, labels: Flags, ratio: float) -> float:
    """The margin at which reading an article costs as much as skipping it, by Platt scaling."""
    spread = float(margins.std())
    if spread == 0:
        return 0.0
    logistic = LogisticRegression().fit(margins[:, np.newaxis] / spread, labels)
    slope, intercept = float(logistic.coef_[0, 0]), float(logistic.intercept_[0])
    if slope <= 0:
        return 0.0
    cut = spread * (-np.log(ratio) - intercept) / slope
    return float(np.clip(cut, margins.min() - spread, margins.max() + spread))
