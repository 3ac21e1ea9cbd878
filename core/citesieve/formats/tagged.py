"""Splitting tagged text into records, for the formats that give a field a line."""

import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from citesieve.formats.entries import Problem
from citesieve.formats.source import MAX_RECORD_SIZE, oversized_record
from citesieve.wording import counted

Line = tuple[int, str]
# What databases write between the records.
_BOILERPLATE = re.compile(
    r"\s*(?:<?\d+\.? ?>?\s*$|[-=_*\x1a]+\s*$|Link to the |"
    r"(?:Provider|Content|Database|Tagformat):|FN |VR |EF\s*$)"
)


@dataclass(frozen=True)
class Dialect:
    """`line` captures a tag and its value. A tag in `once` that comes again starts a record.

    With `indented`, only an indented line continues a field, and other untagged ones are passed.
    """

    line: re.Pattern[str]
    once: Collection[str]
    titles: Collection[str]
    start: str = ""
    end: str = ""
    indented: bool = False


class TaggedRecord(NamedTuple):
    """Values by tag, each with its continuation lines."""

    tags: dict[str, list[str]]
    place: str


class _Field(NamedTuple):
    tag: str
    number: int
    lines: list[str]


class _Splitter:
    def __init__(self, dialect: Dialect) -> None:
        self.dialect = dialect
        self.fields: list[_Field] = []
        self.seen: dict[str, int] = {}
        self.gap = 0  # the number of fields before the latest blank line
        self.size = 0

    def take(self, count: int) -> TaggedRecord:
        taken, self.fields = self.fields[:count], self.fields[count:]
        self.seen = {tag: at - count for tag, at in self.seen.items() if at >= count}
        self.gap = self.size = 0
        tags: dict[str, list[str]] = {}
        for field in taken:
            tags.setdefault(field.tag, []).append("\n".join(field.lines))
        return TaggedRecord(tags, f"line {taken[0].number}")

    def add(self, tag: str, number: int, value: str) -> TaggedRecord | None:
        """Start a field. Returns the record that this showed to be over."""
        if tag == self.dialect.end:
            return self.take(len(self.fields)) if self.fields else None
        finished = None
        if tag == self.dialect.start and tag in self.seen and not self.has_begun():
            return None  # a second type for the same record
        if tag in self.seen:
            finished = self.take(self.gap if self.gap > self.seen[tag] else len(self.fields))
        elif tag == self.dialect.start and self.gap and not self.has_title(self.gap):
            self.take(self.gap)  # stray tags between records
        if tag in self.dialect.once:
            self.seen[tag] = len(self.fields)
        self.fields.append(_Field(tag, number, [value]))
        return finished

    def has_begun(self) -> bool:
        return self.gap > 1 or self.has_title(len(self.fields))

    def has_title(self, count: int) -> bool:
        return any(field.tag in self.dialect.titles for field in self.fields[:count])


def tagged_records(lines: Iterable[Line], dialect: Dialect) -> Iterator[TaggedRecord | Problem]:
    """Text outside any record is told of once, at the end."""
    splitter, strays, first_stray = _Splitter(dialect), 0, (0, "")
    for number, line in lines:
        if match := dialect.line.match(line):
            if finished := splitter.add(match[1].upper(), number, line[match.end() :].strip()):
                yield finished
        elif line.isspace():
            splitter.gap = len(splitter.fields)
        elif splitter.fields and (line[:1].isspace() or not dialect.indented):
            splitter.fields[-1].lines.append(line.strip())
        elif not splitter.fields and not _BOILERPLATE.match(line):
            strays, first_stray = strays + 1, first_stray if strays else (number, line)
        # Each line weighs extra, so that a flood of short ones is stopped as early.
        splitter.size += len(line) + 20
        if splitter.size > MAX_RECORD_SIZE:
            raise oversized_record(f"line {number:,}")
    count = len(splitter.fields)
    if count and (not dialect.start or dialect.start in splitter.seen or splitter.has_title(count)):
        last = splitter.take(count)
        yield last
        if dialect.end:
            yield Problem(
                last.place, "the last record has no ER line, so the file may be cut short"
            )
    if strays:
        yield outside_records(strays, first_stray)


def outside_records(count: int, first: Line) -> Problem:
    left_out = f"{counted(count, 'line')} outside any record left out"
    return Problem(f"line {first[0]}", f"{left_out}, beginning “{first[1].strip()[:60]}”")
