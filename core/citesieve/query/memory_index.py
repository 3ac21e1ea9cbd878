"""An index over a list of articles, which are numbered by position."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Sequence

from citesieve.article import Article
from citesieve.query.index import COLUMNS, KEYS, KeyRange
from citesieve.text.folding import split_folded
from citesieve.text.wildcards import expression


class MemoryIndex:
    """Reads each field of the articles when a query first asks for it."""

    def __init__(self, articles: Sequence[Article]) -> None:
        self._articles = articles
        self._texts: dict[str, list[str]] = {}
        self._holders: dict[str, list[int]] = defaultdict(list)
        self._sorted_keys: dict[str, list[str]] = {}

    def __len__(self) -> int:
        return len(self._articles)

    def phrase(self, columns: Sequence[str], words: Sequence[str]) -> set[int]:
        search = re.compile(" " + "".join(expression(word, " ") for word in words)).search
        start = " " + " ".join(words).partition("*")[0]
        return {
            number
            for column in columns
            for number, text in enumerate(self._column(column))
            if start in text and search(text)
        }

    def near(self, columns: Sequence[str], words: Sequence[str], between: int) -> set[int]:
        return {
            number
            for column in columns
            for number, text in enumerate(self._column(column))
            if all(f" {word} " in text for word in words) and _are_near(set(words), text, between)
        }

    def keyed(self, ranges: Iterable[KeyRange]) -> set[int]:
        return {
            number
            for within in ranges
            for key in self.keys(within)
            for number in self._holders[key]
        }

    def keys(self, within: KeyRange, limit: int | None = None) -> list[str]:
        keys = self._keys_of_kind(within.low.partition(":")[0])
        return keys[bisect_left(keys, within.low) : bisect_right(keys, within.high)][:limit]

    def _column(self, column: str) -> list[str]:
        if column not in self._texts:
            texts = map(COLUMNS[column], self._articles)
            self._texts[column] = [f" {' '.join(split_folded(text))} " for text in texts]
        return self._texts[column]

    def _keys_of_kind(self, kind: str) -> list[str]:
        if kind not in self._sorted_keys:
            kinds = next(kinds for kinds in KEYS if kind in kinds)
            for number, keys in enumerate(map(KEYS[kinds], self._articles)):
                for key in keys.split():
                    self._holders[key].append(number)
            self._sorted_keys.update(dict.fromkeys(kinds, sorted(self._holders)))
        return self._sorted_keys[kind]


def _are_near(wanted: set[str], text: str, between: int) -> bool:
    last_seen: dict[str, int] = {}
    for place, word in enumerate(text.split()):
        if word in wanted:
            last_seen[word] = place
            if len(last_seen) == len(wanted) and place - min(last_seen.values()) - 1 <= between:
                return True
    return False
