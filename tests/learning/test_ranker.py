from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from citesieve.article import Article, Heading
from citesieve.learning.listings import list_terms
from citesieve.ranking import tables
from citesieve.ranking.ranker import Hints, Ranker
from citesieve.ranking.terms import FIELDS
from citesieve.ranking.wording import Wording
from tests import invented

ARTICLES = invented.articles(100)
RELEVANT = [invented.is_relevant(row + 1) for row in range(100)]


@pytest.fixture(scope="module")
def ranker():
    return Ranker(ARTICLES)


def decided(count):
    return dict(enumerate(RELEVANT[:count]))


def includes_in_top_ten(order):
    return sum(RELEVANT[row] for row in order[:10])


def titled(*titles):
    return [Article(title=title) for title in titles]


def test_decisions_bring_the_includes_forward(ranker):
    assert includes_in_top_ten(ranker.rank(decided(20))) == 10


@pytest.mark.parametrize(
    "labels", [{4: True, 9: True}, dict.fromkeys([0, 1, 2, 3, 5, 6, 7], False)]
)
def test_one_class_is_enough_to_start(ranker, labels):
    assert includes_in_top_ten(ranker.rank(labels)) >= 8


@pytest.mark.parametrize(
    "hints",
    [
        Hints(criteria="Randomized placebo trials of a footbath for cramp"),
        Hints(
            criteria="Exclusion: rats, diesel, survey, tonsil\nInclusion: footbath, cramp, crews"
        ),
        Hints(include_keywords=["footb*", "cramp"], exclude_keywords=invented.OTHER),
        Hints(prior_scores=[1e-9 if relevant else -np.inf for relevant in RELEVANT]),
        Hints(prior_scores=[np.nan if not r else row for row, r in enumerate(RELEVANT)]),
    ],
)
def test_hints_give_the_first_order(ranker, hints):
    assert includes_in_top_ten(ranker.rank({}, hints)) >= 8


def test_hints_fade_where_decisions_contradict_them(ranker):
    wrong = Hints("rats diesel", ["tonsil"], ["footbath"], [-float(r) for r in RELEVANT])
    assert includes_in_top_ten(ranker.rank({}, wrong)) == 0
    assert includes_in_top_ten(ranker.rank(decided(40), wrong)) >= 9


def test_ties_follow_the_seed_and_not_the_file():
    first, again, other = (Ranker(ARTICLES, seed).rank({}).tolist() for seed in (1, 1, 2))
    assert first == again != other
    assert first != sorted(first)


@given(st.dictionaries(st.integers(0, 99), st.booleans()))
def test_the_order_is_the_unlabelled_rows_whatever_came_before(ranker, labels):
    order = ranker.rank(labels).tolist()
    assert sorted(order) == sorted(set(range(100)) - set(labels))
    ranker.rank(decided(10), Hints("rats"))
    assert ranker.rank(dict(reversed(labels.items()))).tolist() == order


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "articles",
    [
        [],
        [Article()],
        [Article()] * 4,
        titled("same", "same", "same"),
        titled("脳卒中", "—", "1", "β"),
    ],
)
def test_articles_with_little_to_go_on_still_get_an_order(articles):
    ranker = Ranker(articles)
    for count in range(len(articles) + 1):
        order = ranker.rank({row: row == 0 for row in range(count)}, Hints("?", ["*", ""], ["a b"]))
        assert sorted(order) == list(range(count, len(articles)))
        assert all(np.isfinite(share) for row in order for _, share in ranker.explain(row))


def test_related_words_count_where_no_word_is_shared():
    articles = titled("neonates", "tractors", "volcanoes", "newborn babies", "banking", "violins")
    assert Ranker(articles).rank({0: True, 1: False})[0] == 3


@pytest.mark.parametrize(
    "mark", [{"mesh": (Heading("Mice"),)}, {"authors": ("Tarn, Ida",)}, {"year": 2020}]
)
def test_fields_beyond_the_text_break_a_tie(mark):
    articles = [
        Article(title="A trial", year=1990, authors=(f"Reed{'s' * n} A",)) for n in range(20)
    ]
    for row in (0, 13):
        articles[row] = replace(articles[row], **mark)
    assert Ranker(articles).rank({0: True, 1: False})[0] == 13


def test_an_author_is_the_same_in_any_spelling():
    spellings = ("van Dülm, Jo A.", "van Dulm JA", "VAN DULM J.")
    term_of = FIELDS["authors"].term_of
    assert len(set(map(term_of, spellings))) == 1
    assert len(set(map(term_of, ("Jo Tarn", "Tarn J", "Tarn K")))) == 2


def test_the_explanation_comes_from_the_last_ranking(ranker):
    row = ranker.rank(decided(60))[0]
    terms = dict(ranker.explain(row))
    assert terms["Humans (MeSH)"] > 0
    assert terms.keys() & set(invented.RELEVANT)
    assert all(terms.get(word, 1) > 0 for word in invented.RELEVANT)
    assert not any("quill" in term.lower() or term == "of" for term in terms)
    ranker.rank({r: not label for r, label in decided(60).items()}, Hints("", [], ["stud*"]))
    terms = dict(ranker.explain(row))
    assert terms["Humans (MeSH)"] < 0
    ranker.rank({}, Hints("", [], ["stud*"]))
    assert ranker.explain(row) == [("stud* (keyword)", -1)]


@pytest.mark.parametrize(
    ("keyword", "rows"),
    [
        ("double-blind", [0]),
        ("RANDOMI*ED", [0, 1]),
        ("*blind tri*", [0]),
        ("random", []),
        ("trial placebo", []),
        ("placebo not", []),
        ("5%", [1]),
        ("(", []),
    ],
)
def test_keywords_match_whole_words_within_one_passage(keyword, rows):
    articles = [
        Article(title="A randomised double blind trial", abstract="Placebo"),
        Article(title="Not blind", abstract="Double doses, randomized in 5 %"),
    ]
    assert Wording(list_terms(articles, FIELDS)["words"]).rows_with(keyword).tolist() == rows


def test_reading_in_chunks_changes_nothing(ranker, monkeypatch):
    monkeypatch.setattr(tables, "_CHUNK", 7)
    assert Ranker(ARTICLES).rank(decided(30)).tolist() == ranker.rank(decided(30)).tolist()
