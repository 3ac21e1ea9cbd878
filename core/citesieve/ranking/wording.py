"""Every article's words in reading order, from which pairs are counted and keywords found."""

import re
from array import array
from collections import defaultdict
from collections.abc import Sequence
from itertools import count

import numpy as np

from citesieve.article import Article
from citesieve.learning.arrays import Flags, Integers
from citesieve.query.wildcards import expression, words_with_wildcards
from citesieve.text.folding import words


def words_of(text: str) -> list[str]:
    return words(text.replace("%", " percent "))


class Wording:
    """`tokens` index `spellings`. Passage 2r is the title of row r, and 2r + 1 its abstract."""

    def __init__(self, articles: Sequence[Article]) -> None:
        numbers: defaultdict[str, int] = defaultdict(count().__next__)
        tokens, bounds = array("i"), array("q", [0])
        for article in articles:
            for passage in (article.title, article.abstract or article.other_abstract):
                tokens.extend(map(numbers.__getitem__, words_of(passage)))
                bounds.append(len(tokens))
        self.spellings = list(numbers)
        self.tokens = np.frombuffer(tokens, dtype=np.int32)
        self.bounds = np.frombuffer(bounds, dtype=np.int64)
        self._found: dict[str, Integers] = {}

    def passage(self, number: int) -> list[str]:
        tokens = self.tokens[self.bounds[number] : self.bounds[number + 1]]
        return [self.spellings[token] for token in tokens.tolist()]

    def rows_with(self, keyword: str) -> Integers:
        """The rows whose title or abstract holds the word or phrase; * is any letters."""
        if keyword not in self._found:
            self._found[keyword] = self._search(keyword)
        return self._found[keyword]

    def _search(self, keyword: str) -> Integers:
        phrase = words_with_wildcards(keyword.replace("%", " percent "))
        if not phrase:
            return np.zeros(0, dtype=np.int64)
        places = np.flatnonzero(self._spelled_like(phrase[0])[self.tokens])
        passages = np.searchsorted(self.bounds, places, side="right") - 1
        for word in phrase[1:]:
            places = places + 1
            fits = places < self.bounds[passages + 1]
            fits[fits] = self._spelled_like(word)[self.tokens[places[fits]]]
            places, passages = places[fits], passages[fits]
        return np.unique(passages // 2)

    def _spelled_like(self, word: str) -> Flags:
        fits = re.compile(expression(word, "$")).match if "*" in word else word.__eq__
        return np.fromiter(map(bool, map(fits, self.spellings)), bool, len(self.spellings))
