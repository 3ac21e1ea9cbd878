"""From labelled articles to a filter."""

import numpy as np

from citesieve.errors import CiteSieveError
from citesieve.learning.arrays import Flags, Sparse
from citesieve.learning.costs import balanced_ratio, cost_ratio
from citesieve.learning.estimator import CostSensitiveSVM, Method
from citesieve.learning.features import learn_features
from citesieve.learning.filter import Filter, LinearModel
from citesieve.learning.polynomial import fit_polynomial
from citesieve.learning.settings import Recipe, Settings
from citesieve.learning.terms import Corpus
from citesieve.progress import Progress, silent

# Both measured on held-out scores of balanced samples; see docs/training.md.
_LOG_ODDS_A_MARGIN = 4.0
_BREAK_EVEN_MARGIN = 0.04


def fit(
    corpus: Corpus,
    labels: Flags,
    settings: Settings,
    progress: Progress = silent,
    method: Method = "sampling",
) -> Filter:
    """A filter at U_r's threshold. `labels` is True for an include."""
    labels = np.asarray(labels, dtype=bool)
    passing = corpus.passes(settings.gate)
    if min(labels[passing].sum(), (~labels[passing]).sum()) < 2:
        raise CiteSieveError("Training needs at least two includes and two excludes.")
    # Class shares are taken before the gate, as the expected prevalence is.
    includes = int(labels.sum())
    ratio = cost_ratio(settings.utility, settings.prevalence, includes, len(labels) - includes)
    corpus, labels = corpus[passing], labels[passing]

    features = learn_features(corpus, labels, settings)
    if features.width == 0:
        # No term was kept, so every article gets the verdict that costs less.
        bias = 1.0 if ratio * labels.sum() >= (~labels).sum() else -1.0
        members = settings.resamples if method == "sampling" else 1
        model = LinearModel(np.zeros((members, 0)), np.full(members, bias))
        return Filter(settings, features, model)
    vectors = features.vectors(corpus)
    if settings.recipe is Recipe.POLYNOMIAL:
        tuned, choice = fit_polynomial(vectors, labels, ratio, settings.seed, progress)
        return Filter(settings, features, tuned, choice=choice)
    if settings.recipe is Recipe.WEIGHTED and method == "sampling":
        return Filter(settings, features, _fit_weighted(vectors, labels, ratio, settings))
    svm = CostSensitiveSVM(ratio, method, settings.resamples, settings.seed).fit(vectors, labels)
    return Filter(settings, features, LinearModel(svm.coef_, svm.intercept_))


def _fit_weighted(vectors: Sparse, labels: Flags, ratio: float, settings: Settings) -> LinearModel:
    """An SVM that sees few excludes says yes to nearly everything, so the samples stop at balance.

    What is left of the cost ratio moves the bias instead.
    """
    sampled = balanced_ratio(ratio, int(labels.sum()), int((~labels).sum()))
    svm = CostSensitiveSVM(
        sampled, "sampling", settings.resamples, settings.seed, fixed_size=True, c_scale=2.0
    ).fit(vectors, labels)
    shift = np.log(ratio / sampled) / _LOG_ODDS_A_MARGIN - _BREAK_EVEN_MARGIN
    return LinearModel(svm.coef_, svm.intercept_ + shift)
