from dataclasses import replace

import pytest

from citesieve.article import Verdict
from citesieve.errors import CiteSieveError
from citesieve.learning.settings import Settings
from citesieve.review import filters
from citesieve.review.automation import check_on_sample, exclude_below_threshold, plan_exclusion
from citesieve.review.corpus import tally
from citesieve.review.decisions import decide
from citesieve.review.outcomes import Origin, Status, outcomes
from citesieve.review.sampling import draw_sample
from citesieve.review.training import train
from citesieve.review.undo import undo
from tests import invented

QUICK = Settings(utility=4, resamples=3)
NO_ABSTRACT, NO_MESH = 61, 62
IRRELEVANT = [number for number in range(63, 201) if not invented.is_relevant(number)]


@pytest.fixture(autouse=True)
def trained(project):
    articles = invented.articles(200)
    articles[NO_ABSTRACT - 1] = replace(articles[NO_ABSTRACT - 1], abstract="")
    articles[NO_MESH - 1] = replace(articles[NO_MESH - 1], mesh=())
    invented.add(project, articles)
    invented.decide_truthfully(project, range(1, 61), origin=Origin.RANKED)
    train(project, QUICK, "Mine")


def test_the_plan_leaves_articles_without_abstract_or_indexing_for_a_person(project):
    plan = plan_exclusion(project)
    assert (plan.unread, plan.articles) == (140, IRRELEVANT)
    assert (plan.without_abstract, plan.without_indexing) == (1, 1)
    assert outcomes(project).count(Status.AUTOMATED) == 0


def test_indexing_that_the_filter_does_not_use_holds_nothing_back(project):
    train(project, replace(QUICK, fields=("title", "abstract")))
    assert NO_MESH in plan_exclusion(project).articles


def test_no_miss_among_few_includes_still_leaves_a_possible_loss(project):
    plan = plan_exclusion(project)
    wrongly_below = 0.2 * (1 - 0.05 ** (1 / 12))
    assert plan.expected_loss == 0
    assert plan.loss_upper_bound == pytest.approx(112 * wrongly_below / (wrongly_below + 0.8))
    assert "do not describe the unread" in plan.caveats[0]


def test_exclusion_is_one_undoable_step_that_never_trains(project):
    plan = plan_exclusion(project)
    decide(project, [63], Verdict.MAYBE)
    assert exclude_below_threshold(project, plan) == len(IRRELEVANT) - 1
    assert outcomes(project).with_status(Status.AUTOMATED) == IRRELEVANT[1:]
    assert tally(project)[:2] == (12, 48)
    with pytest.raises(CiteSieveError, match="Undo that exclusion first"):
        filters.delete_filter(project, "Mine")
    undo(project)
    assert outcomes(project).count(Status.AUTOMATED) == 0
    filters.delete_filter(project, "Mine")


def test_a_plan_does_not_outlive_its_filter(project):
    plan = plan_exclusion(project)
    train(project, QUICK)
    with pytest.raises(CiteSieveError, match="Another filter"):
        exclude_below_threshold(project, plan)


def test_a_screened_random_sample_gives_the_loss(project):
    sample = draw_sample(project, 60, seed=1).articles
    assert not set(sample) & set(plan_exclusion(project).articles)
    surprise = next(article for article in sample if article in IRRELEVANT)
    invented.decide_truthfully(project, sample, origin=Origin.RANDOM)
    decide(project, [surprise], Verdict.INCLUDE, origin=Origin.RANDOM)
    relevant = sum(map(invented.is_relevant, sample))

    plan = plan_exclusion(project)
    assert plan.expected_loss == pytest.approx((112 - (60 - relevant)) / (60 - relevant))
    assert plan.caveats == []
    for name in ("Mine", train(project, QUICK).name):
        check = check_on_sample(project, name)
        assert (check.found, check.includes) == (relevant, relevant + 1)
