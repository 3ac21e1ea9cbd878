"""Carrying searches, records and events from one copy of a project to another, text unchanged."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, suppress
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING

from citesieve.errors import CiteSieveError
from citesieve.progress import Progress, silent, tracked
from citesieve.project import records
from citesieve.project.file import backup_folder
from citesieve.project.schema import SUFFIX
from citesieve.project.shelf import Copied
from citesieve.wording import counted

if TYPE_CHECKING:
    from citesieve.project.project import Project


def copy_records(
    source: "Project",
    target: "Project",
    ids: Sequence[int],
    progress: Progress = silent,
    *,
    blind: bool = False,
) -> None:
    """With every search, so that all numbers stay the same."""
    texts = tracked(source.shelf.texts(ids), progress, "Copying records", len(ids))
    # Other tools keep their decisions in a record's notes.
    _copy(source, target, ids, map(records.without_source_notes, texts) if blind else texts)


def _copy(source: "Project", target: "Project", ids: Sequence[int], texts: Iterator[str]) -> None:
    theirs, own = source.records, target.records
    sizes = {search.uuid: search.placing.size for search in target.shelf.searches.values()}
    search_here = {s.id: target.shelf.take_search(s) for s in source.shelf.searches.values()}
    # A blind copy of format 1 took its part of a search for the whole.
    fuller = {
        s.id for s in source.shelf.searches.values() if 0 < sizes.get(s.uuid, 0) < s.placing.size
    }
    target.shelf.set_places(
        {
            own.id_of[uuid]: theirs.place(record)
            for record, uuid in (theirs.uuid_of.items() if fuller else ())
            if theirs.search_of[record] in fuller and uuid in own.id_of
        }
    )
    for search, run in groupby(ids, theirs.search_of.__getitem__):
        copied = (Copied(theirs.uuid_of[r], next(texts), theirs.place(r)) for r in run)
        target.shelf.take_records(search_here[search], copied)


def restore_source_notes(source: "Project", target: "Project") -> None:
    if noted := source.shelf.with_source_notes().intersection(target.records.id_of):
        lacking = sorted(noted - target.shelf.with_source_notes())
        texts = source.shelf.texts(source.records.id_of[uuid] for uuid in lacking)
        for uuid, text in zip(lacking, texts, strict=True):
            target.shelf.restore(target.records.id_of[uuid], text)


def rescue(project: "Project", target: Path) -> int:
    """Write what an open project has shown, after another file has taken the place of its own.

    The log is in memory. A record's text comes from wherever it can still be read. Gives the
    number of records for which there is no such place.
    """
    with ExitStack() as opened, project.drafted(target) as copy, copy.action():
        lacking = project.records.uuid_of.copy()
        source_of: dict[int, Project] = {}
        for source in _sources(project, opened):
            held = [record for record, uuid in lacking.items() if uuid in source.records.id_of]
            source_of |= dict.fromkeys(held, source)
            lacking = {record: uuid for record, uuid in lacking.items() if record not in source_of}
            if not lacking:
                break
        remembered = {r for r, uuid in lacking.items() if uuid in project.decided_texts}
        ids = sorted(source_of.keys() | remembered)
        _copy(project, copy, ids, _texts(project, ids, source_of))
        copy.add_events(project.log.events)
        for key in ("uuid", "reviewer", "question"):
            copy.set_local(key, project.local(key))
    return len(project.records) - len(ids)


def unreadable(records: int) -> str:
    return (
        f"It lacks {counted(records, 'record')} that only the replaced file held, and any "
        "decisions on them. To get them back, merge in an earlier version of the project from "
        "your sync client's history."
    )


def _sources(project: "Project", opened: ExitStack) -> Iterator["Project"]:
    if not project.file.is_same_inode:
        # The file was renamed or deleted, and our connection still reaches it.
        with suppress(CiteSieveError):
            next(project.shelf.texts([len(project.records)]))
            yield project
    backups = sorted(backup_folder(project.path).glob(f"*{SUFFIX}"), reverse=True)
    for path in (project.path, *backups):
        with suppress(CiteSieveError):
            yield opened.enter_context(project.snapshot(path))


def _texts(
    project: "Project", ids: Iterable[int], source_of: dict[int, "Project"]
) -> Iterator[str]:
    for source, run in groupby(ids, source_of.get):
        uuids = [project.records.uuid_of[record] for record in run]
        if source is None:
            yield from map(project.decided_texts.__getitem__, uuids)
        else:
            yield from source.shelf.texts(map(source.records.id_of.__getitem__, uuids))
