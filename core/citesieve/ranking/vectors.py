"""Word vectors, so that an include on "neonates" also lifts the articles on "newborns"."""

from collections.abc import Sequence
from functools import cache
from importlib.resources import files

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from citesieve.learning.arrays import Sparse

_LONGEST_WORD = 30


class WordVectors:
    """A word's vector is the sum of those of its pieces; "##" marks a piece inside a word."""

    def __init__(self, pieces: Sequence[str], table: NDArray[np.float32]) -> None:
        self._numbers = {piece: number for number, piece in enumerate(pieces)}
        self.table = table

    def pieces_of(self, spellings: Sequence[str]) -> Sparse:
        """Spellings by pieces."""
        split = [self._split(spelling) for spelling in spellings]
        columns = np.array([piece for pieces in split for piece in pieces], dtype=np.int32)
        bounds = np.cumsum([0, *map(len, split)], dtype=np.int32)
        entries = np.ones(len(columns), dtype=np.float32), columns, bounds
        return csr_array(entries, shape=(len(spellings), len(self.table)))

    def _split(self, word: str) -> list[int]:
        """Longest piece first, as WordPiece does. Numbers and unknown scripts have no vector."""
        if len(word) > _LONGEST_WORD or word.isdigit():
            return []
        pieces: list[int] = []
        start, end = 0, len(word)
        while start < end:
            piece = self._numbers.get("##" + word[start:end] if start else word[:end])
            if piece is None:
                end -= 1
            else:
                pieces.append(piece)
                start, end = end, len(word)
        return pieces if start == len(word) else []


@cache
def bundled_vectors() -> WordVectors:
    resource = files("citesieve_resources") / "ranking" / "word-vectors.npz"
    with resource.open("rb") as stream, np.load(stream) as stored:
        table = stored["steps"] * stored["step_sizes"][:, None]
        return WordVectors(stored["pieces"].tobytes().decode().split(), table)
