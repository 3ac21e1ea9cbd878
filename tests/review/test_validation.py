from dataclasses import replace

import numpy as np
import pytest

from citesieve.article import Verdict
from citesieve.errors import CiteSieveError
from citesieve.learning.settings import Settings
from citesieve.project.events import Origin
from citesieve.project.project import Project
from citesieve.reporting.evaluation_text import verdict_sentence
from citesieve.review.assessing import validation
from citesieve.review.assessing.validation_store import delete_validation, stored_validations
from citesieve.review.filters.training import train
from citesieve.review.screening.decisions import decide
from citesieve.review.screening.sampling import draw_sample
from tests.evaluation.invented import add_decided, trial_articles
from tests.invented import add

SETTINGS = Settings(utility=3, resamples=3)


def sizes(result):
    return len(result.estimate.performance.scores), len(result.test.performance.scores)


def test_test_decisions_cannot_change_the_frozen_filter(project):
    add_decided(project, 100)
    before = validation.validate_by_date(project, SETTINGS, 2017)
    decide(project, list(range(71, 86)), Verdict.INCLUDE)
    after = validation.validate_by_date(project, SETTINGS, 2017)
    assert sizes(before) == (70, 30)
    assert np.array_equal(before.test.performance.scores, after.test.performance.scores)
    assert before.test.performance.auc != after.test.performance.auc
    assert sum(before.test.booleans[0].counts) == 30


def test_a_split_within_a_year_leaves_out_what_it_cannot_place(project):
    add_decided(project, 40)
    dates = [(2020, "2020-06-30"), (2020, "2020-07"), (2021, ""), (2020, "2020"), (None, "")]
    articles = [
        replace(article, year=year, print_date=date)
        for article, (year, date) in zip(trial_articles(5, seed=1)[0], dates, strict=True)
    ]
    ids = add(project, articles)
    decide(project, ids, Verdict.EXCLUDE)
    decide(project, [ids[1]], Verdict.INCLUDE)
    result = validation.validate_by_date(project, SETTINGS, 2020, 7)
    assert sizes(result) == (41, 2)
    assert "no date to place them by: 2 articles" in result.test.caveats[0]
    assert "too few to tell" in verdict_sentence(result)


def test_searches_split_by_their_dates_and_a_changed_topic_does_not_hold_up(project):
    add_decided(project, 60, seed=1, inverted=True, date="2025-06-01")
    add_decided(project, 80, date="2024-01-01")
    result = validation.validate_by_search(project, SETTINGS, 1)
    assert sizes(result) == (80, 60)
    assert verdict_sentence(result).startswith("The filter did not hold up:")
    with pytest.raises(CiteSieveError, match="No search came before"):
        validation.validate_by_search(project, SETTINGS, 2)


def test_an_unmerged_duplicate_of_a_training_article_is_not_tested(project):
    add_decided(project, 60)
    add_decided(project, 10)
    add_decided(project, 20, seed=1)
    result = validation.validate_by_search(project, SETTINGS, 2)
    assert sizes(result) == (60, 20)
    assert "matching a training article: 10 articles" in " ".join(result.test.caveats)


def test_the_random_sample_tests_and_never_trains(project):
    add_decided(project, 60, origin=Origin.RANKED)
    add(project, trial_articles(50, seed=1)[0])
    with pytest.raises(CiteSieveError, match="no random sample"):
        validation.validate_on_sample(project, SETTINGS)
    drawn = draw_sample(project, 20, seed=0).articles
    decide(project, drawn[:5], Verdict.INCLUDE, origin=Origin.RANDOM)
    decide(project, drawn[5:18], Verdict.EXCLUDE, origin=Origin.RANDOM)
    result = validation.validate_on_sample(project, SETTINGS)
    assert sizes(result) == (60, 18)
    assert ["still has 2" in caveat for caveat in result.test.caveats] == [True]


def test_a_filter_file_is_tested_on_another_projects_unseen_decisions(project, tmp_path):
    add_decided(project, 60)
    saved = tmp_path / "trials.filter"
    train(project, SETTINGS, "Mine", save_as=saved)
    with pytest.raises(CiteSieveError, match="not trained on"):
        validation.validate_filter(project, "Mine")
    with Project.create(tmp_path / "other.citesieve") as other:
        add_decided(other, 12)
        add_decided(other, 40, seed=1, indexed=False)
        result = validation.validate_filter(other, saved)
    assert sizes(result) == (60, 40)
    assert "no MeSH" in " ".join(result.test.caveats)


def test_a_validation_is_kept_whole_and_says_when_it_is_outdated(project):
    add_decided(project, 100)
    gated = replace(SETTINGS, gate="patients OR dose", prevalence=0.1)
    made = validation.validate_by_date(project, gated, 2017)
    with Project(project.path, lock=False) as reopened:
        (stored,) = stored_validations(reopened)
    for before, after in ((made.estimate, stored.estimate), (made.test, stored.test)):
        assert np.isneginf(after.performance.scores).any()
        assert after.performance.at() == before.performance.at()
        assert after.performance.auc == before.performance.auc
        assert (after.settings, after.booleans) == (gated, before.booleans)
    assert not stored.test.caveats

    decide(project, [2], Verdict.INCLUDE)
    assert "have changed" in stored_validations(project)[0].test.caveats[0]
    delete_validation(project, stored.uuid)
    assert not stored_validations(project)


@pytest.mark.parametrize(("year", "words"), [(2011, "published before 2011"), (2030, "0 included")])
def test_a_split_with_too_little_on_a_side_gives_advice_and_keeps_nothing(project, year, words):
    add_decided(project, 60)
    with pytest.raises(CiteSieveError, match=words):
        validation.validate_by_date(project, SETTINGS, year)
    assert not stored_validations(project)


def test_a_split_of_undated_articles_names_the_cause(project):
    ids = add(project, [replace(article, year=None) for article in trial_articles(10)[0]])
    decide(project, ids, Verdict.EXCLUDE)
    with pytest.raises(CiteSieveError, match="No decided article has a date"):
        validation.validate_by_date(project, SETTINGS, 2018)
