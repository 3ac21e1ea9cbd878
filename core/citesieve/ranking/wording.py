"""Finding keywords in every article's words."""

import numpy as np

from citesieve.learning.arrays import Integers
from citesieve.learning.listings import Listing
from citesieve.text.keyword_search import find


class Wording:
    """Passage 2r is the title of row r, and 2r + 1 its abstract."""

    def __init__(self, words: Listing) -> None:
        self._words = words
        self._found: dict[str, Integers] = {}

    def rows_with(self, keyword: str) -> Integers:
        """The rows whose title or abstract holds the word or phrase; * is any letters."""
        if keyword not in self._found:
            self._found[keyword] = self._search(keyword)
        return self._found[keyword]

    def _search(self, keyword: str) -> Integers:
        firsts, lasts = find(keyword, self._words.spellings, self._words.tokens)
        passages = np.searchsorted(self._words.bounds, firsts, side="right") - 1
        return np.unique(passages[lasts < self._words.bounds[passages + 1]] // 2)
