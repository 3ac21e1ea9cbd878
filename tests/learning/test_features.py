import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array
from scipy.stats import chi2_contingency

from citesieve.article import Article, Heading
from citesieve.learning.features import chi_square, learn_features, redundancy, row_lengths
from citesieve.learning.kernel import InnerProducts, SampleKernels
from citesieve.learning.recipes import Recipe
from citesieve.learning.settings import Settings
from citesieve.learning.terms import count_terms

CELL = st.integers(1, 300)


@given(CELL, CELL, CELL, CELL)
def test_chi_square_counts_all_four_cells(a, b, c, d):
    expected = chi2_contingency([[a, b], [c, d]], correction=False).statistic
    ours = chi_square(np.array([a]), np.array([a + b]), a + c, a + b + c + d)
    assert ours[0] == pytest.approx(expected, abs=1e-9)


def test_redundancy_matches_the_worked_example():
    counts = csr_array(np.array([[1.0, 2, 1], [1, 0, 1], [1, 0, 0]]))
    assert redundancy(counts) == pytest.approx([0, 1.098612, 0.405465], abs=1e-6)


def learned(texts, labels, **settings):
    corpus = count_terms([Article(abstract=text) for text in texts])
    features = learn_features(corpus, np.array(labels, dtype=bool), Settings(**settings))
    terms = [term for block in features.blocks for term in block.terms]
    return terms, features.vectors(corpus)


def test_rejection_keeps_the_significant_terms_as_binary_features():
    texts = ["trial trial both"] * 6 + ["both rat"] * 5 + ["both odd rat"]
    terms, vectors = learned(texts, [1] * 6 + [0] * 6, recipe=Recipe.REJECTION)
    assert terms == ["rat", "trial"]
    assert vectors.toarray()[[0, -1]].tolist() == [[0, 1], [1, 0]]


def test_polynomial_weighs_log_frequency_by_redundancy_and_drops_terms_in_under_five():
    texts = ["cat cat dog rare"] * 4 + ["cat cat dog"] + ["dog"] * 5 + ["fox"] * 10
    terms, vectors = learned(texts, [1] * 5 + [0] * 15, recipe=Recipe.POLYNOMIAL)
    assert terms == ["cat", "dog", "fox"]
    raw = np.array([np.log(3) * np.log(20 / 5), np.log(2) * np.log(20 / 10), 0])
    assert vectors.toarray()[0] == pytest.approx(raw / np.linalg.norm(raw))


def test_weighted_vectors_have_unit_length_unless_empty():
    _, vectors = learned(["cat dog", "cat cat", "dog", ""], [1, 1, 0, 0])
    assert row_lengths(vectors) == pytest.approx([1, 1, 1, 0])


def test_a_long_abstract_does_not_drown_out_the_headings():
    texts = ["cat", "cat dog fox " * 50] * 2
    corpus = count_terms([Article(abstract=text, mesh=(Heading("Rats"),)) for text in texts])
    features = learn_features(corpus, np.arange(4) < 2, Settings(fields=("abstract", "mesh")))
    assert features.vectors(corpus).toarray()[:, -1] == pytest.approx(0.55 / np.hypot(1, 0.55))


def test_inner_products_equal_the_sparse_product():
    chance = np.random.default_rng(0)
    dense = chance.random((90, 40)) * (chance.random((90, 40)) < np.linspace(0, 0.2, 40))
    products = InnerProducts(csr_array(dense))
    assert np.vstack([part for _, part in products.by_rows()]) == pytest.approx(dense @ dense.T)

    samples = [np.arange(0, 90, 2), np.arange(0, 90, 3)]
    for sample in samples:
        rows, kernel = SampleKernels(csr_array(dense), samples).of(sample)
        assert sorted(rows) == list(sample)
        assert kernel == pytest.approx(dense[rows] @ dense[rows].T)
