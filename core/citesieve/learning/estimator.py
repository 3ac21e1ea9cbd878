"""The cost-sensitive linear SVM behind the `rejection` and `weighted` recipes."""

import warnings
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import csr_array
from sklearn import config_context
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.exceptions import ConvergenceWarning
from sklearn.svm import SVC, LinearSVC
from sklearn.utils import check_random_state
from sklearn.utils.multiclass import check_classification_targets, type_of_target
from sklearn.utils.validation import check_is_fitted, validate_data

from citesieve.learning.arrays import Flags, Floats, Integers, Sparse
from citesieve.learning.costs import keep_rates
from citesieve.learning.features import row_lengths
from citesieve.learning.kernel import SampleKernels

Method = Literal["sampling", "cost_factor"]
# The exact solver's time grows with the square of the sample, liblinear's in step with it.
LARGEST_EXACT_SAMPLE = 600


class CostSensitiveSVM(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Linear SVMs for which missing a positive costs `cost_ratio` false alarms.

    "sampling" fits `resamples` members, each on a cost-proportionate rejection sample, and
    scores by their median margin. "cost_factor" fits one member on everything, with C
    multiplied for the positives. Either is a plain SVM at a ratio of 1.

    With `fixed_size`, each article keeps its chance, but every sample has the expected number
    of each class, which steadies the bias. `c_scale` multiplies SVMlight's default C.
    """

    def __init__(
        self,
        cost_ratio: float = 1.0,
        method: Method = "sampling",
        resamples: int = 21,
        random_state: int | None = None,
        fixed_size: bool = False,
        c_scale: float = 1.0,
    ) -> None:
        self.cost_ratio = cost_ratio
        self.method = method
        self.resamples = resamples
        self.random_state = random_state
        self.fixed_size = fixed_size
        self.c_scale = c_scale

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        tags.input_tags.sparse = True
        return tags

    def fit(self, X: Sparse, y: ArrayLike) -> Self:
        X, y = validate_data(self, X, y, accept_sparse="csr", dtype=np.float64)
        check_classification_targets(y)
        if type_of_target(y) != "binary":
            raise ValueError("Only binary classification is supported.")
        self.classes_ = np.unique(y)
        if len(self.classes_) < 2:
            raise ValueError("Training needs two classes, and the data has one class.")
        vectors, positive = csr_array(X), np.asarray(y == self.classes_[1])
        seeds = check_random_state(self.random_state).randint(2**31 - 1, size=self.resamples)

        if self.method == "cost_factor" or self.cost_ratio == 1:
            samples, cost_factor = [np.arange(len(positive))], self.cost_ratio
        else:
            samples, cost_factor = [self._sample(positive, seed) for seed in seeds], 1.0
        solver = _Solver(vectors, positive, samples, self.c_scale, cost_factor)
        with config_context(assume_finite=True, skip_parameter_validation=True):
            members = list(map(solver.fit, samples, seeds))
        if self.method == "sampling" and self.cost_ratio == 1:
            members *= self.resamples
        self.coef_ = np.array([weights for weights, _ in members])
        self.intercept_ = np.array([bias for _, bias in members])
        return self

    def _sample(self, positive: Flags, seed: int) -> Integers:
        rates, chance = keep_rates(self.cost_ratio), np.random.default_rng(seed)
        if not self.fixed_size:
            return np.flatnonzero(chance.random(len(positive)) < np.where(positive, *rates))
        drawn = [
            chance.choice(rows, max(1, round(rate * len(rows))), replace=False)
            for rows, rate in zip(map(np.flatnonzero, (positive, ~positive)), rates, strict=True)
        ]
        return np.sort(np.concatenate(drawn))

    def member_margins(self, X: Sparse) -> Floats:
        """One column a member."""
        check_is_fitted(self)
        X = validate_data(self, X, accept_sparse="csr", dtype=np.float64, reset=False)
        return np.asarray(X @ self.coef_.T + self.intercept_)

    def decision_function(self, X: Sparse) -> Floats:
        return np.asarray(np.median(self.member_margins(X), axis=1))

    def predict(self, X: Sparse) -> NDArray[Any]:
        is_positive = self.decision_function(X) > 0
        return np.asarray(self.classes_[is_positive.astype(int)])


class _Solver:
    """SVMlight's defaults: hinge loss, a free bias and C = 1 / (mean length)² of each sample."""

    def __init__(
        self,
        vectors: Sparse,
        positive: Flags,
        samples: list[Integers],
        c_scale: float,
        cost_factor: float,
    ) -> None:
        self._vectors, self._positive, self._lengths = vectors, positive, row_lengths(vectors)
        self._c_scale, self._cost_factor = c_scale, cost_factor
        small = [rows for rows in samples if len(rows) <= LARGEST_EXACT_SAMPLE]
        self._kernels = SampleKernels(vectors, small)

    def fit(self, rows: Integers, seed: int) -> tuple[Floats, float]:
        """The weights and the bias."""
        positives = int(self._positive[rows].sum())
        if positives in (0, len(rows)) or not self._lengths[rows].any():
            # Nothing tells the classes apart, so the member always votes for the costlier one.
            says_yes = self._cost_factor * positives >= len(rows) - positives
            return np.zeros(self._vectors.shape[1]), 1.0 if says_yes else -1.0
        length = float(self._lengths[rows].mean())
        weights = None if self._cost_factor == 1 else {False: 1.0, True: self._cost_factor}
        costs = {"C": self._c_scale / length**2, "class_weight": weights}
        if len(rows) <= LARGEST_EXACT_SAMPLE:
            rows, kernel = self._kernels.of(rows)
            exact = SVC(kernel="precomputed", **costs).fit(kernel, self._positive[rows])
            support = self._vectors[rows[exact.support_]]
            return support.T @ exact.dual_coef_[0], float(exact.intercept_[0])
        # liblinear penalises the bias like one more weight: slight beside those of a large sample.
        large = LinearSVC(
            loss="hinge", intercept_scaling=length, tol=0.05, random_state=seed, **costs
        )
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            large.fit(self._vectors[rows], self._positive[rows])
        return large.coef_[0], float(large.intercept_[0])
