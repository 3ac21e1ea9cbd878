import csv
from dataclasses import replace
from pathlib import Path

import pytest

from citesieve.errors import CiteSieveError
from citesieve.formats import own_table
from citesieve.formats.entries import Entry
from citesieve.learning.kept import identify
from citesieve.learning.recipes import Recipe
from citesieve.learning.settings import Settings
from citesieve.project import shelf
from citesieve.project.project import Project
from citesieve.review.filters import keeping
from citesieve.review.filters.applying import apply_filter
from citesieve.review.filters.training import train
from citesieve.review.questions import add_question, switch_question
from citesieve.state.filters import list_filters, load_filter
from citesieve.state.scores import current_scores
from tests import invented

QUICK = Settings(utility=4, resamples=3)
ARTICLES = invented.articles(80)


@pytest.fixture(autouse=True)
def saved(project, tmp_path):
    invented.add(project, ARTICLES)
    invented.decide_truthfully(project, range(1, 51))
    train(project, QUICK, "First", save_as=tmp_path / "first.citefilter")
    return tmp_path / "first.citefilter"


def scores_of(project):
    return [one.score for one in current_scores(project).by_article.values()]


def table_of(articles, path):
    own_table.write(path, [Entry(article, "", {}) for article in articles], ())
    return path


def test_filters_are_switched_renamed_and_deleted(project):
    first = scores_of(project)
    train(project, replace(QUICK, seed=1), "Second")
    assert scores_of(project) != first
    keeping.use_filter(project, "first")
    keeping.rename_filter(project, "First", "<b>Best</b>")
    assert (scores_of(project), current_scores(project).filter_name) == (first, "<b>Best</b>")
    for name in ("SECOND", " "):
        with pytest.raises(CiteSieveError, match=r"already|needs a name"):
            keeping.rename_filter(project, "<b>Best</b>", name)
    keeping.delete_filter(project, "<b>Best</b>")
    assert [one.name for one in list_filters(project)] == ["Second"]
    assert current_scores(project) is None


def test_each_question_has_its_own_filters(project):
    switch_question(project, add_question(project, "Diagnosis"))
    assert (list_filters(project), current_scores(project)) == ([], None)


@pytest.mark.parametrize("recipe", Recipe)
def test_scores_are_identical_in_another_project_and_streamed(
    project, tmp_path, monkeypatch, recipe
):
    path = tmp_path / "portable.citefilter"
    name = train(project, replace(QUICK, recipe=recipe, gate="2000:2016[dp]")).name
    keeping.export_filter(project, name, path)
    with Project.create(tmp_path / "other.citesieve") as other:
        invented.add(other, ARTICLES[:40:-1])
        summary = keeping.import_filter(other, path)
        assert (summary.imported, summary.warnings, summary.name) == (True, (), name)
        assert scores_of(other) == scores_of(project)[:40:-1]

    monkeypatch.setattr(shelf, "CHUNK", 7)
    applied = apply_filter(path, table_of(ARTICLES, tmp_path / "in.csv"), tmp_path / "out.csv")
    with (tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert [float(row["score"]) for row in rows] == scores_of(project)
    assert [row["pmid"] for row in rows] == [article.pmid for article in ARTICLES]
    assert applied.predicted_includes == sum(row["predicted"] == "include" for row in rows) > 0


def test_records_without_a_trained_field_get_a_warning(saved, tmp_path):
    bare = [replace(article, mesh=()) for article in ARTICLES]
    applied = apply_filter(saved, table_of(bare, tmp_path / "in.csv"), tmp_path / "out.csv")
    with Project.create(tmp_path / "other.citesieve") as other:
        invented.add(other, bare)
        assert list(keeping.import_filter(other, saved).warnings) == applied.warnings
    assert [warning[:43] for warning in applied.warnings] == [
        "100% of these records have no MeSH headings"
    ]


def test_a_failed_apply_replaces_nothing(saved, tmp_path):
    target = table_of(ARTICLES, tmp_path / "out.csv")
    before = target.read_bytes()
    (tmp_path / "empty.ris").write_text("")
    for source in (tmp_path / "empty.ris", target):
        with pytest.raises(CiteSieveError):
            apply_filter(saved, source, target)
    assert target.read_bytes() == before


def test_a_training_article_is_known_again_by_any_of_its_keys(project):
    seen, unseen = ARTICLES[0], ARTICLES[70]
    candidates = [
        identify(unseen, project.record_uuids(1)),
        identify(replace(unseen, pmid=seen.pmid)),
        identify(replace(unseen, title=f"[{seen.title.upper()}].")),
        identify(unseen, project.record_uuids(71)),
    ]
    kept = load_filter(project, "First")
    assert kept.has_seen(candidates).tolist() == [True, True, True, False]


def test_only_a_lost_record_counts_as_unreadable(tmp_path):
    saved = Path(__file__).parents[1] / "learning/saved_filters/version-1-weighted.citefilter"
    (source := tmp_path / "new.csv").write_text("title,year\nSea air,soon\nSalt, baths,2019\n")
    applied = apply_filter(saved, source, tmp_path / "scored.csv")
    assert (applied.records, applied.unreadable) == (1, 1)
    assert [text[:18] for text in applied.warnings if "Not scored" in text] == [
        "Not scored: line 3"
    ]
