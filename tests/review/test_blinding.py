import pytest

from citesieve.article import Stage, Verdict
from citesieve.review.output.exporting import export_articles
from citesieve.review.output.report import save_report
from citesieve.review.questions import change_protocol
from citesieve.review.screening.decisions import decide, write_note
from citesieve.review.team.people import reviewer_named
from citesieve.state.queries import score_query
from tests import invented


@pytest.fixture
def colleague(project):
    invented.add(project, invented.articles(3))
    change_protocol(project, screeners=2, full_text_screeners=2)
    return reviewer_named(project, "Tam")


@pytest.mark.parametrize("name", ["all.csv", "all.ris"])
def test_an_export_waits_for_the_reviewer_s_own_decision(project, colleague, tmp_path, name):
    decide(project, [1], Verdict.EXCLUDE, reason="Tell-tale reason", reviewer=colleague)
    write_note(project, 1, "Tell-tale note", colleague)
    path = tmp_path / name
    assert "on 1 article" in export_articles(project, path, "all").remarks[0]
    assert "Tell-tale" not in (text := path.read_text("utf-8")) and "exclude" not in text
    decide(project, [1], Verdict.INCLUDE)
    assert export_articles(project, path, "all").remarks == []
    assert "Tell-tale reason" in (text := path.read_text("utf-8")) and "Tell-tale note" in text


def test_scoring_a_query_lists_no_include_that_is_still_hidden(project, colleague):
    decide(project, [1, 2], Verdict.INCLUDE, reviewer=colleague)
    decide(project, [2], Verdict.INCLUDE)
    assert score_query(project, "zzqxv").missed == [2]


def test_the_report_holds_no_note_on_a_full_text_still_to_assess(project, colleague, tmp_path):
    for reviewer in (project.reviewer, colleague):
        decide(project, [1], Verdict.INCLUDE, reviewer=reviewer)
    decide(project, [1], Verdict.INCLUDE, stage=Stage.FULL_TEXT, reviewer=colleague)
    write_note(project, 1, "Tell-tale note", colleague)
    save_report(project, path := tmp_path / "report.html")
    assert "Tell-tale" not in path.read_text("utf-8")
    decide(project, [1], Verdict.INCLUDE, stage=Stage.FULL_TEXT)
    save_report(project, path)
    assert "Tell-tale" in path.read_text("utf-8")
