import numpy as np
import pytest
from scipy.sparse import csr_array
from sklearn.model_selection import GridSearchCV, PredefinedSplit
from sklearn.preprocessing import normalize
from sklearn.svm import SVC

from citesieve.errors import Cancelled
from citesieve.learning import polynomial
from citesieve.learning.folds import assign_folds

CHANCE = np.random.default_rng(0)
LABELS = np.arange(200) % 4 == 0
VECTORS = csr_array(normalize(CHANCE.normal(size=(200, 6)) + np.outer(LABELS, [1, 1, 0, 0, 0, 0])))
REFERENCE = SVC(kernel="poly", gamma=1, coef0=1, class_weight={True: 3, False: 1})


@pytest.mark.parametrize("precompute", [True, False])
@pytest.mark.parametrize("degree", [1, 2])
def test_the_model_is_libsvms_with_costs_from_the_priors(degree, precompute):
    ours = polynomial.fit_one(VECTORS, LABELS, degree, 2.0, precompute).margins(VECTORS)[:, 0]
    theirs = REFERENCE.set_params(degree=degree, C=2.0).fit(VECTORS, LABELS)
    assert ours == pytest.approx(theirs.decision_function(VECTORS), abs=0.01)


@pytest.mark.parametrize("largest", [200, 199])
def test_the_choice_is_a_plain_grid_searchs_with_or_without_a_shared_kernel(monkeypatch, largest):
    monkeypatch.setattr(polynomial, "LARGEST_PRECOMPUTED", largest)
    _, choice = polynomial.fit_polynomial(VECTORS, LABELS, 3, seed=0)
    grid = {"degree": [1, 2], "C": [0.1, 1, 2]}
    folds = PredefinedSplit(assign_folds(LABELS, 0))
    search = GridSearchCV(REFERENCE, grid, scoring="roc_auc", cv=folds).fit(VECTORS, LABELS)
    assert {"degree": choice.degree, "C": choice.cost} == search.best_params_
    assert choice.auc == pytest.approx(search.best_score_, abs=1e-3)


def test_a_higher_utility_keeps_more_articles():
    models = (polynomial.fit_polynomial(VECTORS, LABELS, ratio, 0)[0] for ratio in (1, 3, 20))
    kept = [(model.margins(VECTORS) > 0).sum() for model in models]
    assert kept[0] < kept[1] < kept[2]


def test_progress_is_told_of_every_fit_and_can_stop_them():
    told = []

    def progress(step, done=0, total=0):
        told.append((done, total))
        if done == 7:
            raise Cancelled

    with pytest.raises(Cancelled):
        polynomial.fit_polynomial(VECTORS, LABELS, 3, 0, progress)
    assert told == [(done, 31) for done in range(8)]
