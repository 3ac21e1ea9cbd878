"""Opening the SQLite file safely, and saying in plain words why it cannot be used."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from sqlite_utils import Database

from citesieve.errors import CiteSieveError
from citesieve.files import replacing
from citesieve.project.schema import APPLICATION_ID, FORMAT_VERSION, migrations

BUSY_SECONDS = 2
_NOT_WRITABLE = "cannot be written where it is. Copy it to a folder of your own and open the copy."
_NOT_A_PROJECT = "is not a CiteSieve project."
_REASONS = {
    sqlite3.SQLITE_FULL: "could not be changed because the disk is full. Free some space and "
    "try again; everything decided so far is safe.",
    sqlite3.SQLITE_IOERR: "could not be read or written: the disk may be full or disconnected. "
    "Nothing was changed.",
    sqlite3.SQLITE_BUSY: "is being changed by another task. Try again when that has finished.",
    sqlite3.SQLITE_READONLY: _NOT_WRITABLE,
    sqlite3.SQLITE_CANTOPEN: _NOT_WRITABLE,
    sqlite3.SQLITE_NOTADB: _NOT_A_PROJECT,
    sqlite3.SQLITE_CORRUPT: "is damaged or incomplete. If it is still being copied or synced, "
    "wait for that; otherwise use File > Restore a backup.",
}


@contextmanager
def explained(path: Path) -> Iterator[None]:
    """Turn the failures of disk and file into messages. Faults of our own SQL pass through."""
    try:
        yield
    except sqlite3.Error as error:
        reason = _REASONS.get(getattr(error, "sqlite_errorcode", 0) & 0xFF)
        if reason is None:
            raise
        raise CiteSieveError(f"{path.name} {reason}") from error


def connect(path: Path) -> Database:
    """Open an existing project, writing nothing until it is known to be one of ours."""
    if not path.is_file():
        raise CiteSieveError(f"There is no project at {path}. It may have been moved or renamed.")
    connection = sqlite3.connect(
        f"{path.as_uri()}?mode=rw",
        uri=True,
        timeout=BUSY_SECONDS,
        isolation_level=None,
        check_same_thread=False,
    )
    try:
        db = Database(connection, execute_plugins=False)
        _check_format(db, path)
        db.execute("PRAGMA journal_mode = WAL")
        db.execute("PRAGMA synchronous = FULL")
        db.execute("PRAGMA trusted_schema = OFF")
    except BaseException:
        connection.close()
        raise
    return db


def _check_format(db: Database, path: Path) -> None:
    if db.execute("PRAGMA application_id").fetchone()[0] != APPLICATION_ID:
        raise CiteSieveError(f"{path.name} {_NOT_A_PROJECT}")
    version = db.execute("PRAGMA user_version").fetchone()[0]
    if version > FORMAT_VERSION:
        raise CiteSieveError(
            f"{path.name} was saved by a newer CiteSieve (format {version}). "
            "Update CiteSieve to open it."
        )
    # SQLite reads a last page that is cut short as zeros, without complaint.
    if path.stat().st_size % db.execute("PRAGMA page_size").fetchone()[0]:
        raise CiteSieveError(f"{path.name} {_REASONS[sqlite3.SQLITE_CORRUPT]}")
    if version < FORMAT_VERSION:
        migrations.apply(db)


def create_tables(path: Path) -> None:
    with closing(sqlite3.connect(path, isolation_level=None)) as connection:
        connection.execute("PRAGMA page_size = 8192")
        migrations.apply(Database(connection, execute_plugins=False))


def checkpoint(db: Database) -> None:
    """Move the write-ahead log into the file, so that a copy of the file alone is complete."""
    # The action is already durable in the log, and the next checkpoint catches up.
    with suppress(sqlite3.OperationalError):
        db.execute("PRAGMA wal_checkpoint(TRUNCATE)")


def copy(db: Database, target: Path) -> None:
    with (
        replacing(target) as draft,
        explained(target),
        closing(sqlite3.connect(draft)) as destination,
    ):
        destination.execute("PRAGMA journal_mode = OFF")
        db.conn.backup(destination)
        # SQLite would replay a log left by the replaced file over the new one.
        target.with_name(f"{target.name}-wal").unlink(missing_ok=True)


class WriterLock:
    """Keeps a second window or command out.

    It is an SQLite lock on a side file, which works alike on every system and dies with its
    process.
    """

    def __init__(self, project_path: Path) -> None:
        self._path = project_path.with_name(f"{project_path.name}-lock")
        with explained(project_path):
            self._connection = sqlite3.connect(self._path, timeout=0, isolation_level=None)
            try:
                self._connection.execute("PRAGMA journal_mode = OFF")
                self._connection.execute("BEGIN EXCLUSIVE")
            except sqlite3.OperationalError as error:
                self._connection.close()
                if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                    raise
                raise CiteSieveError(
                    f"{project_path.name} is open in another CiteSieve window or command. "
                    "Close it there first."
                ) from error

    def release(self) -> None:
        self._connection.close()
        with suppress(OSError):
            self._path.unlink()
