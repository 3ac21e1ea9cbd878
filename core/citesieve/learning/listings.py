"""Articles as lists of numbered spellings: the slow part of counting terms, fit to be kept."""

import json
from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import count
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from citesieve.article import Article
from citesieve.learning.arrays import Integers

Arrays = Mapping[str, NDArray[Any]]
ArticlesAt = Callable[[Sequence[int]], Iterable[Article]]
"""The articles of some rows, read only when they are wanted."""


class Field(NamedTuple):
    """How one listing is read. Every article gives the same number of passages."""

    passages: Callable[[Article], Iterable[Iterable[str]]]
    term_of: Callable[[str], str] | None = None
    passages_each: int = 1


@dataclass(frozen=True, eq=False)
class Listing:
    """`tokens` index `spellings`, and `terms` if the field has them. `bounds` cut the passages."""

    spellings: list[str]
    terms: list[str]
    tokens: NDArray[np.int32]
    bounds: Integers

    def passage(self, number: int) -> list[str]:
        tokens = self.tokens[self.bounds[number] : self.bounds[number + 1]]
        return [self.spellings[token] for token in tokens.tolist()]

    def taking(self, passages: Integers) -> "Listing":
        """Only these passages, and only the spellings that they use."""
        lengths = np.diff(self.bounds)[passages]
        bounds = np.append(0, np.cumsum(lengths))
        places = np.arange(bounds[-1]) + np.repeat(self.bounds[passages] - bounds[:-1], lengths)
        tokens = self.tokens[places]
        used = np.flatnonzero(np.bincount(tokens, minlength=len(self.spellings)))
        return Listing(self.spellings, self.terms, tokens, bounds).renumbered(used.tolist())

    def renumbered(self, order: list[int]) -> "Listing":
        number_of = np.zeros(len(self.spellings), dtype=np.int32)
        number_of[order] = np.arange(len(order))
        spellings = [self.spellings[number] for number in order]
        terms = [self.terms[number] for number in order] if self.terms else []
        return Listing(spellings, terms, number_of[self.tokens], self.bounds)

    def arrays(self, name: str) -> Arrays:
        texts = np.frombuffer(json.dumps([self.spellings, self.terms]).encode(), dtype=np.uint8)
        return {
            f"{name} texts": texts,
            f"{name} tokens": self.tokens,
            f"{name} bounds": self.bounds,
        }

    @classmethod
    def from_arrays(cls, name: str, arrays: Arrays) -> Self:
        spellings, terms = json.loads(arrays[f"{name} texts"].tobytes())
        return cls(spellings, terms, arrays[f"{name} tokens"], arrays[f"{name} bounds"])


Listings = Mapping[str, Listing]
_EMPTY = Listing([], [], np.zeros(0, dtype=np.int32), np.zeros(1, dtype=np.int64))


class _Growing:
    def __init__(self, field: Field, earlier: Listing) -> None:
        self._field, self._earlier = field, earlier
        known = len(earlier.spellings)
        self._numbers = defaultdict(count(known).__next__, zip(earlier.spellings, count()))
        self._tokens, self._ends = array("i"), array("q")

    def add(self, article: Article) -> None:
        for passage in self._field.passages(article):
            self._tokens.extend(map(self._numbers.__getitem__, passage))
            self._ends.append(len(self._tokens))

    def finished(self) -> Listing:
        """Each distinct spelling is turned into its term only once."""
        earlier, spellings, term_of = self._earlier, list(self._numbers), self._field.term_of
        terms = list(map(term_of, spellings[len(earlier.spellings) :])) if term_of else []
        return Listing(
            spellings,
            earlier.terms + terms,
            np.append(earlier.tokens, np.frombuffer(self._tokens, dtype=np.int32)),
            np.append(earlier.bounds, len(earlier.tokens) + np.frombuffer(self._ends, np.int64)),
        )


def list_terms(
    articles: Iterable[Article], fields: Mapping[str, Field], earlier: Listings | None = None
) -> Listings:
    """These articles, after any earlier ones."""
    growing = {
        name: _Growing(fields[name], earlier[name] if earlier else _EMPTY) for name in fields
    }
    for article in articles:
        for each in growing.values():
            each.add(article)
    return {name: each.finished() for name, each in growing.items()}


def rows_of(listings: Listings, fields: Mapping[str, Field], rows: Integers) -> Listings:
    return {
        name: listings[name].taking(
            (rows[:, None] * field.passages_each + np.arange(field.passages_each)).ravel()
        )
        for name, field in fields.items()
    }


def at_rows(articles: Sequence[Article]) -> ArticlesAt:
    return lambda rows: (articles[row] for row in rows)
