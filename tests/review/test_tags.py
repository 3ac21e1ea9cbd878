import pytest

from citesieve.article import Article, Verdict
from citesieve.errors import CiteSieveError
from citesieve.formats.survey import survey_file
from citesieve.project.project import Project
from citesieve.review.output.exporting import export_articles
from citesieve.review.screening.decisions import decide
from citesieve.review.screening.tagging import set_tag
from citesieve.review.screening.undo import undo
from citesieve.review.sources import duplicates
from citesieve.review.sources.importing import FileImport, import_files
from citesieve.review.sources.label_plans import usual_plan
from citesieve.state.tags import tag_names, tagged, tags
from tests import invented
from tests.team import merge


@pytest.fixture(autouse=True)
def articles(project):
    invented.add(project, [*invented.articles(2), Article(title="A second record of the first")])


def test_a_tag_is_one_whatever_its_case_and_is_undone_as_a_step(project):
    set_tag(project, [1], " Key  trial ")
    set_tag(project, [1, 2], "KEY TRIAL")
    assert tags(project) == {1: ["Key trial"], 2: ["Key trial"]}
    set_tag(project, [1, 2, 3], "key trial", False)
    assert tag_names(project) == []
    undo(project)
    assert tagged(project, "key trial") == {1, 2}


@pytest.mark.parametrize("name", [" ", "a; b", "x" * 61])
def test_a_tag_that_an_export_could_not_hold_is_refused(project, name):
    with pytest.raises(CiteSieveError, match="A tag is"):
        set_tag(project, [1], name)


def test_merged_duplicates_share_their_tags(project):
    set_tag(project, [3], "Ask")
    duplicates.merge(project, [1, 3])
    assert tags(project) == {1: ["Ask"]}
    set_tag(project, [1], "Ask", False)
    assert tags(project) == {}


def test_a_colleague_s_tag_is_hidden_until_one_has_decided(project, hand_over):
    set_tag(project, [2], "Mine")
    theirs = hand_over("B")
    assert tags(theirs) == {}
    set_tag(theirs, [1], "Key trial")
    merge(project, theirs)
    assert tag_names(project) == ["Mine"]
    set_tag(project, [1], "Key trial")
    set_tag(project, [1], "Key trial", False)
    decide(project, [1], Verdict.EXCLUDE)
    assert tags(project) == {1: ["Key trial"], 2: ["Mine"]}


@pytest.mark.parametrize("name", ["all.csv", "all.ris"])
def test_tags_survive_export_and_import(project, tmp_path, name):
    decide(project, [1], Verdict.INCLUDE)
    for tag in ("=RCT", "Ask, twice"):
        set_tag(project, [1, 3], tag)
    export_articles(project, path := tmp_path / name, "all")
    with Project.create(tmp_path / "other.citesieve") as other:
        import_files(other, [FileImport(path, labels=usual_plan(survey_file(path)))])
        assert tags(other) == tags(project) == {a: ["=RCT", "Ask, twice"] for a in (1, 3)}
