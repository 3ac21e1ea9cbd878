"""Files of every released format must open whole. Never regenerate them; add new ones."""

import shutil
from pathlib import Path

import pytest

from citesieve.article import Heading, Qualifier, Verdict
from citesieve.project.log import Kind
from citesieve.project.project import Project
from citesieve.review.assessing.validation_store import stored_validations
from citesieve.review.filters import keeping
from citesieve.review.output.report import save_report
from citesieve.review.screening import undo
from citesieve.state.filters import exclusions
from citesieve.state.notes import notes
from citesieve.state.outcomes import outcomes
from citesieve.state.people import reviewers
from citesieve.state.progress import stops
from citesieve.state.protocol import protocol, questions
from citesieve.state.queries import named_query, search
from citesieve.state.queue import saved_place, shared_out
from citesieve.state.reports import reports
from citesieve.state.samples import latest_sample
from citesieve.state.scores import current_scores
from citesieve.state.searches import searches
from citesieve.state.totals import totals

SAVED = Path(__file__).with_name("saved_projects")


@pytest.fixture
def format_1(tmp_path):
    """An invented review that holds every kind of event and artifact."""
    with Project(shutil.copy(SAVED / "format-1.citesieve", tmp_path)) as project:
        yield project


def test_format_1_keeps_its_searches_and_records(format_1):
    assert [(each.details.database, each.is_counted) for each in searches(format_1)] == [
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
    assert len(search(format_1, named_query(format_1, "People")).articles) == 16


def test_format_1_keeps_what_reviewers_did(format_1):
    assert len({event.kind for event in format_1.log.events} & set(Kind)) == 18
    counts = totals(format_1)
    statuses = ("included", "maybe", "excluded", "automated", "unscreened")
    assert [counts[status] for status in statuses] == [12, 1, 48, 18, 2]
    assert list(reviewers(format_1).values()) == ["Reviewer 1", "Reviewer 2"]
    assert list(questions(format_1).values()) == ["Main question", "Harms"]
    assert protocol(format_1).include_keywords == ("footbath*",)
    assert list(notes(format_1, 5).values()) == ["=ask the authors\nsecond line"]
    settled = outcomes(format_1)[4]
    assert (settled.consensus.reason, len(settled.decisions)) == ("Wrong population", 2)
    moved_on = reports(format_1)
    assert (moved_on[5].pdf, moved_on[10].study_name) == ("a.pdf", "FERRY")
    assert (moved_on[15].outcome.verdict, moved_on[20].retrieval) == (
        Verdict.EXCLUDE,
        "not_retrieved",
    )
    assert len(latest_sample(format_1).articles) == 4
    assert len(shared_out(format_1)) == 2
    assert format_1.article_at(saved_place(format_1).record) == 70
    assert stops(format_1)[format_1.reviewer].then.p == pytest.approx(5 / 21)
    undo.undo(format_1)
    assert totals(format_1)["unscreened"] == 17


def test_format_1_keeps_its_filter_and_validation(format_1, tmp_path):
    assert current_scores(format_1).by_article[5].score == pytest.approx(0.96001029549)
    keeping.use_filter(format_1, "Footbaths")
    assert current_scores(format_1).by_article[5].score == pytest.approx(0.96001029549)
    assert [step["articles"] for step in exclusions(format_1)] == [3]
    assert len(stored_validations(format_1)) == 1
    save_report(format_1, tmp_path / "report.html")
    assert "FERRY" in (tmp_path / "report.html").read_text(encoding="utf-8")
