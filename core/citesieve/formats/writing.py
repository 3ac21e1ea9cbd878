"""The table of formats that articles are saved in."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple, TextIO

from citesieve.errors import CiteSieveError
from citesieve.files import replacing
from citesieve.formats import identifiers, medline, own_table, ris
from citesieve.formats.entries import Entry


class OutputFormat(NamedTuple):
    """`drops` is what a file of this kind cannot hold. A table has no `write_text`."""

    name: str
    use: str
    drops: str = ""
    write_text: Callable[[TextIO, Iterable[Entry]], None] | None = None


OUTPUT_FORMATS = {
    ".ris": OutputFormat("RIS", "for EndNote, Zotero, Covidence, ASReview", write_text=ris.write),
    ".xlsx": OutputFormat("Excel workbook", "to read and sort"),
    ".csv": OutputFormat("CSV", "for statistics programs and ASReview"),
    ".tsv": OutputFormat("Tab-separated text", "for scripts"),
    ".nbib": OutputFormat(
        "PubMed format",
        "for programs that read MEDLINE",
        "decisions, reasons, notes, scores, MeSH ids, registry numbers, links, other databases' "
        "accession numbers, and the types, editors and places of books",
        medline.write,
    ),
    ".txt": OutputFormat(
        "PMID list", "to paste into PubMed", "everything but the PMIDs", identifiers.write
    ),
}
PMID_LIST = OUTPUT_FORMATS[".txt"]


def output_format(path: Path) -> OutputFormat:
    if (kind := OUTPUT_FORMATS.get(path.suffix.lower())) is None:
        known = ", ".join(f"{suffix} ({kind.name})" for suffix, kind in OUTPUT_FORMATS.items())
        raise CiteSieveError(f"The name {path.name} must end in one of {known}.")
    return kind


def write_file(path: Path, entries: Iterable[Entry], extra_columns: Sequence[str]) -> list[str]:
    """Save in the format of `path`'s extension, and say what was left out."""
    kind = output_format(path)
    if kind.write_text is None:
        return own_table.write(path, entries, extra_columns)
    with replacing(path) as draft, draft.open("w", encoding="utf-8") as file:
        kind.write_text(file, entries)
    return [f"{kind.name} leaves out {kind.drops}."] if kind.drops else []
