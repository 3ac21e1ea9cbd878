"""From the fields that any export holds to an article."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from citesieve.article import Article
from citesieve.formats import values
from citesieve.formats.entries import Entry
from citesieve.formats.labels import take_labels_from_notes
from citesieve.formats.mesh_keywords import split_off_mesh

Fields = dict[str, list[str]]
"""Values by the name of an article's field, or `date`, `last_page`, `article_number`,
`database` or `links`."""

PLACEHOLDERS = frozenset(
    {
        *("", "na", "n/a", "#n/a", "nan", "null", "none", "-", "--", "\\n"),
        *("[no abstract available]", "no abstract available", "no abstract available."),
        *("[no author name available]", "[no title available]"),
    }
)
_SINGLE = ("title", "journal", "journal_abbreviation", "volume", "issue", "original_title")
_LISTS = ("authors", "corporate_authors", "affiliations", "publication_types", "substances")
_NOTED_PMID = re.compile(
    r"^(?:<p>|Accession Number: .{0,5000}? |PubMed )?PMID:? ?(?:NLM)?(\d{1,9})\b", re.M
)
_PUBMED_DATABASE = re.compile(r"\bnlm\b|medline|pubmed|\b(?:cmedm|mnh|mdc)\b", re.I)
_COPYRIGHT_NOTICE = re.compile(r"Copyright of .{1,500} is the property of")


def pick(tags: Mapping[str, list[str]], table: Mapping[str, Sequence[str]]) -> Fields:
    """For each field of `table`, the values of the first of its tags that has any."""
    fields = {}
    for name, choices in table.items():
        for tag in choices:
            if found := [v for v in tags.get(tag, ()) if v.strip().lower() not in PLACEHOLDERS]:
                fields[name] = found
                break
    return fields


def lines_of(texts: Iterable[str]) -> list[str]:
    return [line for text in texts for line in text.splitlines()]


def split_terms(text: str) -> list[str]:
    """Keywords in one value, by the first separator that it uses."""
    return text.split(next((mark for mark in ";\n|" if mark in text), ","))


def build_entry(fields: Fields, place: str, extras: Mapping[str, str] | None = None) -> Entry:
    for texts in fields.values():
        values.within_limit("".join(texts), place)
    notes, labels = take_labels_from_notes(fields.get("source_notes", ()))
    article: dict[str, Any] = {name: _first(fields, name) for name in _SINGLE}
    article |= {name: _items(fields.get(name, ())) for name in _LISTS}
    abstracts = [text for text in fields.get("abstract", ()) if not _COPYRIGHT_NOTICE.match(text)]
    links = " ".join([*fields.get("url", ()), *fields.get("links", ())]).split()
    doi_links = [link for link in links if "doi.org/" in link or link.startswith("10.")]
    mesh = tuple(map(values.parse_heading, _items(fields.get("mesh", ()))))
    keywords = _items(fields.get("keywords", ()))
    if not mesh:
        mesh, keywords = split_off_mesh(keywords, _is_from_pubmed(fields))
    article |= {
        "title": article["title"] or article["original_title"],
        "abstract": values.in_sections("\n".join(abstracts)),
        "year": _parsed(values.parse_year, [*fields.get("year", ()), *fields.get("date", ())]),
        "pmid": _pmid(fields, links),
        "doi": _parsed(values.parse_doi, [*fields.get("doi", ()), *doi_links]) or "",
        "pmcid": _parsed(values.parse_pmcid, fields.get("pmcid", ())) or "",
        "accession": _first(fields, "accession"),
        "url": next((link for link in links if link.startswith("http")), ""),
        "issns": values.parse_issns(" ".join(fields.get("issns", ()))),
        "pages": _pages(fields),
        "mesh": mesh,
        "keywords": keywords,
        "languages": _items(fields.get("languages", ())),
        "source_notes": notes,
    }
    return Entry(Article(**article), place, {**(extras or {}), **labels})


def _first(fields: Fields, name: str) -> str:
    return values.one_line(fields[name][0]) if fields.get(name) else ""


def _items(texts: Iterable[str]) -> tuple[str, ...]:
    return tuple(filter(None, map(values.one_line, texts)))


def _parsed(parse: Callable[[str], Any], texts: Iterable[str]) -> Any:
    return next(filter(None, map(parse, texts)), None)


def _pages(fields: Fields) -> str:
    first, last = _first(fields, "pages"), _first(fields, "last_page")
    if (first, last) == ("No", "Specified"):  # Ovid's "No Pagination Specified"
        return ""
    if first and last and last != first and "-" not in first:
        return f"{first}-{last}"
    return first or _first(fields, "article_number")


def _is_from_pubmed(fields: Fields) -> bool:
    database = " ".join(fields.get("database", ())).lower()
    return bool(_PUBMED_DATABASE.search(database)) and "embase" not in database


def _pmid(fields: Fields, links: list[str]) -> str:
    """A bare accession number counts only in a record from MEDLINE: other databases number
    their records in the same range, and a wrong PMID would merge two studies."""
    accession = _first(fields, "accession")
    named = accession.lower().startswith(("medline:", "pmid", "pubmed"))
    candidates = [*fields.get("pmid", ()), accession if named or _is_from_pubmed(fields) else ""]
    candidates += _NOTED_PMID.findall("\n".join(fields.get("source_notes", ())))
    return _parsed(values.parse_pmid, candidates) or _parsed(values.pmid_in_link, links) or ""
