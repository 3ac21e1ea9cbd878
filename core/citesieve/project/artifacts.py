"""Named results kept in the project: filters, their scores and validations."""

import json
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from sqlite_utils import Database

from citesieve.errors import CiteSieveError
from citesieve.project.log import new_uuid


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


@dataclass(frozen=True)
class Artifact:
    uuid: str
    kind: str
    question: str
    name: str
    created: str
    meta: Mapping[str, Any]


class Artifacts:
    def __init__(self, db: Database, action: Callable[[], AbstractContextManager[None]]) -> None:
        self._db = db
        self._action = action

    def add(
        self, kind: str, question: str, name: str, meta: Mapping[str, Any], content: bytes = b""
    ) -> Artifact:
        artifact = Artifact(new_uuid(), kind, question, name, now(), meta)
        with self._action():
            self._db.execute(
                "INSERT INTO artifacts VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)",
                [artifact.uuid, kind, question, name, artifact.created, json.dumps(meta), content],
            )
        return artifact

    def of_kind(self, kind: str, question: str | None = None) -> list[Artifact]:
        """Oldest first, without their content."""
        rows = self._db.execute(
            """SELECT uuid, question, name, created, meta FROM artifacts
            WHERE kind = ? AND question = coalesce(?, question) ORDER BY id""",
            [kind, question],
        )
        return [
            Artifact(uuid, kind, own_question, name, created, json.loads(meta))
            for uuid, own_question, name, created, meta in rows.fetchall()
        ]

    def content(self, uuid: str) -> bytes:
        rows = self._db.execute("SELECT content FROM artifacts WHERE uuid = ?", [uuid]).fetchall()
        if not rows:
            raise CiteSieveError("That result is no longer in the project.")
        return bytes(rows[0][0])

    def rename(self, uuid: str, name: str) -> None:
        with self._action():
            self._db.execute("UPDATE artifacts SET name = ? WHERE uuid = ?", [name, uuid])

    def delete(self, uuid: str) -> None:
        with self._action():
            self._db.execute("DELETE FROM artifacts WHERE uuid = ?", [uuid])
