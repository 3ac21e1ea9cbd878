"""Files of every released format must open whole. Never regenerate them; add new ones."""

import shutil
from pathlib import Path

import pytest

from citesieve.article import Heading, Qualifier, Verdict
from citesieve.project.log import Kind
from citesieve.project.project import Project
from citesieve.review import (
    filters,
    full_text,
    people,
    queries,
    questions,
    sampling,
    screening,
    searches,
    stopping,
    undo,
)
from citesieve.review.decisions import notes
from citesieve.review.outcomes import outcomes
from citesieve.review.report import save_report
from citesieve.review.scores import current_scores
from citesieve.review.status import totals
from citesieve.review.validation_store import stored_validations

SAVED = Path(__file__).with_name("saved_projects")


@pytest.fixture
def format_1(tmp_path):
    """An invented review that holds every kind of event and artifact."""
    with Project(shutil.copy(SAVED / "format-1.citesieve", tmp_path)) as project:
        yield project


def test_format_1_keeps_its_searches_and_records(format_1):
    assert [(each.details.database, each.is_counted) for each in searches.searches(format_1)] == [
        ("PubMed", True),
        ("Embase", True),
        ("Mistake", False),
    ]
    assert format_1.catalog.merged == {1: [1, 81], 2: [2, 82]}
    first = format_1.article(1)
    assert (first.title, first.is_retracted) == ("Étude <1> of β-footbaths", True)
    assert first.mesh == (
        Heading("Baths", "D001494", False, (Qualifier("methods", "Q000379", True),)),
    )
    assert len(queries.search(format_1, queries.named_query(format_1, "People")).articles) == 16


def test_format_1_keeps_what_reviewers_did(format_1):
    assert len({event.kind for event in format_1.log.events} & set(Kind)) == 18
    counts = totals(format_1)
    statuses = ("included", "maybe", "excluded", "automated", "unscreened")
    assert [counts[status] for status in statuses] == [12, 1, 48, 18, 2]
    assert list(people.reviewers(format_1).values()) == ["Reviewer 1", "Reviewer 2"]
    assert list(questions.questions(format_1).values()) == ["Main question", "Harms"]
    assert questions.protocol(format_1).include_keywords == ("footbath*",)
    assert list(notes(format_1, 5).values()) == ["=ask the authors\nsecond line"]
    settled = outcomes(format_1)[4]
    assert (settled.consensus.reason, len(settled.decisions)) == ("Wrong population", 2)
    reports = full_text.reports(format_1)
    assert (reports[5].pdf, reports[10].study_name) == ("a.pdf", "FERRY")
    assert (reports[15].outcome.verdict, reports[20].retrieval) == (
        Verdict.EXCLUDE,
        "not_retrieved",
    )
    assert len(sampling.latest_sample(format_1).articles) == 4
    assert len(screening.shared_out(format_1)) == 2
    assert format_1.article_at(screening.saved_place(format_1).record) == 70
    assert stopping.stops(format_1)[format_1.reviewer].then.p == pytest.approx(5 / 21)
    undo.undo(format_1)
    assert totals(format_1)["unscreened"] == 17


def test_format_1_keeps_its_filter_and_validation(format_1, tmp_path):
    assert current_scores(format_1).by_article[5].score == pytest.approx(0.96001029549)
    filters.use_filter(format_1, "Footbaths")
    assert current_scores(format_1).by_article[5].score == pytest.approx(0.96001029549)
    assert [step["articles"] for step in filters.exclusions(format_1)] == [3]
    assert len(stored_validations(format_1)) == 1
    save_report(format_1, tmp_path / "report.html")
    assert "FERRY" in (tmp_path / "report.html").read_text(encoding="utf-8")
