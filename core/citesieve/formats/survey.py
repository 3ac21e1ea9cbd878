"""A look at a file before it is imported: its format, its columns and the labels in it."""

import re
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from citesieve.formats import recognition
from citesieve.formats.columns import ColumnChoice, UnknownColumns
from citesieve.formats.entries import Entry
from citesieve.formats.labels import LabelTally
from citesieve.formats.reading import read_file
from citesieve.formats.source import opened
from citesieve.progress import Progress, silent

_PUBMED_FORMATS = (recognition.PUBMED_FORMAT, recognition.PUBMED_XML)
_DATABASE_SIGNS = {
    "PubMed": r"\APMID,Title,Authors,Citation",
    "Embase": r"Embase Accession ID|\A(?s:.{0,3000})^U2  - L\d+|^DB  - Embase\b(?s:.*)Ovid",
    "Scopus": r"^DB  - Scopus|\A.*\bEID\b|source ?= ?\{Scopus\}",
    "Web of Science": r"^AN  - WOS:|\APT\tAU\t|Unique-ID = \{+WOS",
    "CENTRAL": r"^AN  - +CN-\d",
    "MEDLINE (Ovid)": r"^DB  - Ovid MEDLINE",
    "PsycINFO": r"^DB  - (?:psyh|APA PsycInfo)",
    "CINAHL": r"^DB  - (?:ccm|cin20|rzh|jlh|c8h)\b",
}
_EMBASE_QUERY = re.compile(r'\A"?SEARCH QUERY"?[,;\t]"?(.*?)"?[,;\t]*$', re.M)


@dataclass
class Survey:
    """`columns` is the header of each field in a table; `needs_columns` when that lacks titles."""

    path: Path
    format: str
    database: str = ""
    query: str = ""
    header: list[str] = field(default_factory=list)
    sample: list[list[str]] = field(default_factory=list)
    columns: dict[str, str] = field(default_factory=dict)
    needs_columns: bool = False
    records: int = 0
    """Counted only where the labels are."""
    labels: dict[str, Counter[str]] = field(default_factory=dict)
    """For each column with few distinct values, how often each occurs."""
    other_columns: list[str] = field(default_factory=list)
    """Every column that is no part of the citation."""
    free_text: list[str] = field(default_factory=list)
    """Those of them with too many distinct values to be labels."""


def glance(path: Path) -> Survey:
    """What the opening of a file tells."""
    with opened(path) as source:
        found = recognition.recognise(source, None)
        survey = Survey(path, found.name)
        if found.table:
            survey.header, survey.columns = found.table.header, found.table.guess()
            survey.sample = [[cell[:200] for cell in row] for row in found.table.sample[:5]]
        if found.name in _PUBMED_FORMATS:
            survey.database = "PubMed"
        elif found.name == recognition.WEB_OF_SCIENCE:
            survey.database = found.name
        elif found.name != recognition.WORKBOOK:
            head = source.head[:20_000]
            signs = _DATABASE_SIGNS.items()
            survey.database = next((name for name, s in signs if re.search(s, head, re.M)), "")
            survey.query = (
                match[1].replace('""', '"') if (match := _EMBASE_QUERY.match(head)) else ""
            )
    return survey


def survey_file(
    path: Path, columns: ColumnChoice | None = None, progress: Progress = silent
) -> Survey:
    """A glance, and then a count of the labels wherever the format can hold some."""
    survey = glance(path)
    survey.columns |= columns or {}
    if survey.format in _PUBMED_FORMATS:
        return survey
    tally = LabelTally()
    try:
        for item in read_file(path, columns, progress):
            if isinstance(item, Entry):
                survey.records += 1
                tally.add(item.extras)
    except UnknownColumns:
        if columns is not None:
            raise
        survey.needs_columns = True
    survey.labels, survey.other_columns = tally.labels(), tally.columns()
    survey.free_text = tally.free_text()
    return survey
