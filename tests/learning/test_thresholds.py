import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest

from citesieve.learning.filter import GATED_OUT
from citesieve.learning.thresholds import (
    includes_needed,
    recall_claim,
    recall_lower_bound,
    threshold_for_recall,
)


@given(st.integers(0, 200), st.integers(1, 50))
def test_the_bound_is_the_exact_one_sided_one(found, missed):
    exact = binomtest(found, found + missed, alternative="greater").proportion_ci().low
    assert recall_lower_bound(found, found + missed) == pytest.approx(exact, abs=1e-9)


def test_includes_needed_are_the_textbook_numbers():
    assert [includes_needed(0.95), includes_needed(0.99), includes_needed(0.95, 1)] == [59, 299, 93]


def claim_for(scores, target):
    scores, labels = np.array(scores, dtype=float), np.ones(len(scores), dtype=bool)
    return recall_claim(scores, labels, threshold_for_recall(scores, labels, target), target)


@pytest.mark.parametrize(("includes", "found", "more"), [(20, 20, 39), (92, 92, 0), (93, 92, 0)])
def test_an_include_is_given_up_only_when_the_claim_survives(includes, found, more):
    claim = claim_for(range(includes), 0.95)
    assert (claim.found, claim.more_includes) == (found, more)
    assert (claim.lower_bound >= 0.95) == (more == 0)


def test_an_include_that_failed_the_gate_stays_missed():
    claim = claim_for([GATED_OUT, *range(60)], 0.95)
    assert (claim.found, claim.more_includes) == (60, 32)


def test_the_threshold_reaches_its_target_on_fresh_includes_nineteen_times_in_twenty():
    chance, labels = np.random.default_rng(0), np.ones(100, dtype=bool)
    recalls = [1 - threshold_for_recall(chance.random(100), labels, 0.8) for _ in range(400)]
    assert 0.93 <= np.mean(np.array(recalls) >= 0.8) < 0.99


def test_a_score_at_the_threshold_is_not_kept():
    assert recall_claim(np.array([0.0, 1.0]), np.ones(2, dtype=bool), 0.0, None).found == 1
