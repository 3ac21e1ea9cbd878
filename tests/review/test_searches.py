from dataclasses import replace

from citesieve.article import Verdict
from citesieve.review.screening.decisions import decide
from citesieve.review.screening.undo import undo
from citesieve.review.sources.duplicates import merge, unmerge
from citesieve.review.sources.searches import edit_search, withdraw_search
from citesieve.state.searches import searches
from citesieve.state.totals import totals
from tests import invented


def test_a_decision_is_not_made_on_a_withdrawn_record(project):
    for _ in range(2):
        invented.add(project, invented.articles(1))
    merge(project, [1, 2])
    withdraw_search(project, searches(project)[0])
    decide(project, [1], Verdict.INCLUDE)
    unmerge(project, 1)
    assert (totals(project)["articles"], totals(project)["included"]) == (1, 1)


def test_undo_restores_a_search_that_was_edited_while_withdrawn(project):
    invented.add(project, invented.articles(1))
    withdraw_search(project, searches(project)[0])
    [search] = searches(project)
    edit_search(project, search, replace(search.details, query="cramp"))
    assert [undo(project).label for _ in range(2)] == ["edit a search", "withdraw a search"]
    assert totals(project)["articles"] == 1
