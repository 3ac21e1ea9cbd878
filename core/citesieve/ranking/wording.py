"""Every article's words in reading order, from which pairs are counted and keywords found."""

from array import array
from collections import defaultdict
from collections.abc import Sequence
from itertools import count

import numpy as np

from citesieve.article import Article
from citesieve.learning.arrays import Integers
from citesieve.text.keyword_search import find, words_of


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
        firsts, lasts = find(keyword, self.spellings, self.tokens)
        passages = np.searchsorted(self.bounds, firsts, side="right") - 1
        return np.unique(passages[lasts < self.bounds[passages + 1]] // 2)
