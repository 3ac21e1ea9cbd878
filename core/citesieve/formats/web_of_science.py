"""Web of Science's plain text (.ciw). Its tab-delimited export is read as a table."""

import re

from citesieve.formats.citations import build_entry, lines_of, pick
from citesieve.formats.entries import Problem, Reading
from citesieve.formats.source import Source
from citesieve.formats.tagged import Dialect, tagged_records
from citesieve.formats.values import one_line

_DIALECT = Dialect(
    line=re.compile(r"(?!FN|VR|EF)([A-Z][A-Z0-9])(?:\s|$)"),
    once={"PT"},
    titles={"TI"},
    start="PT",
    end="ER",
    indented=True,
)
_TAGS = {
    "title": ("TI",),
    "original_title": ("FT",),
    "abstract": ("AB",),
    "authors": ("AF", "AU"),
    "corporate_authors": ("CA", "GP"),
    "journal": ("SO",),
    "journal_abbreviation": ("JI", "J9"),
    "year": ("PY",),
    "date": ("PD", "EA"),
    "doi": ("DI",),
    "pmid": ("PM",),
    "accession": ("UT",),
    "volume": ("VL",),
    "issue": ("IS",),
    "pages": ("BP", "PS"),
    "last_page": ("EP",),
    "article_number": ("AR",),
    "affiliations": ("C1",),
    "languages": ("LA",),
}


def read(source: Source) -> Reading:
    record = None
    for record in tagged_records(source.lines(), _DIALECT):
        tags = record.tags
        fields = pick(tags, _TAGS)
        for name in ("authors", "corporate_authors", "affiliations"):
            fields[name] = lines_of(fields.get(name, ()))
        fields["abstract"] = [one_line(text) for text in fields.get("abstract", ())]
        fields["issns"] = tags.get("SN", []) + tags.get("EI", [])
        fields["keywords"] = ";".join(tags.get("DE", []) + tags.get("ID", [])).split(";")
        fields["publication_types"] = ";".join(tags.get("DT", [])).split(";")
        yield build_entry(fields, record.place)
    if record and not record.ended:
        yield Problem(record.place, "the last record has no ER line, so the file may be cut short")
