import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import hypergeom

from citesieve.evaluation.claims import Drawn, most_outside, size_needed
from citesieve.evaluation.evidence import Stretch
from citesieve.evaluation.remaining import first_supported, forecast, shipped_model

FALLING = [place % (1 + place // 12) == 0 and place < 150 for place in range(1000)]


@given(st.integers(0, 30), st.integers(1, 300), st.integers(0, 3000))
def test_the_bound_is_the_last_count_that_the_sample_does_not_rule_out(includes, excludes, rest):
    size = includes + excludes
    most = most_outside(Drawn(size + rest, size, includes))
    assert hypergeom.cdf(includes, size + rest, includes + most, size) > 0.05 - 1e-9
    assert most == rest or hypergeom.cdf(includes, size + rest, includes + most + 1, size) < 0.05


@pytest.mark.parametrize("includes", [3, 12, 40])
def test_the_bound_fails_in_at_most_one_sample_of_twenty(includes):
    failing = [k for k in range(includes) if most_outside(Drawn(900, 150, k)) < includes - k]
    assert 0 < hypergeom.pmf(failing, 900, includes, 150).sum() <= 0.05 or not failing


@given(st.integers(2, 5000), st.integers(0, 50))
def test_the_size_needed_is_the_smallest_that_will_do(population, affordable):
    size = size_needed(population, affordable)
    assert most_outside(Drawn(population, size, 0)) <= affordable
    assert size == 1 or most_outside(Drawn(population, size - 1, 0)) > affordable


def test_nothing_is_estimated_from_few_includes_or_an_even_yield():
    assert forecast([], 100) is None
    assert forecast([True] * 7 + [False] * 500, 1000) is None
    assert forecast([False, False, True] * 100, 1000) is None


def test_the_estimate_falls_with_each_exclude_and_rises_with_a_late_include():
    means = [forecast(FALLING[:read], 1000).expected for read in range(200, 900, 50)]
    assert means == sorted(means, reverse=True)
    assert forecast([*FALLING[:399], True], 1000).expected > forecast(FALLING[:400], 1000).expected


def test_the_bound_never_exceeds_the_unread():
    told = forecast([True, False] * 200 + [False] * 3, 405)
    assert told.expected <= told.upper <= 2
    assert (told.share_within(0), told.share_within(100)) == (0, 1)


@pytest.mark.parametrize("target", [0.9, 0.95, 0.99])
def test_the_simulated_stop_is_where_the_live_estimate_first_supports_one(target):
    def supports(read):
        told = forecast(FALLING[:read], 1000)
        return told is not None and told.supports(sum(FALLING[:read]) + 2, target)

    assert first_supported(FALLING, 1000, target, 2) == next(filter(supports, range(1000)))


def test_a_ranking_that_fails_is_seldom_stopped_short():
    chance = np.random.default_rng(0)
    orders = [chance.permutation(np.arange(1500) < 80) for _ in range(100)]
    found = [order[: first_supported(order, 1500, 0.95)].sum() for order in orders]
    assert sum(count < 76 for count in found) <= 5


def test_reading_pays_above_one_include_in_u_r_plus_one():
    assert [Stretch(105, includes).pays(20) for includes in (4.9, 5.1)] == [False, True]


def test_the_nearest_track_record_is_given():
    assert shipped_model().record_near(0.96).target == 0.95
