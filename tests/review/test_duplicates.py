from dataclasses import replace

import pytest

from citesieve.article import Article, Verdict
from citesieve.errors import CiteSieveError
from citesieve.project.project import Project
from citesieve.review.screening.decisions import decide
from citesieve.review.screening.undo import undo
from citesieve.review.sources import duplicates
from citesieve.review.sources.importing import add_search
from citesieve.state.outcomes import Status
from citesieve.state.seat import outcomes

PAPER = Article(
    title="Warm footbaths for night cramp in invented ferry crews",
    authors=("Quillfeather, O",),
    journal="Harbour Medicine",
    year=2020,
    volume="12",
    pages="34-39",
)
MEETING = replace(PAPER, pages="S77")


def add(project, *records, **options):
    return add_search(project, records, database="Embase", **options)


def test_certain_duplicates_merge_across_searches_and_show_the_best_of_each(project):
    add(project, replace(PAPER, pmid="99000001"), MEETING)
    add(project, replace(PAPER, abstract="It helped."), Article(pmid="99000001"))
    assert project.catalog.merged == {1: [1, 3, 4]}
    assert (project.article(1).pmid, project.article(1).abstract) == ("99000001", "It helped.")
    assert duplicates.possible_duplicates(project) == [(1, 2)]


def test_duplicates_that_were_kept_are_offered_but_not_merged_later(project):
    add(
        project,
        Article("One", pmid="99000001"),
        Article("Two", pmid="99000001"),
        keep_duplicates=True,
    )
    add(project, PAPER)
    assert project.catalog.merged == {}
    assert duplicates.possible_duplicates(project) == [(1, 2)]


def test_a_merge_keeps_both_decisions_and_unmerging_gives_them_back(project):
    add(project, PAPER, MEETING)
    decide(project, [1], Verdict.INCLUDE)
    decide(project, [2], Verdict.EXCLUDE)
    assert duplicates.merge(project, [2, 1]) == 1
    assert outcomes(project)[1].status == Status.CONFLICT
    duplicates.unmerge(project, 1)
    assert [outcomes(project)[a].status for a in (1, 2)] == [Status.INCLUDED, Status.EXCLUDED]
    assert duplicates.possible_duplicates(project) == []
    undo(project)
    assert duplicates.merged_articles(project) == [1]
    undo(project)
    assert duplicates.possible_duplicates(project) == [(1, 2)]


def test_records_that_a_reviewer_parted_stay_apart(project):
    add(project, PAPER, PAPER, PAPER)
    duplicates.unmerge(project, 1, record=1)
    assert project.catalog.merged == {2: [2, 3]}
    add(project, PAPER)
    with Project(project.path, lock=False) as reopened:
        assert len(reopened.catalog.articles) == 2
        assert duplicates.possible_duplicates(reopened) == []
    duplicates.merge(project, [1, 2])
    assert project.catalog.merged == {1: [1, 2, 3, 4]}


def test_a_whole_selection_cannot_be_merged_by_a_slip(project):
    add(project, *(Article(pmid=str(99_000_000 + number)) for number in range(60)))
    with pytest.raises(CiteSieveError, match="at most"):
        duplicates.merge(project, project.catalog.articles)
    assert project.catalog.merged == {}


def test_one_article_can_be_neither_merged_nor_unmerged(project):
    add(project, PAPER)
    with pytest.raises(CiteSieveError, match="at least two"):
        duplicates.merge(project, [1, 1])
    with pytest.raises(CiteSieveError, match="not a merged"):
        duplicates.unmerge(project, 1)
