"""All that differs between recipes. A new one is a member of `Recipe` and its `Definition`.

The fitting functions import what they need, so that reading a recipe loads no numerical library.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, StrEnum, auto
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from citesieve.learning.arrays import Flags, Sparse
    from citesieve.learning.estimator import Method
    from citesieve.learning.filter import Choice, KernelModel, LinearModel
    from citesieve.progress import Progress

# Both measured on held-out scores of balanced samples; see docs/training.md.
_LOG_ODDS_A_MARGIN = 4.0
_BREAK_EVEN_MARGIN = 0.04


class Recipe(StrEnum):
    """The values are stored in projects and filter files."""

    WEIGHTED = "weighted"
    REJECTION = "rejection"
    POLYNOMIAL = "polynomial"

    @property
    def definition(self) -> Definition:
        return _DEFINITIONS[self]


class Weighting(StrEnum):
    BINARY = "binary"
    TF_IDF = "tf-idf"
    REDUNDANCY = "redundancy"


class Sampling(Enum):
    NONE = auto()
    BY_COST = auto()
    UP_TO_BALANCE = auto()


class Training(NamedTuple):
    """What a model is fitted from. `ratio` is w_r."""

    vectors: Sparse
    labels: Flags
    ratio: float
    resamples: int
    seed: int
    method: Method
    progress: Progress


class Fitted(NamedTuple):
    model: LinearModel | KernelModel
    choice: Choice | None = None


@dataclass(frozen=True, kw_only=True)
class Definition:
    title: str
    description: str
    """For the Train page."""
    methods_text: str
    """Completes "The filter was …", and may use {resamples}."""
    fields: tuple[str, ...]
    weighting: Weighting
    fewest_articles: int
    """A term in fewer training articles is dropped."""
    fit: Callable[[Training], Fitted]
    sampling: Sampling
    alpha: float = 1.0
    repeats_title: bool = False
    """Whether the title's words also get a block of their own."""
    adds_decisive: bool = False
    """Whether a term that nearly settles the question counts beside the model."""
    is_slow: bool = False

    @property
    def takes_samples(self) -> bool:
        return self.sampling is not Sampling.NONE


def _fit_rejection(training: Training) -> Fitted:
    from citesieve.learning.estimator import CostSensitiveSVM
    from citesieve.learning.filter import LinearModel

    svm = CostSensitiveSVM(training.ratio, training.method, training.resamples, training.seed)
    svm.fit(training.vectors, training.labels)
    return Fitted(LinearModel(svm.coef_, svm.intercept_))


def _fit_weighted(training: Training) -> Fitted:
    """An SVM that sees few excludes says yes to nearly everything, so the samples stop at balance.

    What is left of the cost ratio moves the bias instead.
    """
    import numpy as np

    from citesieve.learning.costs import balanced_ratio
    from citesieve.learning.estimator import CostSensitiveSVM
    from citesieve.learning.filter import LinearModel

    if training.method != "sampling":
        return _fit_rejection(training)
    labels, ratio = training.labels, training.ratio
    sampled = balanced_ratio(ratio, int(labels.sum()), int((~labels).sum()))
    svm = CostSensitiveSVM(
        sampled, "sampling", training.resamples, training.seed, fixed_size=True, c_scale=2.0
    ).fit(training.vectors, labels)
    shift = np.log(ratio / sampled) / _LOG_ODDS_A_MARGIN - _BREAK_EVEN_MARGIN
    return Fitted(LinearModel(svm.coef_, svm.intercept_ + shift))


def _fit_polynomial(training: Training) -> Fitted:
    from citesieve.learning.polynomial import fit_polynomial

    model, choice = fit_polynomial(
        training.vectors, training.labels, training.ratio, training.seed, training.progress
    )
    return Fitted(model, choice)


_DEFINITIONS = {
    Recipe.WEIGHTED: Definition(
        title="Weighted recipe",
        description="The best on most reviews: a vote of linear SVMs on weighted words.",
        methods_text="a vote of {resamples} linear support vector machines, each fitted to a "
        "cost-proportionate sample, on tf-idf weights",
        fields=("title", "abstract", "mesh", "entities", "publication_types"),
        weighting=Weighting.TF_IDF,
        fewest_articles=2,
        repeats_title=True,
        adds_decisive=True,
        fit=_fit_weighted,
        sampling=Sampling.UP_TO_BALANCE,
    ),
    Recipe.REJECTION: Definition(
        title="Rejection recipe, as published",
        description="The rejection-sampling SVM exactly as published.",
        methods_text="a vote of {resamples} linear support vector machines, each fitted to a "
        "cost-proportionate rejection sample, on binary features",
        fields=("title", "abstract", "mesh", "entities"),
        weighting=Weighting.BINARY,
        fewest_articles=1,
        alpha=0.05,
        fit=_fit_rejection,
        sampling=Sampling.BY_COST,
    ),
    Recipe.POLYNOMIAL: Definition(
        title="Polynomial recipe, as published",
        description="The polynomial SVM as published, tuned by nested cross-validation. "
        "It takes minutes on 15,000 decisions.",
        methods_text="a polynomial-kernel support vector machine tuned by cross-validation, "
        "on log-frequency weights",
        fields=("title", "abstract", "mesh", "publication_types", "journal"),
        weighting=Weighting.REDUNDANCY,
        fewest_articles=5,
        fit=_fit_polynomial,
        sampling=Sampling.NONE,
        is_slow=True,
    ),
}
SAMPLING_RECIPES = tuple(recipe for recipe in Recipe if recipe.definition.takes_samples)
