"""What the live ranker knows of each article. Nothing here looks at a decision."""

from collections.abc import Sequence
from dataclasses import astuple, dataclass
from itertools import chain

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse
from scipy.stats import rankdata

from citesieve.article import Article
from citesieve.learning.arrays import Floats, Sparse
from citesieve.learning.terms import sparse_rows
from citesieve.ranking.terms import (
    SLOTS,
    TITLE_SALT,
    Slots,
    author_slots,
    heading_slots,
    pair_slots,
    readable_terms,
    stem_slots,
)
from citesieve.ranking.vectors import bundled_vectors
from citesieve.ranking.wording import Wording
from citesieve.text.keyword_search import words_of
from citesieve.text.stopwords import stopwords

_CHUNK = 4000
_TITLE_REPEATS = 2
_TEXT_IDF_POWER = 0.6
_PAST = frozenset({"was", "were"})
_PRESENT = frozenset({"is", "are", "has", "may", "can"})


@dataclass(frozen=True)
class Shares:
    """How much each view counts in the likeness of two articles, beside the text's 1."""

    title: float = 0.15
    headings: float = 0.1
    authors: float = 0.2
    meaning: float = 0.1
    year: float = 0.03
    style: float = 0.025

    def scale(self, share: float) -> float:
        return float(np.sqrt(share / (1 + sum(astuple(self)))))


class Features:
    """One row an article. Weights run over the columns of `terms` and then those of `traits`.

    A term of a single article says nothing about the others, so it has no column. `private` keeps
    the squared length of those terms, which is all that a linear model needs of them.
    """

    def __init__(self, articles: Sequence[Article], shares: Shares) -> None:
        self._articles, self._shares = articles, shares
        self.wording = Wording(articles)
        self._stems = stem_slots(self.wording.spellings)
        self._vectors = bundled_vectors()
        self._pieces = self._vectors.pieces_of(self.wording.spellings)
        starts = range(0, max(len(articles), 1), _CHUNK)
        chunks = [(start, min(start + _CHUNK, len(articles))) for start in starts]
        self.terms, self.private = self._weigh([self._count(*chunk) for chunk in chunks])

        meaning = np.vstack(
            [self._word_weights(*c) @ self._pieces @ self._vectors.table for c in chunks]
        )
        lengths = _lengths(meaning)
        meaning /= lengths[:, None]
        # What all articles of one search have in common tells none of them apart.
        meaning -= meaning.sum(axis=0) / max(len(meaning), 1)
        factors = shares.scale(shares.meaning) / _lengths(meaning)
        meaning *= factors[:, None]
        self._meaning_factors = factors / lengths
        angles = quantiles([article.year or np.nan for article in articles]) * np.pi / 2
        year = np.column_stack([np.cos(angles), np.sin(angles)]) * shares.scale(shares.year)
        style = (self._style() - 0.5) * shares.scale(shares.style)
        self.traits = np.hstack([meaning, year, style], dtype=np.float32)
        self.width = self.terms.shape[1] + self.traits.shape[1]

    def of_rows(self, rows: ArrayLike) -> Sparse:
        dense = self.traits[np.asarray(rows)]
        # Spelled out, since SciPy's search for the zeros would take longer than all the rest.
        columns = np.tile(np.arange(dense.shape[1], dtype=np.int32), len(dense))
        bounds = np.arange(0, dense.size + 1, dense.shape[1], dtype=np.int32)
        traits = sparse.csr_array((dense.ravel(), columns, bounds), shape=dense.shape)
        return sparse.hstack([self.terms[rows], traits], format="csr")

    def surprise(self, chosen: Sparse) -> Floats:
        """For each term, how far its count in the `chosen` rows is from what chance would give."""
        terms = self.terms.shape[1]
        counted = np.bincount(chosen.indices, minlength=self.width)[:terms]
        expected = self._holders * (chosen.shape[0] / len(self._articles))
        return np.pad(np.abs(np.log((counted + 1) / (expected + 1))), (0, self.width - terms))

    def weighted_sum(self, row_weights: Floats) -> Floats:
        factors = row_weights.astype(np.float32)
        return np.concatenate([factors @ self.terms, factors @ self.traits], dtype=np.float64)

    def scores(self, weights: Floats) -> Floats:
        of_terms, of_traits = np.split(weights.astype(np.float32), [self.terms.shape[1]])
        return np.asarray(self.terms @ of_terms + self.traits @ of_traits, dtype=np.float64)

    def likeness_to(self, text: str) -> Floats:
        """Weights that score each article by what it shares with `text`."""
        spellings = [word for word in words_of(text) if word not in stopwords()]
        stems = stem_slots(spellings)
        slots = np.concatenate([stems, pair_slots(stems)])
        columns = self._column_of[slots]
        columns = columns[columns >= 0]
        weights = np.zeros(self.width)
        weights[columns] = self._idf(self._holders[columns])
        meaning = self._vectors.pieces_of(spellings).sum(axis=0) @ self._vectors.table
        weights /= _lengths(weights[None])[0]
        weights[self.terms.shape[1] :][: len(meaning)] = (
            meaning / _lengths(meaning[None])[0] * self._shares.scale(self._shares.meaning)
        )
        return weights

    def contributions(self, row: int, weights: Floats) -> dict[str, float]:
        """What each readable term adds to the row's score, under its first spelling there."""
        own = self.terms[[row]]
        added = dict(zip(own.indices.tolist(), own.data * weights[own.indices], strict=True))
        passages = self.wording.passage(2 * row), self.wording.passage(2 * row + 1)
        named: dict[str, float] = {}
        name_of: dict[int, str] = {}
        for name, slot in readable_terms(self._articles[row], passages):
            name = name_of.setdefault(slot, name)
            columns = self._column_of[[slot, slot ^ TITLE_SALT]].tolist()
            named[name] = named.get(name, 0) + sum(added.pop(column, 0) for column in columns)

        of_traits, size = weights[self.terms.shape[1] :], self._vectors.table.shape[1]
        used = self._word_weights(row, row + 1)
        meanings = self._pieces[used.indices] @ self._vectors.table @ of_traits[:size]
        shares = used.data * meanings * self._meaning_factors[row]
        for slot, share in zip(self._stems[used.indices].tolist(), shares, strict=True):
            if slot in name_of:
                named[name_of[slot]] += share
        return {name: float(share) for name, share in named.items()}

    def _count(self, start: int, stop: int) -> list[Sparse]:
        """Text, title, headings and authors of these rows, by slot."""
        tokens, passages = self._tokens(start, stop)
        stems, inside = self._stems[tokens], passages[:-1] == passages[1:]
        slots = np.concatenate([stems, pair_slots(stems)[inside]])
        places = np.concatenate([passages, passages[1:][inside]])
        counts = _tally(places, slots, (2 * (stop - start), SLOTS))
        title = counts[::2]
        text = _TITLE_REPEATS * title + counts[1::2]
        title.indices ^= TITLE_SALT
        title.has_sorted_indices = False
        title.sort_indices()
        articles = self._articles[start:stop]
        headings = _present([set(heading_slots(article)) for article in articles])
        return [text, title, headings, _present(list(map(author_slots, articles)))]

    def _weigh(self, chunks: list[list[Sparse]]) -> tuple[Sparse, Floats]:
        """Empties `chunks` as it goes, so that the counts and the weights are never both held."""
        frequency = np.zeros(SLOTS, dtype=np.int32)
        for view in chain(*chunks):
            np.add.at(frequency, view.indices, np.int32(1))
        shared = np.flatnonzero(frequency > 1)
        self._column_of = np.full(SLOTS, -1, dtype=np.int32)
        self._column_of[shared] = np.arange(len(shared))
        self._holders, shares = frequency[shared], self._shares
        powers = (_TEXT_IDF_POWER, 1, 1, 1)
        scales = [shares.scale(s) for s in (1, shares.title, shares.headings, shares.authors)]
        weighed, private = [], []
        while chunks:
            views = chunks.pop(0)
            for view, power, scale in zip(views, powers, scales, strict=True):
                view.data = (1 + np.log(view.data)) * self._idf(frequency[view.indices]) ** power
                view.data *= scale / np.sqrt(_squared_lengths(view)).repeat(np.diff(view.indptr))
            whole: Sparse = sum(views[1:], views[0])
            kept = sparse_rows(
                whole.data, self._column_of[whole.indices], whole.indptr, len(shared)
            )
            weighed.append(kept)
            private.append(np.maximum(_squared_lengths(whole) - _squared_lengths(kept), 0))
        return sparse.vstack(weighed, format="csr"), np.concatenate(private)

    def _idf(self, holders: NDArray[np.int32]) -> NDArray[np.float32]:
        size = len(self._articles)
        return np.asarray(
            1 + np.log((1 + size) / (1 + np.minimum(holders, size, dtype=np.float32)))
        )

    def _tokens(self, start: int, stop: int) -> tuple[Slots, Slots]:
        """The tokens of these rows, and the passage of each, counted from the first of them."""
        bounds = self.wording.bounds[2 * start : 2 * stop + 1]
        passages = np.repeat(np.arange(len(bounds) - 1, dtype=np.int32), np.diff(bounds))
        return self.wording.tokens[bounds[0] : bounds[-1]], passages

    def _word_weights(self, start: int, stop: int) -> Sparse:
        tokens, passages = self._tokens(start, stop)
        counts = _tally(passages, tokens, (2 * (stop - start), len(self._stems)))
        weights = _TITLE_REPEATS * counts[::2] + counts[1::2]
        weights.data = 1 + np.log(weights.data)
        return weights

    def _style(self) -> Floats:
        """What tells a study's report from an essay: length, numbers, tense, many authors."""
        wording, articles = self.wording, self._articles
        lengths = np.diff(wording.bounds)
        columns = [lengths[::2], lengths[1::2], lengths[1::2] == 0]
        for counts in (str.isdigit, _PAST.__contains__, _PRESENT.__contains__):
            marked = np.fromiter(map(counts, wording.spellings), bool, len(wording.spellings))
            before = np.searchsorted(np.flatnonzero(marked[wording.tokens]), wording.bounds)
            columns.append(np.diff(before)[1::2] / (lengths[1::2] + 30))
        columns.append(np.array([len(article.authors) for article in articles]))
        # PubMed brackets a translated title.
        columns.append(np.array([article.title.startswith("[") for article in articles]))
        return quantiles(np.column_stack(columns))


def _tally(rows: Slots, columns: Slots, shape: tuple[int, int]) -> Sparse:
    return sparse.coo_array((np.ones(len(rows), np.float32), (rows, columns)), shape).tocsr()


def _present(terms: Sequence[set[int]]) -> Sparse:
    rows = np.repeat(np.arange(len(terms), dtype=np.int32), list(map(len, terms)))
    return _tally(rows, np.fromiter(chain(*terms), np.int32), (len(terms), SLOTS))


def _squared_lengths(rows: Sparse) -> Floats:
    return np.asarray(rows.power(2).sum(axis=1), dtype=np.float64)


def _lengths(vectors: NDArray[np.floating]) -> NDArray[np.floating]:
    """Never 0, so that an empty vector can be divided by its length."""
    return np.asarray(np.maximum(np.linalg.norm(vectors, axis=1), 1e-4))


def quantiles(values: ArrayLike) -> Floats:
    """Each value's place in its column, from 0 to 1. What is unknown lies in the middle."""
    ranks = rankdata(values, axis=0, nan_policy="omit")
    known = np.maximum(np.isfinite(ranks).sum(axis=0), 1)
    return np.asarray(np.nan_to_num((ranks - 0.5) / known, nan=0.5))
