"""Texts as the words and word pairs that the ready-made filters know.

Stop words stay, since "we report a" and "will be" tell a design better than any topic does.
"""

import re
from array import array
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from citesieve.learning.arrays import Integers
from citesieve.text.folding import words

_STEM_LETTERS = 6
_DIGITS = re.compile(r"\d+")
_MOST_SPELLINGS_KEPT = 500_000
UNKNOWN = -1


def stem(word: str) -> str:
    return _DIGITS.sub("0", word)[:_STEM_LETTERS]


class Present(NamedTuple):
    """Which text has which column, each once, in order of text."""

    rows: Integers
    columns: Integers


class _Numbers(dict[str, int]):
    """Stems each spelling only once."""

    def __init__(self, stems: Sequence[str]) -> None:
        self._of_stem = {each: number for number, each in enumerate(stems)}

    def __missing__(self, word: str) -> int:
        if len(self) > _MOST_SPELLINGS_KEPT:
            self.clear()
        number = self[word] = self._of_stem.get(stem(word), UNKNOWN)
        return number


class Wording:
    """The columns are the stems, then the pairs. A pair is first × len(stems) + second, sorted."""

    def __init__(self, stems: Sequence[str], pairs: Integers) -> None:
        self.stems, self.pairs = stems, pairs
        self.width = len(stems) + len(pairs)
        self._numbers = _Numbers(stems)

    def numbered(self, texts: Iterable[str]) -> tuple[Integers, Integers]:
        """Each word's text and stem. An unknown word closes each text, so no pair spans two."""
        numbers, lengths = array("i"), []
        for text in texts:
            own = words(text)
            numbers.extend(map(self._numbers.__getitem__, own))
            numbers.append(UNKNOWN)
            lengths.append(len(own) + 1)
        return np.repeat(np.arange(len(lengths)), lengths), np.array(numbers, dtype=np.int64)

    def paired(self, rows: Integers, numbers: Integers) -> tuple[Integers, Integers]:
        are_known = (numbers[:-1] != UNKNOWN) & (numbers[1:] != UNKNOWN)
        return rows[:-1][are_known], (numbers[:-1] * len(self.stems) + numbers[1:])[are_known]

    def present(self, rows: Integers, numbers: Integers) -> Present:
        pair_rows, pairs = self.paired(rows, numbers)
        places = np.searchsorted(self.pairs, pairs).clip(max=len(self.pairs) - 1)
        cells = np.concatenate(
            [
                (rows * self.width + numbers)[numbers != UNKNOWN],
                (pair_rows * self.width + len(self.stems) + places)[self.pairs[places] == pairs],
            ]
        )
        cells.sort()
        return Present(*np.divmod(cells[np.diff(cells, prepend=-1) > 0], self.width))
