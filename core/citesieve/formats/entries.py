"""What a reader hands over: the records of a file, and what it could not use."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from citesieve.article import Article
from citesieve.errors import CiteSieveError


@dataclass(slots=True)
class Entry:
    """One record. `extras` holds what is no part of the citation, such as decisions, by column."""

    article: Article
    place: str = ""
    extras: Mapping[str, str] = field(default_factory=dict)


class Problem(NamedTuple):
    """Something left out of a file. `lost` when that was a whole record."""

    place: str
    reason: str
    lost: bool = False

    def __str__(self) -> str:
        return f"{self.place}: {self.reason}"


Reading = Iterator[Entry | Problem]


class UnreadableFile(CiteSieveError):
    """A file is refused as a whole."""
