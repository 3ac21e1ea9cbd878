"""What the evaluator asks of an index, and what an index keeps of each record.

Running text goes into columns of words. Whole names, dates and identifiers become keys such as
"mh:asthma/drug_therapy" or "dp:20010301", which sort so that a range of keys is a range of values.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple, Protocol

from citesieve.article import Article, Heading
from citesieve.mesh.vocabulary import heading_for
from citesieve.text.folding import fold_beyond_ascii, name_key, words
from citesieve.text.names import surname_and_initials

# A word that no text or query can hold. It keeps a phrase inside one item of a list.
_BOUNDARY = " ¶ "
_ITEM_END = "\x1e"
_LAST_CHARACTER = "\U0010ffff"
_FIRST_PAGE = re.compile(r"[-–,;]")
PMID_DIGITS = 12


class KeyRange(NamedTuple):
    """The keys from `low` to `high`, both included."""

    low: str
    high: str

    @classmethod
    def only(cls, key: str) -> "KeyRange":
        return cls(key, key)

    @classmethod
    def starting(cls, prefix: str) -> "KeyRange":
        return cls(prefix, prefix + _LAST_CHARACTER)


class Index(Protocol):
    """Finds records by number. Words are folded, and "*" in one stands for any characters."""

    def phrase(self, columns: Sequence[str], words: Sequence[str]) -> set[int]:
        """The records with these words in a row in one of the columns."""

    def near(self, columns: Sequence[str], words: Sequence[str], between: int) -> set[int]:
        """The records with all these words, at most `between` words from the first to the last."""

    def keyed(self, ranges: Iterable[KeyRange]) -> set[int]:
        """The records with a key in one of the ranges."""

    def keys(self, within: KeyRange, limit: int | None = None) -> list[str]:
        """The keys in use."""


def _listed(*items: str) -> str:
    return fold_beyond_ascii(_ITEM_END.join(filter(None, items))).replace(_ITEM_END, _BOUNDARY)


def _indexing_terms(article: Article) -> str:
    return _listed(
        *[heading.name for heading in article.mesh],
        *{qualifier.name for heading in article.mesh for qualifier in heading.qualifiers},
        *article.publication_types,
        *article.substances,
        *article.corporate_authors,
    )


def _citation(article: Article) -> str:
    return _listed(
        article.journal,
        article.journal_abbreviation,
        article.original_title,
        str(article.year or ""),
        article.volume,
        article.issue,
        article.pages,
        article.pmid,
        article.doi,
        article.pmcid,
        article.accession,
    )


COLUMNS: dict[str, Callable[[Article], str]] = {
    "title": lambda article: fold_beyond_ascii(article.title),
    "abstract": lambda article: _listed(article.abstract, article.other_abstract),
    "keywords": lambda article: _listed(*article.keywords),
    "indexing": _indexing_terms,
    "authors": lambda article: _listed(*article.authors),
    "affiliations": lambda article: _listed(*article.affiliations),
    "citation": _citation,
}


@lru_cache(maxsize=65_536)
def _heading_keys(heading: Heading) -> str:
    given = name_key(heading.name)
    keys = []
    # A renamed heading answers to its name in the record and to its name in the bundled trees.
    for name in {given, heading_for(given, heading.ui) or given}:
        keys.append(f"mh:{name}")
        if heading.is_major_topic:
            keys.append(f"majr:{name}")
        for qualifier in heading.qualifiers:
            subheading = name_key(qualifier.name)
            keys.append(f"sh:{subheading} mh:{name}/{subheading}")
            if heading.major or qualifier.major:
                keys.append(f"majr:{name}/{subheading}")
    return " ".join(keys)


@lru_cache(maxsize=16_384)
def _named(kind: str, names: tuple[str, ...]) -> str:
    return " ".join([f"{kind}:{name_key(name)}" for name in names if name])


def _author_keys(article: Article) -> str:
    names = ["/".join(surname_and_initials(author)) for author in article.authors]
    if not names:
        return ""
    return f"1au:{names[0]} lastau:{names[-1]} au:" + " au:".join(names)


@lru_cache(maxsize=16_384)
def _day(date: str) -> str:
    """YYYYMMDD. As in PubMed, a missing month is January and a missing day the 1st."""
    digits = "".join(words(date))
    return digits + "0101"[len(digits) - 4 :]


def _date_keys(article: Article) -> str:
    printed = article.print_date or (f"{article.year:04}" if article.year else "")
    online = article.electronic_date
    dates = (
        ("dp", printed),
        ("dp", "" if printed and online and _day(online) > _day(printed) else online),
        ("ppdat", printed),
        ("epdat", online),
        ("edat", article.entry_date),
        ("crdt", article.create_date),
        ("mhda", article.mesh_date),
        ("lr", article.revision_date),
    )
    return " ".join([f"{kind}:{_day(date)}" for kind, date in dates if date])


def _citation_keys(article: Article) -> str:
    values = (
        ("pmid", article.pmid and article.pmid.zfill(PMID_DIGITS)),
        ("aid", article.doi),
        ("aid", article.pmcid),
        ("vi", article.volume),
        ("ip", article.issue),
        ("pg", _FIRST_PAGE.split(article.pages, 1)[0]),
        ("sb", article.medline_status),
    )
    return " ".join([f"{kind}:{name_key(value)}" for kind, value in values if value])


def _presence_keys(article: Article) -> str:
    # Before it is indexed, nearly every PubMed record is just a "Journal Article".
    typed = article.publication_types and (
        article.mesh or article.publication_types != ("Journal Article",)
    )
    return (
        "has:record"
        + (" has:abstract" if article.abstract else "")
        + (" has:mesh" if article.mesh else "")
        + (" has:types" if typed else "")
        + (" has:keywords" if article.keywords else "")
        + (" has:affiliations" if article.affiliations else "")
    )


# The kinds of key, and what gives a record's keys of those kinds with spaces between them.
KEYS: dict[tuple[str, ...], Callable[[Article], str]] = {
    ("mh", "majr", "sh"): lambda article: " ".join(map(_heading_keys, article.mesh)),
    ("pt",): lambda article: _named("pt", article.publication_types),
    ("nm",): lambda article: _named("nm", article.substances),
    ("rn",): lambda article: _named("rn", article.registry_numbers),
    ("la",): lambda article: _named("la", article.languages),
    ("cn",): lambda article: _named("cn", article.corporate_authors),
    ("ta",): lambda article: _named(
        "ta", (article.journal, article.journal_abbreviation, *article.issns)
    ),
    ("au", "1au", "lastau"): _author_keys,
    ("dp", "ppdat", "epdat", "edat", "crdt", "mhda", "lr"): _date_keys,
    ("pmid", "aid", "vi", "ip", "pg", "sb"): _citation_keys,
    ("has",): _presence_keys,
}
