import pytest

from citesieve.article import Stage
from citesieve.errors import Cancelled
from citesieve.mesh.vocabulary import heading_for
from citesieve.project.project import Project
from citesieve.review import practice
from citesieve.review.assessing.evaluation import evaluate_filter
from citesieve.review.sources.duplicates import possible_duplicates
from citesieve.state.outcomes import Status
from citesieve.state.protocol import protocol
from citesieve.state.seat import outcomes
from citesieve.text.folding import name_key


@pytest.fixture(scope="module")
def review(tmp_path_factory):
    path = tmp_path_factory.mktemp("practice") / "practice.citesieve"
    practice.create_practice_review(path)
    assert list(path.parent.iterdir()) == [path]
    with Project(path) as project:
        yield project


def test_it_says_that_it_is_invented_and_points_at_nothing_real(review):
    assert "invented" in protocol(review).criteria
    for article in review.read_articles():
        assert not (article.pmid or article.doi or article.url)
        assert "Invented" in article.journal
        assert not set("[]{}|") & set(article.title + article.abstract)
        assert all(heading_for(name_key(heading.name)) for heading in article.mesh)


def test_every_page_has_something_to_show(review):
    view = outcomes(review)
    assert view.count(Status.UNSCREENED) > 300
    assert all(view.count(status) for status in (Status.INCLUDED, Status.MAYBE, Status.EXCLUDED))
    assert outcomes(review, Stage.FULL_TEXT).count(Status.INCLUDED)
    unmerged = len(review.catalog.articles) - practice.FIRST_SEARCH - practice.SECOND_SEARCH
    assert 0 < unmerged == len(possible_duplicates(review)) < practice.FOUND_TWICE


def test_it_is_learnable_but_hard_enough_that_the_curves_bend(review):
    aucs = evaluate_filter(review, "Practice filter", False).performance.fold_aucs
    assert 0.7 < sum(aucs) / len(aucs) < 0.97


def test_a_cancelled_build_leaves_no_file(tmp_path):
    def cancel(step, done=0, total=0):
        if step.startswith("Screening"):
            raise Cancelled

    with pytest.raises(Cancelled):
        practice.create_practice_review(tmp_path / "practice.citesieve", cancel)
    assert not list(tmp_path.iterdir())
