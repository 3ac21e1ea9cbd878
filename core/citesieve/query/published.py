"""The published search filters that ship with CiteSieve."""

import tomllib
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from citesieve.errors import CiteSieveError
from citesieve.query.parser import parse
from citesieve.query.syntax import terms


@dataclass(frozen=True)
class PublishedFilter:
    """`category` is that of a Clinical Query ("therapy"), and empty for other filters.

    `sensitivity` and `specificity` are the publisher's figures, where there are any.
    """

    name: str
    title: str
    text: str
    source: str
    purpose: str
    category: str = ""
    sensitivity: float | None = None
    specificity: float | None = None

    @property
    def needs_mesh(self) -> bool:
        return any(term.field in ("mh", "majr", "sh") for term in terms(parse(self.text).root))

    @property
    def needs_publication_types(self) -> bool:
        return any(term.field == "pt" for term in terms(parse(self.text).root))


@cache
def published_filters() -> dict[str, PublishedFilter]:
    table = files("citesieve_resources") / "queries" / "filters.toml"
    entries = tomllib.loads(table.read_text(encoding="utf-8"))
    return {name: PublishedFilter(name, **entry) for name, entry in entries.items()}


def published_filter(name: str) -> PublishedFilter:
    if name not in published_filters():
        raise CiteSieveError(
            f"No published filter is called “{name}”. Choose from {', '.join(published_filters())}."
        )
    return published_filters()[name]


def clinical_queries(category: str = "") -> list[PublishedFilter]:
    """The ten Clinical Queries, or the broad and the narrow one of a category."""
    return [
        published
        for published in published_filters().values()
        if published.category and category in ("", published.category)
    ]
