import pytest

from citesieve.article import Article, Heading
from citesieve.errors import CiteSieveError
from citesieve.review.assessing import queries
from citesieve.review.screening.undo import undo
from citesieve.review.sources.importing import add_search
from citesieve.state.queries import named_query, saved_queries, score_query, search
from tests import invented


def test_operators_apply_to_articles_rather_than_records(project):
    records = [
        Article(title="Footbaths", pmid="99000001"),
        Article(abstract="Cramp", mesh=(Heading("Rats"),), pmid="99000001"),
        Article(title="Footbaths again", pmid="99000002"),
    ]
    add_search(project, records, database="PubMed")
    assert search(project, "footbaths[ti] AND cramp[tiab]").articles == {1}
    assert search(project, "footbaths[ti] NOT rats[mh]").articles == {3}
    assert search(project, " ").articles == {1, 3}


def test_a_withdrawn_search_is_not_searched(project):
    invented.add(project, invented.articles(2), withdrawn=True)
    invented.add(project, invented.articles(1, first=3))
    assert search(project, "study[ti]").articles == {3}


def test_a_query_is_scored_on_the_decided_articles(project):
    invented.add(project, invented.articles(20))
    invented.decide_truthfully(project, range(1, 16))
    score = score_query(project, "2004:2010[dp] OR 2019[dp]")
    assert (len(score.matches.articles), score.counts, score.missed) == (8, (2, 5, 1, 7), [15])


def test_saved_queries_can_be_renamed_deleted_and_brought_back(project):
    queries.save_query(project, " My  rats ", "rats[mh]")
    queries.save_query(project, "Rodents", "rodentia[mh]", replacing="My rats")
    assert saved_queries(project) == {"Rodents": "rodentia[mh]"}
    queries.delete_query(project, "Rodents")
    assert saved_queries(project) == {}
    undo(project)
    assert named_query(project, "Rodents") == "rodentia[mh]"


@pytest.mark.parametrize(("name", "text"), [("", "a"), ("therapy-broad", "a"), ("Mine", "a AND")])
def test_a_bad_name_or_query_is_not_saved(project, name, text):
    with pytest.raises(CiteSieveError):
        queries.save_query(project, name, text)
    assert saved_queries(project) == {}
