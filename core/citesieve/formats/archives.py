"""A zip of exports. Each file in it is read as if it lay by itself."""

import zipfile
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from citesieve.formats.entries import Problem, UnreadableFile
from citesieve.formats.recognition import recognise
from citesieve.formats.source import explained, is_archive, opened

_EXPORTS = {".ris", ".nbib", ".csv", ".tsv", ".xlsx", ".xls", ".bib", ".xml", ".ciw", ".enw", ".gz"}


class Contents(NamedTuple):
    """A file that is no archive has one member, with an empty name."""

    members: list[str]
    skipped: list[Problem]


def contents(path: Path) -> Contents:
    """A member that is named like an export must be readable; any other may be passed over."""
    with explained(path.name):
        if not is_archive(path):
            return Contents([""], [])
        with zipfile.ZipFile(path) as archive:
            names = sorted({each.filename for each in archive.infolist() if not each.is_dir()})
    found = Contents([], [])
    for name in names:
        member = PurePosixPath(name)
        if member.name.startswith(".") or "__MACOSX" in member.parts:
            continue
        try:
            if member.suffix.lower() not in _EXPORTS:
                with opened(path, member=name) as source:
                    recognise(source, None)
            found.members.append(name)
        except UnreadableFile as error:
            found.skipped.append(Problem("in the same zip", f"{name} was left out. {error}"))
    if not found.members:
        first = found.skipped[0].reason.partition(" left out.")[2] if found.skipped else ""
        raise UnreadableFile(f"{path.name} holds no export that CiteSieve can read.{first}")
    return found
