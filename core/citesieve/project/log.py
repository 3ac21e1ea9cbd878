"""The append-only log of everything reviewers did, and which of it still stands."""

import json
import uuid
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from enum import StrEnum
from functools import lru_cache
from typing import Any, NamedTuple


class Kind(StrEnum):
    """What an event is about; docs/project-format.md gives each one's subject and data."""

    REVIEWER = "reviewer"
    QUESTION = "question"
    SETTING = "setting"
    SEARCH = "search"
    LINK = "link"
    UNLINK = "unlink"
    DISTINCT = "distinct"
    DECISION = "decision"
    CONSENSUS = "consensus"
    NOTE = "note"
    RETRIEVAL = "retrieval"
    STUDY = "study"
    DRAW = "draw"
    CUTOFF = "cutoff"
    STOP = "stop"
    HANDOVER = "handover"
    UNDO = "undo"
    REDO = "redo"


def new_uuid() -> str:
    return uuid.uuid4().hex


@lru_cache(maxsize=4096)
def parsed(encoded: str) -> Mapping[str, Any]:
    """Cached, since bulk decisions repeat one text thousands of times."""
    data: Mapping[str, Any] = json.loads(encoded)
    return data


class Event(NamedTuple):
    """A row of the log. `id` orders events within this copy only; `at` decides nothing."""

    id: int
    uuid: str
    batch: str
    action: str
    kind: str
    reviewer: str
    question: str
    subject: str
    encoded: str
    supersedes: str
    at: str

    @property
    def data(self) -> Mapping[str, Any]:
        return parsed(self.encoded)


class Draft(NamedTuple):
    """An event to append. `question` is empty for what concerns the whole project.

    `reviewer` defaults to the reviewer at work.
    """

    kind: Kind
    subject: str
    data: Mapping[str, Any]
    question: str = ""
    supersedes: Sequence[Event] = ()
    reviewer: str = ""


class Log:
    """An event is live unless its batch is undone, and stands unless a live one supersedes it."""

    def __init__(self) -> None:
        self.events: list[Event] = []
        self.changes: list[Event] = []
        """Each event, again whenever it is undone or redone: views catch up from a position."""
        self._revisions: dict[str, int] = defaultdict(int)
        self._by_kind: dict[str, list[Event]] = defaultdict(list)
        self._by_subject: dict[str, list[Event]] = defaultdict(list)
        self._by_batch: dict[str, list[Event]] = defaultdict(list)
        self._superseding_batches: dict[str, list[str]] = defaultdict(list)
        self._undone: set[str] = set()

    def extend(self, events: Iterable[Event]) -> None:
        for event in events:
            kind = event.kind
            self.events.append(event)
            self.changes.append(event)
            self._revisions[kind] += 1
            self._by_kind[kind].append(event)
            self._by_subject[event.subject].append(event)
            self._by_batch[event.batch].append(event)
            if event.supersedes:
                for earlier in event.supersedes.split():
                    self._superseding_batches[earlier].append(event.batch)
            if kind in ("undo", "redo"):
                self._reconsider(event.subject)

    def _reconsider(self, batch: str) -> None:
        if self.standing(Kind.UNDO, batch):
            self._undone.add(batch)
        else:
            self._undone.discard(batch)
        for event in self.batch(batch):
            self.changes.append(event)
            self._revisions[event.kind] += 1

    def revision(self, *kinds: Kind) -> int:
        """A number that grows whenever an event of these kinds is added, undone or redone."""
        return sum(self._revisions[kind] for kind in kinds)

    def batch(self, batch: str) -> Sequence[Event]:
        return self._by_batch.get(batch, ())

    def undoable_batches(self) -> Iterator[Sequence[Event]]:
        """Newest first, undone ones too."""
        return (batch for batch in reversed(self._by_batch.values()) if batch[0].action)

    def about(self, subject: str) -> Sequence[Event]:
        return self._by_subject.get(subject, ())

    def is_live(self, event: Event) -> bool:
        return event.batch not in self._undone

    def stands(self, event: Event) -> bool:
        later = self._superseding_batches.get(event.uuid)
        return event.batch not in self._undone and (later is None or self._undone.issuperset(later))

    def all(self, kind: Kind, subject: str | None = None) -> Sequence[Event]:
        """Oldest first, undone and superseded ones too.

        A replacement supersedes all of these in its slot, so that no undo can revive one
        beside it.
        """
        if subject is None:
            return self._by_kind[kind]
        return [event for event in self.about(subject) if event.kind == kind]

    def standing(
        self, kind: Kind, subject: str | None = None, question: str | None = None
    ) -> list[Event]:
        return [
            event
            for event in self.all(kind, subject)
            if question in (None, event.question) and self.stands(event)
        ]

    def current(self, kind: Kind, subject: str, question: str = "") -> Event | None:
        """The one that counts. Between edits made in two copies, every copy picks the same."""
        rivals = self.standing(kind, subject, question)
        return max(rivals, key=lambda event: event.uuid, default=None)

    def replacement(
        self, kind: Kind, subject: str, data: Mapping[str, Any], question: str = ""
    ) -> Draft:
        earlier = [event for event in self.all(kind, subject) if event.question == question]
        return Draft(kind, subject, data, question, earlier)
