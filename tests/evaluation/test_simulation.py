import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import roc_auc_score

from citesieve.evaluation.simulation import replay


def in_file_order(labels, **options):
    told = []

    def rank(known):
        told.append(dict(known))
        return np.array([row for row in range(len(labels)) if row not in known])

    return replay(rank, labels, [0, 1], **options), told


@given(st.permutations([True] * 7 + [False] * 20))
def test_loss_is_one_minus_the_auc_without_the_priors(rest):
    simulation, _ = in_file_order([True, False, *rest])
    assert simulation.loss == pytest.approx(1 - roc_auc_score(rest, -np.arange(27)))


@pytest.mark.parametrize(("includes", "place"), [(20, 19), (21, 20), (19, 100), (60, 57)])
def test_wss_rounds_the_needed_includes_up(includes, place):
    rest = [True] * (includes - 1) + [False] * (100 - includes) + [True]
    assert in_file_order([True, False, *rest])[0].wss95 == pytest.approx((100 - place) / 100 - 0.05)


def test_the_ranker_learns_each_label_only_after_its_article_came_up():
    simulation, told = in_file_order([True, False, False, True, True, False, False])
    assert [list(known) for known in told] == [[0, 1], [0, 1, 2], [0, 1, 2, 3]]
    assert simulation.order == [0, 1, 2, 3, 4]
    assert simulation.total == 7


def test_batches_rank_less_often_and_end_at_the_last_include():
    simulation, told = in_file_order([True] + [False] * 80 + [True] + [False] * 9, batch_share=0.5)
    assert simulation.order == list(range(82))
    assert len(told) < 12


def test_a_stop_before_a_late_include_counts_it_as_missed():
    simulation, _ = in_file_order([True, False] + [True] * 99 + [False] * 898 + [True])
    assert 100 < simulation.stop < 600
    assert (simulation.found_at_stop, simulation.includes) == (100, 101)
    assert simulation.work_saved == 1 - simulation.stop / 1000
