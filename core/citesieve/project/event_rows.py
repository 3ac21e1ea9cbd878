"""The log's events as rows of the file."""

from collections.abc import Iterable, Iterator, Sequence

from sqlite_utils import Database

from citesieve.project.events import payload_of
from citesieve.project.log import Event
from citesieve.project.payload import Payload


def insert_events(db: Database, rows: Iterable[Sequence[object]]) -> None:
    """A row has the fields of an `Event` between its id and its payload."""
    insert = f"""INSERT INTO events (uuid, batch, action, kind, reviewer, question, subject, data,
        supersedes, at, copy, number, neutral) VALUES (?{", ?" * 12})"""
    db.conn.executemany(insert, rows)


def events_after(db: Database, last_id: int) -> Iterator[Event[Payload]]:
    """Neighbours share the texts that they have in common, which are half of a log's memory."""
    query = """SELECT id, uuid, subject, data, supersedes, number, neutral,
        batch, action, kind, reviewer, question, at, copy FROM events WHERE id > ? ORDER BY id"""
    common, data = (), ""
    for row in db.execute(query, [last_id]):
        if row[7:] != common:
            batch, action, kind, reviewer, question, at, copy = common = row[7:]
        if row[3] != data:
            data = row[3]
        yield Event._make(
            (
                *(row[0], row[1], batch, action, kind, reviewer, question, row[2], data),
                *(row[4], at, copy, row[5], row[6], payload_of(kind, data)),
            )
        )
