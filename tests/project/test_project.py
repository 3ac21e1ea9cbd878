import shutil
import sqlite3
import sys
from contextlib import closing

import pytest
from hypothesis import given
from hypothesis import strategies as st

from citesieve.article import Article, Heading, Qualifier, Verdict
from citesieve.errors import CiteSieveError
from citesieve.project import records
from citesieve.project.project import Project
from citesieve.review import backups
from citesieve.review.screening.decisions import decide
from citesieve.state.queries import search
from citesieve.state.totals import totals
from tests import invented

texts = st.text(max_size=12)
qualifiers = st.lists(st.builds(Qualifier, texts, texts, st.booleans()), max_size=2).map(tuple)
headings = st.lists(st.builds(Heading, texts, texts, st.booleans(), qualifiers), max_size=3)


@given(texts, st.lists(texts, max_size=3), headings, st.none() | st.integers(1500, 2100))
def test_a_record_is_stored_whole(title, authors, mesh, year):
    article = Article(title=title, authors=tuple(authors), mesh=tuple(mesh), year=year)
    assert records.decode(records.encode(article)) == article


def test_an_article_shows_the_best_of_each_record():
    embase = Article(
        title="FOOTBATHS", abstract="All of it. " * 9, doi="10.5555/a", keywords=("a",)
    )
    pubmed = Article(title="Footbaths", abstract="Cut.", mesh=(Heading("Humans"),), keywords=("b",))
    best = records.best_of([embase, pubmed])
    assert (best.title, best.abstract, best.doi) == ("Footbaths", embase.abstract, "10.5555/a")
    assert best.keywords == ("b", "a")


@pytest.fixture
def closed(tmp_path):
    path = tmp_path / "closed.citesieve"
    with Project.create(path) as project:
        invented.decide_truthfully(project, invented.add(project, invented.articles(200)))
    return path


def test_a_closed_project_is_one_file(closed):
    assert list(closed.parent.iterdir()) == [closed]


def test_a_copy_of_the_one_file_between_actions_holds_every_decision(project, tmp_path):
    invented.add(project, invented.articles(10))
    for article in range(1, 11):
        decide(project, [article], Verdict.INCLUDE)
        with Project(shutil.copyfile(project.path, tmp_path / f"{article}.citesieve")) as copy:
            assert totals(copy)["included"] == article


def test_a_failed_action_changes_neither_file_nor_memory(project):
    invented.add(project, invented.articles(5))
    before = totals(project)
    with pytest.raises(CiteSieveError), project.action():
        invented.add(project, invented.articles(5, first=6))
        decide(project, [1, 7], Verdict.INCLUDE)
        assert totals(project)["included"] == 2
        raise CiteSieveError("no")
    with Project(project.path, lock=False) as reread:
        assert totals(project) == totals(reread) == before


def test_a_second_writer_is_refused_until_the_first_has_closed(closed):
    with Project(closed), pytest.raises(CiteSieveError, match="open in another CiteSieve"):
        Project(closed)
    Project(closed).close()


def run_sql(path, statement):
    with closing(sqlite3.connect(path, isolation_level=None)) as connection:
        connection.execute(statement)


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda path: path.write_bytes(path.read_bytes()[:65536]), "damaged or incomplete"),
        (lambda path: path.write_bytes(path.read_bytes()[:-100]), "damaged or incomplete"),
        (lambda path: path.write_bytes(b""), "not a CiteSieve project"),
        (lambda path: path.write_text("TY  - JOUR\n" * 500), "not a CiteSieve project"),
        (lambda path: run_sql(path, "PRAGMA application_id = 7"), "not a CiteSieve project"),
        (lambda path: run_sql(path, "PRAGMA user_version = 99"), "newer CiteSieve"),
    ],
)
def test_an_unusable_file_is_refused_and_left_untouched(closed, spoil, message):
    spoil(closed)
    before = closed.read_bytes()
    with pytest.raises(CiteSieveError, match=message):
        Project(closed)
    assert closed.read_bytes() == before
    assert list(closed.parent.iterdir()) == [closed]


@pytest.mark.skipif(sys.platform == "win32", reason="Windows removes no file that is open")
def test_a_vanished_file_is_noticed_and_can_be_rescued(closed, tmp_path):
    with Project(closed) as project:
        closed.unlink()
        with pytest.raises(CiteSieveError, match="Save a copy"):
            decide(project, [1], Verdict.INCLUDE)
        project.save_copy(tmp_path / "rescued.citesieve")
    with Project(tmp_path / "rescued.citesieve") as rescued:
        assert totals(rescued)["included"] == 40


def test_a_full_disk_is_said_plainly_and_changes_nothing(closed):
    with Project(closed) as project:
        project.db.execute("PRAGMA max_page_count = 1")
        with pytest.raises(CiteSieveError, match="disk is full"):
            invented.add(project, invented.articles(500, first=201))
        assert totals(project)["articles"] == 200


def test_history_cannot_be_rewritten(closed):
    with pytest.raises(sqlite3.IntegrityError, match="append-only"):
        run_sql(closed, "DELETE FROM events")


def test_caches_of_another_version_are_rebuilt(closed):
    run_sql(closed, "UPDATE local SET value = '[0]' WHERE key = 'caches'")
    run_sql(closed, "DROP TABLE cache_facts")
    with Project(closed) as project:
        assert len(search(project, "humans[mh]").articles) == 40


def test_an_existing_file_is_never_replaced_by_a_new_project(closed):
    with pytest.raises(CiteSieveError, match="already exists"):
        Project.create(closed)


def test_odd_characters_in_a_path(tmp_path):
    path = tmp_path / f"Übersicht 综述 #1 100% (a&b){'?' * (sys.platform != 'win32')}.citesieve"
    Project.create(path).close()
    with Project(path) as project:
        assert totals(project)["articles"] == 0


def test_backups_rotate_and_restore_into_a_new_file(closed):
    folder = closed.with_name("closed backups")
    folder.mkdir()
    for name in ["mine", *(f"2020-01-0{day} 10.00.00" for day in range(1, 8))]:
        (folder / f"{name}.citesieve").touch()
    with Project(closed) as project:
        assert backups.is_due(project)
        newest = backups.back_up(project)
        assert not backups.is_due(project)
        decide(project, [1], Verdict.INCLUDE)
        assert [backup.taken.day for backup in backups.backups_of(closed)[1:]] == [7, 6, 5, 4]
        assert (folder / "mine.citesieve").exists()
        with Project(backups.restore(closed, newest)) as restored:
            assert (totals(restored)["included"], totals(project)["included"]) == (40, 41)
