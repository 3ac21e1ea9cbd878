"""Keeping a second window or command out of a project, and telling it who is in."""

import getpass
import platform
import sqlite3
import struct
import sys
from contextlib import ExitStack, suppress
from datetime import datetime
from pathlib import Path

from citesieve.errors import CiteSieveError
from citesieve.project.connection import beside, explained

# The start and length of what SQLite locks while a file, or its shared memory, is in use.
FILE_IN_USE, MEMORY_IN_USE = (0x40000002, 510), (128, 1)


def hold_fast(path: Path, span: tuple[int, int], held: ExitStack) -> None:
    """Double one of SQLite's read locks by one that lasts.

    Linux drops SQLite's own as soon as a file dialog in this process glances at the file.
    """
    if sys.platform == "linux":
        import fcntl

        with suppress(OSError):
            file = held.enter_context(path.open("rb"))
            fcntl.fcntl(file, fcntl.F_OFD_SETLK, struct.pack("hhqqi4x", fcntl.F_RDLCK, 0, *span, 0))


class WriterLock:
    """An SQLite lock on a side file, which works alike on every system and on network shares,
    and dies with its process."""

    def __init__(self, project_path: Path) -> None:
        self._path, self._name = beside(project_path, "lock"), project_path.name
        with explained(project_path):
            # Whoever has just released the lock may have taken its file away meanwhile.
            while not self._take():
                self._connection.close()
        self._held = ExitStack()
        hold_fast(self._path, FILE_IN_USE, self._held)

    def _take(self) -> bool:
        self._connection = sqlite3.connect(
            self._path, timeout=0.1, isolation_level=None, check_same_thread=False
        )
        opened = self._identity()
        try:
            self._connection.execute("PRAGMA journal_mode = MEMORY")
            self._connection.execute("PRAGMA synchronous = OFF")
            self._sign()
            # Unlike an exclusive lock, this one lets others read who holds it.
            self._connection.execute("BEGIN IMMEDIATE")
        except sqlite3.DatabaseError as error:
            holder = self._holder()
            self._connection.close()
            code = error.sqlite_errorcode & 0xFF
            if (
                code in (sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_CORRUPT)
                or opened != self._identity()
            ):
                self._remove()
                return False
            if code != sqlite3.SQLITE_BUSY:
                if code in (sqlite3.SQLITE_IOERR, sqlite3.SQLITE_FULL):
                    self._remove()
                raise
            raise CiteSieveError(
                f"{self._name} is open in another CiteSieve window or command{holder}. "
                "Close it there first."
            ) from error
        return opened is not None and opened == self._identity()

    def _identity(self) -> int | None:
        try:
            return self._path.stat().st_ino
        except FileNotFoundError:
            return None

    def _sign(self) -> None:
        user = "someone"
        with suppress(OSError, KeyError, ImportError):
            user = getpass.getuser()
        who = f"{user} on {platform.node()}, since {datetime.now():%H:%M on %d %B}"
        self._connection.execute("PRAGMA page_size = 512")
        self._connection.execute("BEGIN IMMEDIATE")
        self._connection.execute("CREATE TABLE IF NOT EXISTS holder (id INTEGER PRIMARY KEY, who)")
        self._connection.execute("INSERT OR REPLACE INTO holder VALUES (1, ?)", [who])
        self._connection.execute("COMMIT")

    def _holder(self) -> str:
        with suppress(sqlite3.Error, TypeError):
            return f" ({self._connection.execute('SELECT who FROM holder').fetchone()[0]})"
        return ""

    def _remove(self) -> None:
        with suppress(OSError):
            self._path.unlink()

    def release(self) -> None:
        # Windows removes no file that is open; elsewhere it must go while the lock is still held.
        try:
            self._path.unlink()
        except OSError:
            self._connection.close()
            self._remove()
        self._connection.close()
        self._held.close()
