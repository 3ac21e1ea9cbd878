"""Finding a reviewer's keywords, for the ranker and for highlighting alike.

A keyword is a run of whole words, compared without case, accents or punctuation. `*` stands for
any letters.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from citesieve.text.folding import fold_beyond_ascii, words
from citesieve.text.wildcards import expression, words_with_wildcards

_FOLDED_WORD = re.compile(r"[A-Za-z0-9\x80-\U0010ffff]+")

Numbers = NDArray[np.integer]


class Highlight(NamedTuple):
    start: int
    end: int
    for_including: bool


def words_of(text: str) -> list[str]:
    return words(_spelled_out(text))


def find(keyword: str, spellings: Sequence[str], tokens: Numbers) -> tuple[Numbers, Numbers]:
    """The first and last places of each match in `tokens`, which index `spellings`."""
    tests = _word_tests(keyword)
    firsts: Numbers = np.zeros(0, dtype=np.int64)
    for offset, test in enumerate(tests):
        fits = np.fromiter(map(bool, map(test, spellings)), bool, len(spellings))
        if offset == 0:
            firsts = np.flatnonzero(fits[tokens])
        else:
            firsts = firsts[firsts + offset < len(tokens)]
            firsts = firsts[fits[tokens[firsts + offset]]]
        if not len(firsts):
            break
    return firsts, firsts + len(tests) - 1


def highlights(text: str, include: Sequence[str], exclude: Sequence[str]) -> Iterator[Highlight]:
    """In reading order. Of two that overlap the first wins, then the longer, then the exclude."""
    if not include and not exclude:
        return
    spellings = words_of(text)
    tokens = np.arange(len(spellings))
    matches = [
        (first, last, for_including)
        for for_including, keywords in ((True, include), (False, exclude))
        for keyword in keywords
        for first, last in zip(*find(keyword, spellings, tokens), strict=True)
    ]
    matches.sort(key=lambda match: (match[0], -match[1], match[2]))
    spans = _word_spans(text) if matches else []
    done = 0
    for first, last, for_including in matches:
        start, end = spans[first][0], spans[last][1]
        if start >= done:
            yield Highlight(start, end, for_including)
            done = end


def _spelled_out(text: str) -> str:
    return text.replace("%", " percent ")


@lru_cache(maxsize=1024)
def _word_tests(keyword: str) -> tuple[Callable[[str], object], ...]:
    return tuple(
        re.compile(expression(word, "$")).match if "*" in word else word.__eq__
        for word in words_with_wildcards(_spelled_out(keyword))
    )


def _word_spans(text: str) -> list[tuple[int, int]]:
    """Where each of `words_of(text)` stands in the text as it is written."""
    pieces = [fold_beyond_ascii(_spelled_out(character)) for character in text]
    origins = [place for place, piece in enumerate(pieces) for _ in piece] + [len(text)]
    return [
        # Up to whatever follows, so that a combining accent stays with its letter.
        (origins[word.start()], max(origins[word.end() - 1] + 1, origins[word.end()]))
        for word in _FOLDED_WORD.finditer("".join(pieces))
    ]
