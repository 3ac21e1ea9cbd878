"""One open project file."""

import json
import os
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from itertools import islice
from pathlib import Path
from typing import Any, Self, TypeVar, cast

from citesieve.article import Article
from citesieve.errors import CiteSieveError
from citesieve.files import replacing
from citesieve.limits import MAX_RECORDS
from citesieve.progress import Progress, silent
from citesieve.project import bulk, connection, facts, records, text_index
from citesieve.project.artifacts import Artifacts, now
from citesieve.project.catalog import Catalog, RecordList, SearchDetails
from citesieve.project.log import Draft, Event, Kind, Log, new_uuid

T = TypeVar("T")

_CHUNK = 1000
_CACHES = (facts, text_index)
_CACHE_VERSION = [cache.VERSION for cache in _CACHES]


def chunks(items: Iterable[T]) -> Iterator[list[T]]:
    remaining = iter(items)
    while chunk := list(islice(remaining, _CHUNK)):
        yield chunk


class Project:
    """The file, with its log and record list held in memory.

    Open it with `lock=False` only to read, or to work for the process that holds the lock.
    """

    def __init__(self, path: str | os.PathLike[str], *, lock: bool = True) -> None:
        self.path = Path(path).resolve()
        self.before_commit: Callable[[], None] = lambda: None
        self.question_override = ""
        self._batch = self._action = ""
        with ExitStack() as opened, connection.explained(self.path):
            self.db = connection.connect(self.path)
            opened.callback(self.db.close)
            if lock:
                opened.callback(connection.WriterLock(self.path).release)
            self._identity = self.path.stat()
            self.artifacts = Artifacts(self.db, self.action)
            self._reload()
            if self.local("caches") != _CACHE_VERSION:
                self._rebuild_caches()
            self._opened = opened.pop_all()

    @classmethod
    def create(cls, path: str | os.PathLike[str], *, blank: bool = False) -> Self:
        """A new project with one reviewer and one question, or a `blank` one to copy into."""
        target = Path(path)
        if target.exists():
            raise CiteSieveError(f"{target.name} already exists. Choose another name.")
        with replacing(target) as draft, connection.explained(target):
            connection.create_tables(draft)
            with cls(draft, lock=False) as project:
                if not blank:
                    project._found()
        return cls(target)

    def _found(self) -> None:
        with self.action():
            for key in ("uuid", "reviewer", "question"):
                self.set_local(key, new_uuid())
            self.append(
                Draft(Kind.REVIEWER, self.reviewer, {"name": "Reviewer 1"}),
                Draft(Kind.QUESTION, self.question, {"name": "Main question"}),
            )

    def close(self) -> None:
        self._opened.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _reload(self) -> None:
        self.log = Log()
        self.records = RecordList()
        self._memos: dict[Hashable, tuple[object, object]] = {}
        self.sync()

    def sync(self) -> None:
        """Take in what another connection has committed."""
        with connection.explained(self.path), self.db.atomic():
            self._local = dict(self.db.execute("SELECT key, value FROM local"))
            self._searches = self.db.execute("SELECT id, uuid, details FROM searches").fetchall()
            self.records.extend(
                self.db.execute(
                    """SELECT id, uuid, search FROM records INDEXED BY records_listed
                    WHERE id > ? ORDER BY id""",
                    [len(self.records)],
                )
            )
            events = self.db.execute(
                "SELECT * FROM events WHERE id > ? ORDER BY id", [len(self.log.events)]
            )
            self.log.extend(map(Event._make, events))

    def rows_behind(self) -> int:
        """How many records and events `sync` would have to take in."""
        with connection.explained(self.path):
            query = "SELECT (SELECT max(id) FROM records), (SELECT max(id) FROM events)"
            stored = sum(newest or 0 for newest in self.db.execute(query).fetchall()[0])
        return int(stored - len(self.records) - len(self.log.events))

    def adopt(self, twin: "Project") -> None:
        """Take over what another thread has read and derived from the same file."""
        self.log, self.records, self._memos = twin.log, twin.records, twin._memos
        self.sync()

    @contextmanager
    def action(self, undo_label: str = "") -> Iterator[None]:
        """One all-or-nothing batch, which Undo offers if it has a label. Inner ones just join."""
        if self._batch:
            yield
            return
        self._check_in_place()
        with connection.explained(self.path):
            self.db.execute("BEGIN IMMEDIATE")
            self._batch, self._action = new_uuid(), undo_label
            changes = self.db.conn.total_changes
            try:
                self.sync()
                yield
                self.before_commit()
                self.db.commit()
            except BaseException:
                self.db.rollback()
                if self.db.conn.total_changes != changes:
                    self._reload()
                raise
            finally:
                self._batch = ""
        connection.checkpoint(self.db)

    @property
    def is_in_place(self) -> bool:
        return self.path.exists() and os.path.samestat(self._identity, self.path.stat())

    def _check_in_place(self) -> None:
        if not self.is_in_place:
            raise CiteSieveError(
                f"{self.path.name} was moved, replaced or deleted while it was open, so nothing "
                "was changed. Use File > Save a copy to keep your work, then open the copy."
            )

    def memo(self, name: Hashable, version: object, build: Callable[[], T]) -> T:
        """What `build` gave last time under this name, unless `version` has changed since."""
        if name not in self._memos or self._memos[name][0] != version:
            self._memos.pop(name, None)
            self._memos[name] = (version, build())
        return cast(T, self._memos[name][1])

    def local(self, key: str, default: Any = None) -> Any:
        """A value of this copy alone, which merging leaves behind."""
        return json.loads(self._local[key]) if key in self._local else default

    def set_local(self, key: str, value: object) -> None:
        with self.action():
            text = json.dumps(value)
            self.db.execute("INSERT OR REPLACE INTO local VALUES (?, ?)", [key, text])
            self._local[key] = text

    @property
    def uuid(self) -> str:
        """Shared by every copy of the project."""
        return str(self.local("uuid"))

    @property
    def reviewer(self) -> str:
        return str(self.local("reviewer"))

    @property
    def question(self) -> str:
        return self.question_override or str(self.local("question"))

    def append(self, *drafts: Draft) -> None:
        with self.action():
            at, reviewer = now(), self.reviewer
            self.add_events(
                Event(
                    0,
                    new_uuid(),
                    self._batch,
                    self._action,
                    draft.kind.value,
                    draft.reviewer or reviewer,
                    draft.question,
                    draft.subject,
                    json.dumps(draft.data),
                    " ".join(event.uuid for event in draft.supersedes),
                    at,
                )
                for draft in drafts
            )

    def add_events(self, events: Iterable[Event]) -> None:
        """Store events as they are, such as those of another copy."""
        with self.action():
            self.db.conn.executemany(
                f"INSERT INTO events VALUES (NULL{', ?' * 10})", (event[1:] for event in events)
            )
            self.sync()

    def add_search(self, details: SearchDetails, uuid: str = "") -> int:
        with self.action():
            self.db.execute(
                "INSERT INTO searches VALUES (NULL, ?, ?)", [uuid or new_uuid(), details.to_json()]
            )
            self.sync()
        return len(self._searches)

    def add_records(
        self, search: int, articles: Iterable[Article], uuids: Iterable[str] = ()
    ) -> range:
        """Store and index a stream of records, and give their ids."""
        given = iter(uuids)
        with self.action():
            first = following = len(self.records) + 1
            with bulk.inserting(self.db) as insert:
                for chunk in chunks(articles):
                    numbered = list(enumerate(chunk, following))
                    following += len(chunk)
                    if following - 1 > MAX_RECORDS:
                        raise CiteSieveError(f"A project holds at most {MAX_RECORDS:,} records.")
                    stored: list[Sequence[object]] = [
                        (record, next(given, "") or new_uuid(), search, records.encode(article))
                        for record, article in numbered
                    ]
                    insert({"records": stored} | facts.rows(numbered) | text_index.rows(numbered))
            self.sync()
        return range(first, following)

    def _rebuild_caches(self) -> None:
        with self.action():
            for cache in _CACHES:
                cache.drop(self.db)
                cache.create(self.db)
            for chunk in chunks(self.records.uuid_of):
                numbered = list(zip(chunk, self.read_records(chunk), strict=True))
                for cache in _CACHES:
                    bulk.insert(self.db, cache.rows(numbered))
            self.set_local("caches", _CACHE_VERSION)

    @property
    def catalog(self) -> Catalog:
        """The same object until records, links or searches change, so it can version a memo."""
        links = self.log.revision(Kind.LINK, Kind.UNLINK, Kind.SEARCH)
        return self.memo(
            "catalog",
            (len(self._searches), len(self.records), links),
            lambda: Catalog(self._searches, self.records, self.log),
        )

    @property
    def text_index(self) -> text_index.TextIndex:
        return text_index.TextIndex(self.db)

    def facts(self, fact: facts.Fact) -> dict[int, Any]:
        catalog = self.catalog
        with connection.explained(self.path):
            return self.memo(fact, catalog, lambda: facts.by_article(self.db, catalog, fact))

    def read_records(self, ids: Iterable[int]) -> Iterator[Article]:
        """In the order asked for. Short reads never hold up the writer's checkpoint."""
        for chunk in chunks(ids):
            with connection.explained(self.path):
                query = f"SELECT id, data FROM records WHERE id IN (?{', ?' * (len(chunk) - 1)})"
                texts = dict(self.db.execute(query, chunk))
            yield from (records.decode(texts[record]) for record in chunk)

    def read_articles(
        self, ids: Sequence[int] | None = None, progress: Progress = silent
    ) -> Iterator[Article]:
        """Each article as the best of its records; by default `catalog.articles`."""
        catalog = self.catalog
        wanted = catalog.articles if ids is None else ids
        stored = self.read_records(r for article in wanted for r in catalog.shown_members(article))
        for done, article in enumerate(wanted):
            if done % _CHUNK == 0:
                progress("Reading articles", done, len(wanted))
            yield records.best_of(list(islice(stored, len(catalog.shown_members(article)))))

    def article(self, article: int) -> Article:
        return next(self.read_articles([article]))

    def record_uuids(self, article: int) -> list[str]:
        """The subjects of the events about an article; the first is where new ones point."""
        return [self.records.uuid_of[record] for record in self.catalog.members(article)]

    def article_at(self, record_uuid: str) -> int | None:
        """The article that an event's subject belongs to now, unless it is withdrawn or absent."""
        catalog = self.catalog
        article = catalog.article_of.get(self.records.id_of.get(record_uuid, 0))
        return article if article in catalog.article_set else None

    def save_copy(self, target: str | os.PathLike[str]) -> None:
        destination = Path(target).resolve()
        if destination.exists() and os.path.samestat(self._identity, destination.stat()):
            raise CiteSieveError("That is the open project itself, which is always saved.")
        lock = connection.WriterLock(destination)
        try:
            connection.copy(self.db, destination)
        finally:
            lock.release()
