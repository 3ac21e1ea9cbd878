"""Which searches and records there are, and how the records group into articles."""

import json
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, field
from enum import StrEnum
from typing import Any, Self

from citesieve.project.log import Kind, Log


class SearchKind(StrEnum):
    """The arm of the PRISMA diagram that a search belongs to."""

    DATABASE = "database"
    OTHER_SOURCE = "other_source"
    PREVIOUS_REVIEW = "previous_review"
    COMPLETION = "completion"
    """Fills gaps in known articles. PRISMA does not count it."""


@dataclass(frozen=True)
class SearchDetails:
    """`date` is "YYYY-MM-DD"; `update_of` is the uuid of the search that this one ran again."""

    database: str = ""
    query: str = ""
    limits: str = ""
    file_name: str = ""
    date: str = ""
    kind: SearchKind = SearchKind.DATABASE
    update_of: str = ""
    withdrawn: bool = False
    counts: dict[str, int] = field(default_factory=dict)

    def to_json(self) -> str:
        return json.dumps(asdict(self))

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> Self:
        return cls(**{**data, "kind": SearchKind(data["kind"])})


@dataclass(frozen=True)
class Search:
    id: int
    uuid: str
    details: SearchDetails
    records: int

    @property
    def is_counted(self) -> bool:
        return not self.details.withdrawn and self.details.kind != SearchKind.COMPLETION

    @property
    def name(self) -> str:
        details = self.details
        source = details.file_name or details.query[:40]
        named = " · ".join(filter(None, (details.database, source, details.date)))
        return named or f"Search {self.id}"


class RecordList:
    """Every stored record's identity. Ids count from 1 in import order."""

    def __init__(self) -> None:
        self.uuid_of: dict[int, str] = {}
        self.id_of: dict[str, int] = {}
        self.search_of: dict[int, int] = {}

    def __len__(self) -> int:
        return len(self.uuid_of)

    def extend(self, rows: Iterable[tuple[int, str, int]]) -> None:
        for record, uuid, search in rows:
            self.uuid_of[record] = uuid
            self.id_of[uuid] = record
            self.search_of[record] = search


class Catalog:
    """A snapshot. An article's id is its lowest record id.

    Withdrawn records stay in their groups, so a decision that points at one still holds for the
    article that another search also found.
    """

    def __init__(
        self, stored_searches: Iterable[tuple[int, str, str]], records: RecordList, log: Log
    ) -> None:
        sizes = Counter(records.search_of.values())
        self.searches: dict[int, Search] = {}
        for search, uuid, delivered in stored_searches:
            edit = log.current(Kind.SEARCH, uuid)
            details = SearchDetails.from_data(dict(edit.data) if edit else json.loads(delivered))
            self.searches[search] = Search(search, uuid, details, sizes[search])
        self._search_of = records.search_of
        self.merged: dict[int, list[int]] = _groups(records, log)
        """The records of each article that has more than one."""
        self.article_of: dict[int, int] = {record: record for record in records.uuid_of}
        for article, members in self.merged.items():
            self.article_of.update(dict.fromkeys(members, article))
        counted = {search.id for search in self.searches.values() if search.is_counted}
        self.counted_records: list[int] = [
            record for record, search in records.search_of.items() if search in counted
        ]
        """What the searches identified, before de-duplication."""
        self.article_set = frozenset(map(self.article_of.__getitem__, self.counted_records))
        self.articles: list[int] = sorted(self.article_set)
        """In import order, without those that only withdrawn searches found."""

    @property
    def pool(self) -> tuple[int, int]:
        """The number of articles and the newest one's id; either grows when one is added."""
        return len(self.articles), self.articles[-1] if self.articles else 0

    def members(self, article: int) -> Sequence[int]:
        return self.merged.get(article) or (article,)

    def search_of(self, record: int) -> Search:
        return self.searches[self._search_of[record]]

    def shown_members(self, article: int) -> Sequence[int]:
        """The records that an article's text comes from."""
        members = self.members(article)
        if len(members) == 1:
            return members
        return [r for r in members if not self.search_of(r).details.withdrawn] or members

    def found_by(self, search: int) -> frozenset[int]:
        return self.article_set.intersection(
            self.article_of[record] for record, own in self._search_of.items() if own == search
        )


def _groups(records: RecordList, log: Log) -> dict[int, list[int]]:
    group_of: dict[int, list[int]] = {}
    for link in log.standing(Kind.LINK):
        ends = records.id_of.get(link.subject), records.id_of.get(link.data["other"])
        if ends[0] is None or ends[1] is None:
            continue
        first, second = (group_of.setdefault(end, [end]) for end in (ends[0], ends[1]))
        if first is not second:
            smaller, larger = sorted((first, second), key=len)
            larger.extend(smaller)
            group_of.update(dict.fromkeys(smaller, larger))
    distinct = {id(group): group for group in group_of.values() if len(group) > 1}
    return {min(group): sorted(group) for group in distinct.values()}
