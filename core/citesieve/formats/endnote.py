"""EndNote's XML and its tagged text (.enw), which Zotero and Google Scholar write too."""

import re
from collections.abc import Iterable

from citesieve.formats.citations import Fields, build_entry, lines_of, pick
from citesieve.formats.entries import Entry, Problem, Reading
from citesieve.formats.source import Source
from citesieve.formats.tagged import Dialect, Line, tagged_records
from citesieve.formats.xml_records import records, text_of

_DIALECT = Dialect(
    line=re.compile(r"%([A-Z0-9@!#$&()*+<=>?\[\]^~])(?:\s|$)"),
    once={"0", "T", "D"},
    titles={"T"},
)
# Each field's tags in the tagged text, and its paths in the XML.
_FIELDS = {
    "title": ("T!", "titles/title titles/short-title"),
    "original_title": ("Q", "titles/translated-title"),
    "abstract": ("X", "abstract"),
    "authors": ("A", "authors/author"),
    "journal": ("JB", "titles/secondary-title periodical/full-title"),
    "journal_abbreviation": ("O", "periodical/abbr-1 titles/alt-title"),
    "year": ("D", "dates/year"),
    "date": ("8", "pub-dates/date"),
    "doi": ("R", "electronic-resource-num"),
    "pmcid": ("2", "custom2"),
    "accession": ("M", "accession-num"),
    "url": ("U", "related-urls/url web-urls/url"),
    "issns": ("@", "isbn"),
    "volume": ("V", "volume"),
    "issue": ("N", "number issue"),
    "pages": ("P", "pages"),
    "article_number": ("]", "custom7"),
    "affiliations": ("+", "auth-address"),
    "publication_types": ("9", "work-type"),
    "keywords": ("K", "keywords/keyword"),
    "languages": ("G", "language"),
    "source_notes": ("Z", "notes"),
    "kind": ("0", "ref-type"),
    "editors": ("E", "secondary-authors/author"),
    "publisher": ("I", "publisher"),
    "place": ("C", "pub-location"),
    "database": ("~", "remote-database-name"),
    "provider": ("W", "remote-database-provider"),
    "EndNote label": ("F", "label"),
    "note": ("<", "research-notes"),
}
_EXTRAS = ["EndNote label", "note"]
_TAGS = {name: tuple(tags) for name, (tags, _) in _FIELDS.items()}
_PATHS = {name: paths.split() for name, (_, paths) in _FIELDS.items()}
_KNOWN_PATHS = {path for paths in _PATHS.values() for path in paths}


def read_tagged(lines: Iterable[Line]) -> Reading:
    for record in tagged_records(lines, _DIALECT):
        if isinstance(record, Problem):
            yield record
            continue
        yield _entry(pick(record.tags, _TAGS), record.place)


def read_xml(source: Source) -> Reading:
    for number, record in enumerate(records(source.markup(), ("record",)), 1):
        found: dict[str, list[str]] = {}
        for parent in record.iter():
            prefix = "" if parent is record else f"{parent.tag}/"
            for element in parent:
                if (path := prefix + element.tag) in _KNOWN_PATHS:
                    text = element.get("name", "") if path == "ref-type" else text_of(element)
                    found.setdefault(path, []).append(text.replace("\r", "\n"))
        yield _entry(pick(found, _PATHS), f"record {number}")


def _entry(fields: Fields, place: str) -> Entry:
    for name in ("authors", "keywords", "affiliations", "publication_types", "editors"):
        fields[name] = lines_of(fields.get(name, ()))
    fields["database"] = fields.get("database", []) + fields.pop("provider", [])
    if "scopus" in " ".join(fields["database"]).lower():
        fields["pmid"] = fields.get("pmcid", [])
    extras = {name: fields.pop(name)[0] for name in _EXTRAS if name in fields}
    return build_entry(fields, place, extras)
