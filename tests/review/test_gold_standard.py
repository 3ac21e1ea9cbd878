import pytest

from citesieve.article import Article, Verdict
from citesieve.errors import CiteSieveError
from citesieve.review.screening.decisions import decide
from citesieve.review.screening.undo import undo
from citesieve.review.sources.gold_standard import check_list, label_from_list
from citesieve.state.seat import training_labels
from tests import invented

LIST = "99000001\n99000001\n10.5555/A\n12345\n"


@pytest.fixture(autouse=True)
def filled(project):
    invented.add(project, [*invented.articles(3), Article(title="Sea air", doi="10.5555/a")])


def test_checking_reports_what_the_search_missed_and_changes_nothing(project):
    check = check_list(project, LIST)
    assert str(check) == "The project has 2 of the 3 listed articles (67%)."
    assert list(map(str, check.missing)) == ["line 4: PMID 12345 is not in the project"]
    assert training_labels(project) == {}


def test_the_rest_is_excluded_only_on_request(project):
    label_from_list(project, LIST)
    assert training_labels(project) == {1: True, 4: True}


def test_excluding_the_rest_keeps_decisions_and_is_one_undo_step(project):
    decide(project, [2], Verdict.INCLUDE)
    label_from_list(project, LIST, exclude_others=True)
    assert training_labels(project) == {1: True, 2: True, 3: False, 4: True}
    undo(project)
    assert training_labels(project) == {2: True}


def test_any_importable_file_is_a_list(project, tmp_path):
    (tmp_path / "key.ris").write_text(f"TY  - JOUR\nTI  - {project.article(3).title}\nER  -\n")
    assert label_from_list(project, tmp_path / "key.ris").found == [3]


@pytest.mark.parametrize("listing", ["12345", "no identifiers"])
def test_a_list_that_finds_nothing_excludes_nothing(project, listing):
    with pytest.raises(CiteSieveError):
        label_from_list(project, listing, exclude_others=True)
    assert training_labels(project) == {}
