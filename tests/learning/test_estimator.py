import numpy as np
import pytest
from scipy.sparse import csr_array
from sklearn.svm import SVC
from sklearn.utils.estimator_checks import parametrize_with_checks

from citesieve.learning import estimator
from citesieve.learning.estimator import CostSensitiveSVM


@parametrize_with_checks([CostSensitiveSVM(1.1, resamples=3)])
def test_the_common_checks(estimator, check):
    check(estimator)


def binary_problem(size, terms=80):
    chance = np.random.default_rng(0)
    labels = np.arange(size) % 8 == 0
    rates = 0.1 + 0.1 * np.outer(labels, np.arange(terms) < terms // 4)
    return csr_array((chance.random((size, terms)) < rates).astype(float)), labels


def svm_light(vectors, labels, cost_factor):
    cost = np.sqrt(vectors.sum(axis=1)).mean() ** -2
    svm = SVC(kernel="linear", C=cost, class_weight={True: cost_factor, False: 1})
    return svm.fit(vectors, labels).decision_function(vectors)


def test_a_member_is_the_svm_of_svmlights_defaults():
    vectors, labels = binary_problem(200)
    ours = CostSensitiveSVM(7, "cost_factor").fit(vectors, labels).decision_function(vectors)
    assert ours == pytest.approx(svm_light(vectors, labels, 7), abs=0.01)


def test_the_solver_for_large_samples_agrees_with_the_exact_one():
    vectors, labels = binary_problem(2 * estimator.LARGEST_EXACT_SAMPLE)
    svm = CostSensitiveSVM(7, "cost_factor", random_state=0).fit(vectors, labels)
    ours, exact = svm.decision_function(vectors), svm_light(vectors, labels, 7)
    assert np.mean((ours > 0) == (exact > 0)) > 0.97


@pytest.mark.parametrize("fixed_size", [False, True])
@pytest.mark.parametrize(("ratio", "includes", "excludes"), [(7, 50, 50), (0.5, 25, 350)])
def test_each_class_is_sampled_in_proportion_to_its_cost(
    monkeypatch, ratio, includes, excludes, fixed_size
):
    vectors, labels = binary_problem(400)
    samples, fit_member = [], estimator._Solver.fit

    def recording(solver, rows, seed):
        samples.append((labels[rows].sum(), (~labels[rows]).sum()))
        return fit_member(solver, rows, seed)

    monkeypatch.setattr(estimator._Solver, "fit", recording)
    CostSensitiveSVM(ratio, random_state=0, fixed_size=fixed_size).fit(vectors, labels)
    assert len(samples) == 21
    assert (len(set(samples)) == 1) == fixed_size
    assert np.mean(samples, axis=0) == pytest.approx([includes, excludes], rel=0.1)


def test_the_median_margin_is_the_majority_vote():
    vectors, labels = binary_problem(200)
    svm = CostSensitiveSVM(7, random_state=0).fit(vectors, labels)
    votes = (svm.member_margins(vectors) > 0).sum(axis=1)
    assert len(set(votes)) > 10
    assert (svm.predict(vectors) == (votes > 10)).all()


def test_a_sample_with_one_class_votes_for_it():
    vectors, labels = binary_problem(40)
    assert CostSensitiveSVM(1e6, random_state=0).fit(vectors, labels).predict(vectors).all()
