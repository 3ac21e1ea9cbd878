import pytest

from citesieve.learning.costs import cost_ratio, keep_rates

TREC_2005 = {
    "allele": (17, (338, 5499), (332, 5711), 0.062195, 16.08),
    "expression": (64, (81, 5756), (105, 5938), 0.012435, 80.42),
    "GO": (11, (462, 5375), (518, 5525), 0.083344, 12.00),
    "tumor": (231, (36, 5801), (20, 6023), 0.008090, 123.60),
}


@pytest.mark.parametrize("task", TREC_2005)
def test_sampling_probabilities_reproduce_the_trec_table(task):
    utility, train, test, keep_exclude, weight = TREC_2005[task]
    ratio = cost_ratio(utility, test[0] / sum(test), *train)
    assert round(ratio, 2) == weight
    assert keep_rates(ratio) == (1, pytest.approx(keep_exclude, abs=5e-7))
    assert keep_rates(cost_ratio(utility, None, *train)) == (1, 1 / utility)


def test_the_go_sample_is_the_published_share_of_its_training_set():
    rates = keep_rates(cost_ratio(11, 518 / 6043, 462, 5375))
    assert round(rates.sample_size(462, 5375) / 5837, 3) == 0.156


def test_includes_are_sampled_once_excludes_cost_more():
    assert keep_rates(cost_ratio(2, 0.2, 50, 50)) == (0.5, 1)
