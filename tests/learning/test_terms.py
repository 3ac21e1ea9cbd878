import numpy as np

from citesieve.article import Article, Heading, Qualifier
from citesieve.learning.terms import WORD_FIELDS, count_terms


def terms_of(corpus, *fields):
    terms = corpus.vocabulary(fields[0]).terms
    return [
        {terms[column]: row[column] for column in np.flatnonzero(row)}
        for row in corpus.counts(fields).toarray()
    ]


def test_words_are_stemmed_by_the_1980_algorithm_without_stop_words_or_numbers():
    corpus = count_terms([Article(title="The dying DAYS", abstract="Of 12 days, in a café's day")])
    assert terms_of(corpus, "title") == [{"dy": 1, "dai": 1}]
    assert terms_of(corpus, *WORD_FIELDS) == [{"dy": 1, "dai": 3, "cafe": 1}]


def test_a_stem_is_shown_in_its_commonest_spelling():
    corpus = count_terms([Article(title="Randomized, randomized or randomization")])
    assert corpus.vocabulary("title").spellings == ["randomized"]


def test_a_heading_is_one_term_whatever_its_case_qualifiers_or_star():
    first = Heading("Follow-Up Studies", major=True, qualifiers=(Qualifier("methods"),))
    corpus = count_terms([Article(mesh=(first,)), Article(mesh=(Heading("follow-up studies"),))])
    assert terms_of(corpus, "mesh") == [{"follow_up_studies": 1}] * 2


def test_substances_and_entities_share_a_field():
    corpus = count_terms([Article(substances=("Aspirin",), entities=("MGI:97490",))])
    assert terms_of(corpus, "entities") == [{"aspirin": 1, "mgi_97490": 1}]


def test_slices_follow_rows_masks_and_each_other():
    articles = [Article(title=word) for word in ("cat", "", "dog", "fox")]
    corpus = count_terms(articles)
    assert corpus[[3, 1, 0]][1:].articles == [articles[1], articles[0]]
    assert terms_of(corpus[corpus.has("title")], "title") == [{"cat": 1}, {"dog": 1}, {"fox": 1}]
    assert len(corpus[[]]) == len(count_terms([])) == 0
