"""The table of formats that give a field a line, and files in which several of them are joined."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

from citesieve.formats import bibtex, endnote, labelled, medline, ris, web_of_science
from citesieve.formats.entries import Reading, UnreadableFile
from citesieve.formats.source import Source
from citesieve.formats.tables import header_rank
from citesieve.formats.tagged import Line

PUBMED_FORMAT, WEB_OF_SCIENCE = "PubMed format", "Web of Science"
_REFWORKS_START = (
    r"RT (?:Journal|Book|Conference|Dissertation|Generic|Report|Web|Newspaper|Magazine|Patent|"
    r"Monograph|Abstract|Unpublished)[\w ,/]{0,30}$"
)
_COLOUR = re.compile(r"\x1b\[[\d;]*m")
_COUNTER = re.compile(r"Record #\d+ of \d+\s*$")


class TextFormat(NamedTuple):
    """`sign` shows it in a file's opening, and `start` is a record's first line beyond doubt.

    `mark` occurs once in a record as it is usually written, and serves for a quick count.
    """

    name: str
    read: Callable[[Iterable[Line]], Reading]
    mark: bytes
    start: str
    sign: str = ""


FORMATS = (
    TextFormat(
        "RIS", ris.read, b"\nTY  -", r"TY  - +[A-Z]+\s*$", r"(?i:TY)\s{1,4}[-–—]\s*\w|ER  -"
    ),
    TextFormat(
        PUBMED_FORMAT,
        medline.read,
        b"\nPMID-",
        r"PMID- \d+\s*$|OWN - ERIC",
        r"PMID ?-(?: |$)|OWN - ",
    ),
    TextFormat(
        WEB_OF_SCIENCE,
        web_of_science.read,
        b"\nPT ",
        r"FN (?:Clarivate|Thomson|ISI)|PT [JBCSP]\s*$",
        r"PT [A-Z] *\n+[A-Z][A-Z0-9] ",
    ),
    TextFormat(
        "EndNote tagged", endnote.read_tagged, b"\n%0 ", r"%0 [A-Z]", r"%[0TA] .*\n+%[A-Z0-9] "
    ),
    TextFormat(
        "BibTeX",
        bibtex.read,
        b"\n@",
        r"@[A-Za-z]+\{ ?[^\s,={}]*,|@(?i:string|preamble|comment)\{",
        r"[ \t]*@[A-Za-z]+ *[{(][^\n=]{0,300}[,=]",
    ),
    TextFormat("RefWorks tagged", labelled.REFWORKS.read, b"\nRT ", _REFWORKS_START),
    TextFormat("Cochrane plain text", labelled.COCHRANE.read, b"\nID: ", r"ID: +(?:CD|CN-|MR)\d+"),
    TextFormat(
        "Ovid tagged", labelled.OVID_TAGGED.read, b"\nVN  -", r"VN  [-–—] Ovid|<\d+\. >\s*$"
    ),
    TextFormat("Ovid labelled text", labelled.OVID_LABELLED.read, b"\nTitle", r"<\d+>\s*$"),
    TextFormat("CNKI text", labelled.CNKI.read, b"\nTitle-", r"SrcDatabase-|\{Reference Type\}:"),
)
_ANY_START = re.compile("|".join(f"({kind.start})" for kind in FORMATS))
_CLOSING = re.compile(r"\s*$|ER(?:\s+-)?\s*$|EF\s*$|\}\s*$|<\d+\.? ?>\s*$")


def _untyped(text: str) -> str:
    """Without what a word processor or a terminal puts around the tags."""
    return (_COLOUR.sub("", text) if "\x1b" in text else text).replace("\xa0", " ")


def first_in(head: str) -> tuple[int, TextFormat | None]:
    """The format whose sign comes first, and where."""
    head = _untyped(head)
    signs = ((re.search(f"^(?:{kind.sign or kind.start})", head, re.M), kind) for kind in FORMATS)
    found = sorted((sign.start(), FORMATS.index(kind)) for sign, kind in signs if sign)
    if not found:
        return 0, None
    start, kind = found[0][0], FORMATS[found[0][1]]
    # Ovid numbers its records in the same way in RIS and in its own tags.
    if head[start] == "<" and (inner := re.match(r".*\n+(TY|VN|DB|UI|AN)  -", head[start:])):
        name = "RIS" if inner[1] == "TY" else "Ovid tagged"
        kind = next(each for each in FORMATS if each.name == name)
    return start, kind


def read(source: Source, first: TextFormat) -> Reading:
    for kind, part in groupby(_by_format(source.lines(), first), key=lambda pair: pair[0]):
        yield from kind.read(line for _, line in part)


def _by_format(lines: Iterable[str], kind: TextFormat) -> Iterator[tuple[TextFormat, Line]]:
    """Another format can begin where a record may have ended. A note can quote one elsewhere."""
    earlier, has_begun = "", False
    for number, line in enumerate(map(_untyped, lines), 1):
        if start := _ANY_START.match(line):
            other = FORMATS[(start.lastindex or 1) - 1]
            has_no_end = kind.name not in ("RIS", WEB_OF_SCIENCE, "BibTeX")
            is_counter = line[0] == "<" and (kind.name == "RIS" or kind.name.startswith("Ovid"))
            if not is_counter and (has_no_end or _CLOSING.match(earlier)):
                kind = other
            has_begun = True
        elif has_begun and _CLOSING.match(earlier):
            _refuse_if_no_tagged_text(line, number, kind)
        earlier = "\n" if line[0:1] == "R" and _COUNTER.match(line) else line
        yield kind, (number, earlier)


def _refuse_if_no_tagged_text(line: str, number: int, kind: TextFormat) -> None:
    is_table = "title" in line[:2000].lower() and header_rank(re.split("[,;\t]", line[:2000])) > 2
    if is_table or line.startswith("<?xml"):
        raise UnreadableFile(
            f"it begins as {kind.name}, but goes on as {'a table' if is_table else 'XML'} at line "
            f"{number:,}. Import each of the joined files by itself."
        )
