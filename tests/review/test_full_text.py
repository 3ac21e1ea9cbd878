import pytest

from citesieve.article import Verdict
from citesieve.errors import CiteSieveError
from citesieve.project.events import Retrieval
from citesieve.review.screening import full_text
from citesieve.review.screening.decisions import decide
from citesieve.state.reports import reports
from tests import invented


@pytest.fixture(autouse=True)
def moved_on(project):
    invented.add(project, invented.articles(6))
    decide(project, [1, 2, 3], Verdict.INCLUDE)
    decide(project, [4], Verdict.MAYBE)
    decide(project, [5], Verdict.EXCLUDE)


def test_includes_and_maybes_move_on_and_are_tracked(project):
    full_text.set_retrieval(project, [2], Retrieval.NOT_RETRIEVED)
    full_text.assess(project, [3], Verdict.INCLUDE)
    assert {article: report.retrieval for article, report in reports(project).items()} == {
        1: Retrieval.SOUGHT,
        2: Retrieval.NOT_RETRIEVED,
        3: Retrieval.RETRIEVED,
        4: Retrieval.SOUGHT,
    }
    with pytest.raises(CiteSieveError, match="has been assessed"):
        full_text.set_retrieval(project, [3], Retrieval.NOT_RETRIEVED)
    with pytest.raises(CiteSieveError, match="Choose a reason"):
        full_text.assess(project, [1], Verdict.EXCLUDE)


def test_reports_group_into_studies(project):
    def studies():
        return len({report.study for report in reports(project).values()})

    full_text.group_as_study(project, [1, 2], "FERRY")
    full_text.group_as_study(project, [2, 3], "FERRY")
    assert studies() == 2
    full_text.ungroup(project, [1])
    assert studies() == 3
