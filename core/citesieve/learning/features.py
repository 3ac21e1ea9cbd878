"""Which terms a filter uses and what each weighs, learned from the training articles alone."""

from dataclasses import dataclass
from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np
import scipy
from numpy.typing import NDArray

from citesieve.learning.arrays import Flags, Floats, Integers, Sparse
from citesieve.learning.recipes import Weighting
from citesieve.learning.settings import Settings
from citesieve.learning.terms import WORD_FIELDS, Corpus, Vocabulary, sparse_rows

# With tf-idf each block has a fixed length, so a long abstract cannot drown out the headings.
_WORDS_LENGTH = 1.0
_LENGTHS: dict[tuple[str, ...], float] = {
    ("title",): 0.5,
    ("mesh",): 0.55,
    ("entities",): 0.3,
    ("keywords",): 0.3,
    ("publication_types",): 0.2,
    ("journal",): 0.2,
}


@dataclass(frozen=True, eq=False)
class Block:
    """The kept terms of one field, or of title and abstract together."""

    fields: tuple[str, ...]
    terms: list[str]
    spellings: list[str]
    weights: Floats
    length: float

    @cached_property
    def _own_columns(self) -> WeakKeyDictionary[Vocabulary, NDArray[np.int32]]:
        """For each column of a corpus, this block's, or -1."""
        return WeakKeyDictionary()

    def place_in(self, vocabulary: Vocabulary, found: Integers) -> None:
        """`found` is the column that each of the terms has there, or -1."""
        self._own_columns[vocabulary] = np.full(len(vocabulary.terms), -1, dtype=np.int32)
        self._own_columns[vocabulary][found[found >= 0]] = np.flatnonzero(found >= 0)

    def counts(self, corpus: Corpus) -> Sparse:
        counts, vocabulary = corpus.counts(self.fields), corpus.vocabulary(self.fields[0])
        if vocabulary not in self._own_columns:
            self.place_in(vocabulary, vocabulary.columns(self.terms))
        own_column = self._own_columns[vocabulary]
        values = counts.data.astype(np.float64)
        return sparse_rows(values, own_column[counts.indices], counts.indptr, len(self.terms))


@dataclass(frozen=True, eq=False)
class Features:
    weighting: Weighting
    blocks: tuple[Block, ...]

    @property
    def width(self) -> int:
        return sum(len(block.terms) for block in self.blocks)

    def vectors(self, corpus: Corpus) -> Sparse:
        """One row an article, which depends on no other article of the corpus."""
        parts = [self._weighted(block, corpus) for block in self.blocks]
        vectors = scipy.sparse.hstack(parts, format="csr")
        if self.weighting is not Weighting.BINARY:
            _scale_rows(vectors, 1.0)
        return vectors

    def _weighted(self, block: Block, corpus: Corpus) -> Sparse:
        part = block.counts(corpus)
        match self.weighting:
            case Weighting.BINARY:
                part.data[:] = 1
            case Weighting.REDUNDANCY:
                part.data = np.log1p(part.data) * block.weights[part.indices]
            case Weighting.TF_IDF:
                part.data = (1 + np.log(part.data)) * block.weights[part.indices]
                _scale_rows(part, block.length)
        return part


def _scale_rows(vectors: Sparse, length: float) -> None:
    lengths = row_lengths(vectors)
    vectors.data *= np.repeat(length / np.where(lengths > 0, lengths, 1), np.diff(vectors.indptr))


def row_lengths(vectors: Sparse) -> Floats:
    lengths: Floats = np.sqrt(vectors.power(2) @ np.ones(vectors.shape[1]))
    return lengths


def learn_features(corpus: Corpus, labels: Flags, settings: Settings) -> Features:
    words = tuple(name for name in settings.fields_used if name in WORD_FIELDS)
    groups = [words, *((name,) for name in settings.fields_used if name not in WORD_FIELDS)]
    if settings.recipe.definition.repeats_title and words == WORD_FIELDS:
        groups.append(("title",))
    blocks = (_learn_block(corpus, labels, fields, settings) for fields in groups if fields)
    return Features(settings.recipe.definition.weighting, tuple(blocks))


def _learn_block(
    corpus: Corpus, labels: Flags, fields: tuple[str, ...], settings: Settings
) -> Block:
    counts = corpus.counts(fields)
    size, width = counts.shape
    articles_with = np.bincount(counts.indices, minlength=width)
    keep = articles_with >= settings.recipe.definition.fewest_articles
    if settings.alpha_used < 1:
        includes_with = np.bincount(counts[labels].indices, minlength=width)
        statistic = chi_square(includes_with, articles_with, int(labels.sum()), size)
        keep &= statistic > scipy.special.chdtri(1, settings.alpha_used)

    match settings.recipe.definition.weighting:
        case Weighting.BINARY:
            weights = np.ones(width)
        case Weighting.TF_IDF:
            weights = 1 + np.log((1 + size) / (1 + articles_with))
        case Weighting.REDUNDANCY:
            weights = redundancy(counts)

    vocabulary = corpus.vocabulary(fields[0])
    kept = np.flatnonzero(keep).tolist()
    terms = [vocabulary.terms[column] for column in kept]
    spellings = [vocabulary.spellings[column] for column in kept]
    block = Block(fields, terms, spellings, weights[keep], _LENGTHS.get(fields, _WORDS_LENGTH))
    block.place_in(vocabulary, np.flatnonzero(keep))
    return block


def chi_square(
    includes_with: Integers, articles_with: Integers, includes: int, size: int
) -> Floats:
    """Pearson's statistic of each term's 2×2 table, presence by class; 0 for a constant term."""
    present = articles_with.astype(np.float64)
    margins = present * (size - present) * includes * (size - includes)
    excess = includes_with * size - present * includes
    statistic: Floats = size * excess**2 / np.where(margins > 0, margins, np.inf)
    return statistic


def redundancy(counts: Sparse) -> Floats:
    """log N less the entropy of each term over the N articles (Leopold and Kindermann 2002)."""
    size, width = counts.shape
    totals = np.bincount(counts.indices, weights=counts.data, minlength=width)
    shares = counts.data / totals[counts.indices]
    entropy = -np.bincount(counts.indices, weights=shares * np.log(shares), minlength=width)
    weights: Floats = np.log(size) - entropy
    return weights
