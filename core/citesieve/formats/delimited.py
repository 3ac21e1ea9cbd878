"""Rows of comma-, semicolon- or tab-separated text, as loosely quoted as exports leave them."""

import csv
import re
from collections import deque
from collections.abc import Iterable, Iterator

from citesieve.formats.entries import UnreadableFile
from citesieve.formats.source import MAX_RECORD_SIZE, oversized_record

DELIMITERS = ",\t;|"
Row = tuple[int, list[str]]
"""The line or row number, and the cells."""


class _Lines:
    """Lines that can be handed back when an unclosed quote has swallowed them."""

    def __init__(self, lines: Iterable[str]) -> None:
        self._rest = iter(lines)
        self._again: deque[str] = deque()
        self._size = 0
        self.taken: list[str] = []
        self.number = 1

    def __iter__(self) -> "_Lines":
        return self

    def __next__(self) -> str:
        line = self._again.popleft() if self._again else next(self._rest)
        self.taken.append(line)
        self._size += len(line) + 20
        if self._size > MAX_RECORD_SIZE:
            raise oversized_record(f"line {self.number:,}")
        return line

    def keep(self, count: int) -> None:
        """End the row after `count` of the lines taken."""
        self._again.extendleft(reversed(self.taken[count:]))
        self.number += count
        self.taken = []
        self._size = 0


def delimited_rows(text: Iterable[str], delimiter: str, width: int = 0) -> Iterator[Row]:
    """Rows with the line each starts on.

    A line whose quotes are not CSV's is taken literally if that gives the header's `width`
    (when known), so that a stray quote never joins rows.
    """
    csv.field_size_limit(MAX_RECORD_SIZE)
    lines = _Lines(text)
    reader = csv.reader(lines, delimiter=delimiter, strict=True, skipinitialspace=True)
    while True:
        number = lines.number
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error:
            cells = _split_loosely(lines.taken[0], delimiter)
            if width and len(cells) != width and any(cells[1:]):
                raise UnreadableFile(
                    f"a quotation mark in the row at line {number} is not closed or not doubled, "
                    "so its columns cannot be told apart. Mend it, or export the file again."
                ) from None
            lines.keep(1)
        else:
            if _rows_were_joined(lines.taken, cells, delimiter, width):
                cells = _split_loosely(lines.taken[0], delimiter)
                lines.keep(1)
            else:
                lines.keep(len(lines.taken))
        yield number, cells


def _rows_were_joined(lines: list[str], cells: list[str], delimiter: str, width: int) -> bool:
    """Whether two stray quotes paired up: each of the lines is a whole row by itself."""
    if width < 3 or ((len(lines) == 1 or delimiter == ",") and len(cells) == width):
        return False
    return len(lines) > 1 and all(len(_split_loosely(line, delimiter)) == width for line in lines)


def _split_loosely(line: str, delimiter: str) -> list[str]:
    mark = re.escape(delimiter)
    quoted = rf'"((?:[^"]|""|"(?!{mark}|$)(?<!{mark}")){{0,100000}}+)" *'
    cells = re.findall(rf"(?:{quoted}|([^{mark}]*)){mark}", line.rstrip("\n") + delimiter)
    return [inner.replace('""', '"') or bare for inner, bare in cells]
