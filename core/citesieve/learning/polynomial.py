"""The polynomial-kernel SVM of Aphinyanaphongs and Aliferis, tuned by cross-validation."""

from itertools import product

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.svm import SVC

from citesieve.learning.arrays import Flags, Floats, Sparse
from citesieve.learning.filter import Choice, KernelModel, LinearModel
from citesieve.learning.folds import assign_folds
from citesieve.progress import Progress, silent

DEGREES = (1, 2)
COSTS = (0.1, 1.0, 2.0)
KERNEL_BUDGET_BYTES = 2_000_000_000
_SOLVER_CACHE_MEGABYTES = 500


class _SparseSolver:
    """Lets libSVM compute kernel rows as it needs them: slow, in little memory."""

    def __init__(self, vectors: Sparse, labels: Flags, degree: int) -> None:
        self.vectors, self.labels, self.degree = vectors, labels, degree

    def fit(self, train: Flags, cost: float) -> tuple[Floats, float]:
        """Every article's coefficient, which is 0 outside `train`, and the bias."""
        svm = self._svm(train, cost, kernel="poly", degree=self.degree, gamma=1, coef0=1)
        svm.fit(self.vectors[train], self.labels[train])
        return self._solution(svm, train, svm.dual_coef_.toarray()[0])

    def model(self, coefficients: Floats, bias: float) -> LinearModel | KernelModel:
        support = np.flatnonzero(coefficients)
        model = KernelModel(
            self.vectors[support], coefficients[support], np.array([bias]), self.degree
        )
        if self.degree == 1:
            # The coefficients sum to 0, so the kernel's constant drops out.
            return LinearModel(model.term_weights()[np.newaxis], model.biases)
        return model

    def margins(self, test: Flags, coefficients: Floats, bias: float) -> Floats:
        return self.model(coefficients, bias).margins(self.vectors[test])[:, 0]

    def _svm(self, train: Flags, cost: float, **kernel: object) -> SVC:
        includes = int(self.labels[train].sum())
        priors = {True: (int(train.sum()) - includes) / includes, False: 1.0}
        return SVC(C=cost, class_weight=priors, cache_size=_SOLVER_CACHE_MEGABYTES, **kernel)

    def _solution(self, svm: SVC, train: Flags, dual: Floats) -> tuple[Floats, float]:
        coefficients = np.zeros(len(self.labels))
        coefficients[np.flatnonzero(train)[svm.support_]] = dual
        return coefficients, float(svm.intercept_[0])


def fit_polynomial(
    vectors: Sparse, labels: Flags, ratio: float, seed: int, progress: Progress = silent
) -> tuple[LinearModel | KernelModel, Choice]:
    """Choose degree and C by mean AUC over folds of these articles, then fit on them all."""
    folds = assign_folds(labels, seed)
    tests = [folds == fold for fold in range(folds.max() + 1)]
    candidates = []
    for degree, cost in product(DEGREES, COSTS):
        progress("Choosing degree and C", len(candidates), len(DEGREES) * len(COSTS))
        solver = _SparseSolver(vectors, labels, degree)
        margins = np.empty(len(labels))
        for test in tests:
            margins[test] = solver.margins(test, *solver.fit(~test, cost))
        auc = float(np.mean([roc_auc_score(labels[test], margins[test]) for test in tests]))
        candidates.append((Choice(degree, cost, auc), margins))
    choice, margins = max(candidates, key=lambda candidate: candidate[0].auc)
    solver = _SparseSolver(vectors, labels, choice.degree)
    coefficients, bias = solver.fit(np.ones(len(labels), dtype=bool), choice.cost)
    return solver.model(coefficients, bias - _break_even(margins, labels, ratio)), choice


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
