"""MeSH headings that EndNote, Zotero and Ovid keep among a record's keywords."""

import re
from collections.abc import Sequence

from citesieve.article import Heading
from citesieve.formats.values import parse_heading
from citesieve.mesh.vocabulary import headings, qualifiers
from citesieve.text.folding import name_key

_OVID_QUALIFIER = re.compile(r"/\w\w \[([^\]]{1,60})\]")
_COCHRANE_QUALIFIERS = re.compile(r" \[([a-z*][a-z*,& ]{3,300})\]$")
_CHECK_TAGS = ("Humans", "Animals")


def with_slashes(term: str) -> str:
    """From Ovid's "Pain/th [Therapy]" and Cochrane's "Pain [etiology, *therapy]"."""
    if "[" not in term:
        return term
    term = _OVID_QUALIFIER.sub(lambda match: f"/{match[1].lower()}", term)
    return _COCHRANE_QUALIFIERS.sub(lambda match: "/" + match[1].replace(", ", "/"), term)


def _with_qualifier_apart(term: str) -> str:
    """From EBSCO's "Melatonin therapeutic use"."""
    parts = term.split(" ")
    for cut in range(max(1, len(parts) - 4), len(parts)):
        if name_key(" ".join(parts[cut:])) in qualifiers():
            return f"{' '.join(parts[:cut])}/{' '.join(parts[cut:])}"
    return term


def _heading(keyword: str) -> Heading | None:
    """Emtree has many of the same names, but in lower case."""
    heading = parse_heading(with_slashes(keyword))
    if not heading.qualifiers and name_key(heading.name) not in headings():
        heading = parse_heading(_with_qualifier_apart(keyword))
    is_known = not heading.name.islower() and name_key(heading.name) in headings()
    if is_known and all(name_key(part.name) in qualifiers() for part in heading.qualifiers):
        return heading
    return None


def split_off_mesh(
    keywords: Sequence[str], from_pubmed: bool
) -> tuple[tuple[Heading, ...], tuple[str, ...]]:
    """The headings and the other keywords.

    An author's keyword may be spelled like a heading, so none counts as one unless a qualifier,
    or a star or a check tag in a record from PubMed, shows that the record was indexed.
    """
    marked = (
        _heading(term)
        for term in keywords
        if "/" in term or "[" in term or (from_pubmed and ("*" in term or term in _CHECK_TAGS))
    )
    if not any(marked):
        return (), tuple(keywords)
    found = {keyword: _heading(keyword) for keyword in keywords}
    others = tuple(keyword for keyword, heading in found.items() if heading is None)
    return tuple(filter(None, found.values())), others
