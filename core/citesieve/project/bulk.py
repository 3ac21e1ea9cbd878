"""Inserting many rows on a second core while the first reads on."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager

from sqlite_utils import Database

Rows = dict[str, list[Sequence[object]]]
"""What follows INSERT INTO, and the rows for it: at most 32,766 values for each."""


def insert(db: Database, tables: Rows) -> None:
    """One statement a table, so that SQLite works for long without the interpreter lock."""
    for table, rows in tables.items():
        row = f"({', '.join('?' * len(rows[0]))})"
        values = [value for each in rows for value in each]
        db.conn.execute(f"INSERT INTO {table} VALUES {', '.join([row] * len(rows))}", values)


@contextmanager
def inserting(db: Database) -> Iterator[Callable[[Rows], None]]:
    """Nothing is started after a failure, which may have ended the transaction."""
    under_way: list[Future[None]] = []

    def wait() -> None:
        if under_way:
            under_way.pop().result()

    def submit(tables: Rows) -> None:
        wait()
        under_way.append(thread.submit(insert, db, tables))

    with ThreadPoolExecutor(max_workers=1) as thread:
        yield submit
        wait()
