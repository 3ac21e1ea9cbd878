"""The tables of a project file, and the steps that bring an older file up to date."""

from sqlite_utils import Database, Migrations

APPLICATION_ID = int.from_bytes(b"CiSv")
FORMAT_VERSION = 2
SUFFIX = ".citesieve"

migrations = Migrations("citesieve")


@migrations()
def format_1(db: Database) -> None:
    db.execute("CREATE TABLE local (key TEXT PRIMARY KEY, value TEXT NOT NULL)")
    db.execute(
        """CREATE TABLE searches (
            id INTEGER PRIMARY KEY, uuid TEXT NOT NULL UNIQUE, details TEXT NOT NULL)"""
    )
    db.execute(
        """CREATE TABLE records (
            id INTEGER PRIMARY KEY, uuid TEXT NOT NULL,
            search INTEGER NOT NULL REFERENCES searches, data TEXT NOT NULL)"""
    )
    # Lets a large project list its records without reading their text.
    db.execute("CREATE INDEX records_listed ON records (id, uuid, search)")
    db.execute(
        """CREATE TABLE events (
            id INTEGER PRIMARY KEY, uuid TEXT NOT NULL, batch TEXT NOT NULL,
            action TEXT NOT NULL, kind TEXT NOT NULL, reviewer TEXT NOT NULL,
            question TEXT NOT NULL, subject TEXT NOT NULL, data TEXT NOT NULL,
            supersedes TEXT NOT NULL, at TEXT NOT NULL)"""
    )
    db.execute(
        """CREATE TABLE artifacts (
            id INTEGER PRIMARY KEY, uuid TEXT NOT NULL UNIQUE, kind TEXT NOT NULL,
            question TEXT NOT NULL, name TEXT NOT NULL, created TEXT NOT NULL,
            meta TEXT NOT NULL, content BLOB NOT NULL)"""
    )
    for table in ("searches", "records", "events"):
        for change in ("update", "delete"):
            db.execute(
                f"""CREATE TRIGGER {table}_never_{change} BEFORE {change} ON {table}
                BEGIN SELECT RAISE(ABORT, '{table} are append-only'); END"""
            )
    db.execute(f"PRAGMA application_id = {APPLICATION_ID}")
    db.execute("PRAGMA user_version = 1")


@migrations()
def format_2(db: Database) -> None:
    db.execute("PRAGMA user_version = 2")
