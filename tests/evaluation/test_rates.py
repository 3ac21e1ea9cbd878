import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest

from citesieve.evaluation.rates import (
    Confusion,
    confusion,
    lower_bound_text,
    percent_text,
    proportion,
)


@given(st.integers(0, 500), st.integers(0, 500))
def test_intervals_are_wilsons(hits, misses):
    if hits + misses:
        expected = binomtest(hits, hits + misses).proportion_ci(method="wilson")
        estimate = proportion(hits, hits + misses)
        assert (estimate.low, estimate.high) == pytest.approx(expected)
        assert 0 <= estimate.low <= estimate.value <= estimate.high <= 1


def test_selections_are_counted_against_decisions():
    counts = confusion([1, 1, 1, 0, 0, 0, 0], [1, 1, 0, 1, 0, 0, 0])
    assert counts == Confusion(2, 1, 1, 3)
    assert (counts.sensitivity.value, counts.specificity.value) == (2 / 3, 3 / 4)
    assert percent_text(counts.precision) == "66.7% (20.8 to 93.9)"


def test_a_filter_that_selects_nothing_has_no_precision():
    assert percent_text(confusion([1, 0], [0, 0]).precision) == "–"


def test_a_lower_bound_is_never_rounded_up_to_its_target():
    assert lower_bound_text(0.94996) == "94.9%"
