"""MeSH headings that EndNote, Zotero and Ovid keep among a record's keywords."""

import re
from collections.abc import Sequence

from citesieve.article import Heading
from citesieve.formats.values import parse_heading
from citesieve.mesh.vocabulary import headings, qualifiers
from citesieve.text.folding import name_key

_OVID_QUALIFIER = re.compile(r"/\w\w \[([^\]]{1,60})\]")


def _heading(keyword: str) -> Heading | None:
    """Emtree has many of the same names, but in lower case."""
    heading = parse_heading(_OVID_QUALIFIER.sub(lambda match: f"/{match[1].lower()}", keyword))
    is_known = not heading.name.islower() and name_key(heading.name) in headings()
    if is_known and all(name_key(part.name) in qualifiers() for part in heading.qualifiers):
        return heading
    return None


def split_off_mesh(
    keywords: Sequence[str], from_pubmed: bool
) -> tuple[tuple[Heading, ...], tuple[str, ...]]:
    """The headings and the other keywords.

    An author's keyword may be spelled like a heading, so none counts as one unless a qualifier,
    or a star in a record from PubMed, shows that the record was indexed.
    """
    marked = (_heading(term) for term in keywords if "/" in term or (from_pubmed and "*" in term))
    if not any(marked):
        return (), tuple(keywords)
    found = {keyword: _heading(keyword) for keyword in keywords}
    others = tuple(keyword for keyword, heading in found.items() if heading is None)
    return tuple(filter(None, found.values())), others
