"""Articles as counts of their terms. Nothing here looks at a label or learns a weight."""

from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property, lru_cache
from itertools import chain, count

import numpy as np
import scipy
from numpy.typing import ArrayLike

from citesieve.article import Article
from citesieve.learning.arrays import Flags, Integers, Sparse
from citesieve.progress import Progress, silent
from citesieve.query.evaluate import passes_gate
from citesieve.text.folding import name_key, words
from citesieve.text.stopwords import stopwords

TOKENIZER_VERSION = 1
WORD_FIELDS = ("title", "abstract")
_LONGEST_WORD = 60
# PubMed lists no stop word that is also one of these operators.
_OPERATORS = ("or", "not")
_PHRASES: dict[str, Callable[[Article], Iterable[str]]] = {
    "mesh": lambda article: [heading.name for heading in article.mesh],
    "entities": lambda article: article.substances + article.entities,
    "publication_types": lambda article: article.publication_types,
    "journal": lambda article: [article.journal or article.journal_abbreviation],
    "keywords": lambda article: article.keywords,
}


@dataclass(frozen=True)
class Vocabulary:
    """Sorted terms, each with its commonest spelling."""

    terms: list[str]
    spellings: list[str]

    @cached_property
    def _columns(self) -> dict[str, int]:
        return {term: column for column, term in enumerate(self.terms)}

    def columns(self, terms: Sequence[str]) -> Integers:
        """The column of each term, or -1 where no article has it."""
        return np.array([self._columns.get(term, -1) for term in terms], dtype=np.int64)


@dataclass
class _Counted:
    """What all slices of one corpus share."""

    articles: Sequence[Article]
    vocabularies: dict[str, Vocabulary]
    counts: dict[tuple[str, ...], Sparse]
    gates: dict[str, Flags] = field(default_factory=dict)


class Corpus:
    """Counted articles. Indexing by rows, a mask or a slice gives a view that copies no counts."""

    def __init__(self, counted: _Counted, rows: Integers) -> None:
        self._counted = counted
        self._rows = rows

    def __len__(self) -> int:
        return len(self._rows)

    def __getitem__(self, rows: ArrayLike | slice) -> "Corpus":
        if not isinstance(rows, slice):
            rows = np.asarray(rows)
            rows = rows if rows.dtype == bool else rows.astype(np.int64)
        return Corpus(self._counted, self._rows[rows])

    @property
    def articles(self) -> list[Article]:
        return [self._counted.articles[row] for row in self._rows.tolist()]

    def vocabulary(self, field: str) -> Vocabulary:
        return self._counted.vocabularies[field]

    def counts(self, fields: tuple[str, ...]) -> Sparse:
        """Articles by terms, for one field or for the sum of the word fields."""
        known = self._counted.counts
        if fields not in known:
            known[fields] = sum(known[(name,)] for name in fields)
        return known[fields][self._rows]

    def has(self, field: str) -> Flags:
        """Which articles have any term in the field."""
        filled: Flags = np.diff(self._counted.counts[(field,)].indptr) > 0
        return filled[self._rows]

    def passes(self, gate: str) -> Flags:
        if not gate:
            return np.ones(len(self), dtype=bool)
        gates = self._counted.gates
        if gate not in gates:
            gates[gate] = passes_gate(gate, self._counted.articles)
        return gates[gate][self._rows]


def count_terms(articles: Sequence[Article], progress: Progress = silent) -> Corpus:
    """Title and abstract become stems of one vocabulary; the other fields keep whole phrases."""
    size = len(articles)

    def abstracts() -> Iterable[str]:
        for done, article in enumerate(articles):
            if done % 1000 == 0:
                progress("Reading the words of each article", done, size)
            yield article.abstract or article.other_abstract

    texts = chain((article.title for article in articles), abstracts())
    stems, counts = _count(map(words, texts), stem)
    counted = _Counted(
        articles,
        dict.fromkeys(WORD_FIELDS, stems),
        {("title",): counts[:size], ("abstract",): counts[size:]},
    )
    for name, phrases in _PHRASES.items():
        counted.vocabularies[name], counted.counts[(name,)] = _count(
            map(phrases, articles), name_key
        )
    return Corpus(counted, np.arange(size))


def _count(
    documents: Iterable[Iterable[str]], term_of: Callable[[str], str]
) -> tuple[Vocabulary, Sparse]:
    """Count spellings first, so that each distinct one is turned into its term only once."""
    numbers: defaultdict[str, int] = defaultdict(count().__next__)
    tokens, ends = array("i"), array("i", [0])
    for document in documents:
        tokens.extend(map(numbers.__getitem__, document))
        ends.append(len(tokens))
    spelled = np.frombuffer(tokens, dtype=np.int32)

    spellings = list(numbers)
    their_terms = [term_of(spelling) for spelling in spellings]
    rarest_first = np.argsort(np.bincount(spelled), kind="stable").tolist()
    commonest = {their_terms[number]: spellings[number] for number in rarest_first}
    terms = sorted(commonest.keys() - {""})
    vocabulary = Vocabulary(terms, [commonest[term] for term in terms])

    columns = vocabulary.columns(their_terms).astype(np.int32)[spelled]
    counts = sparse_rows(
        np.ones(len(columns), dtype=np.float32), columns, np.asarray(ends), len(terms)
    )
    counts.sum_duplicates()
    return vocabulary, counts


def sparse_rows(values: ArrayLike, columns: ArrayLike, ends: ArrayLike, width: int) -> Sparse:
    """A matrix from its entries row by row, leaving out those whose column is -1."""
    kept = np.asarray(columns) >= 0
    kept_before = np.zeros(len(kept) + 1, dtype=np.int32)
    np.cumsum(kept, out=kept_before[1:])
    row_ends = kept_before[np.asarray(ends)]
    entries = np.asarray(values)[kept], np.asarray(columns)[kept], row_ends
    return scipy.sparse.csr_array(entries, shape=(len(row_ends) - 1, width))


@lru_cache(maxsize=400_000)
def stem(word: str) -> str:
    """The word's Porter stem, or nothing for a stop word or a bare number."""
    if word in stopwords() or word in _OPERATORS or word.isdigit() or len(word) > _LONGEST_WORD:
        return ""
    return _porter()(word)


@cache
def _porter() -> Callable[[str], str]:
    # Importing nltk takes seconds, and showing a kept filter needs none of it.
    from nltk.stem.porter import PorterStemmer

    stem: Callable[[str], str] = PorterStemmer(PorterStemmer.ORIGINAL_ALGORITHM).stem
    return stem
