"""Plain lists of PMIDs and DOIs."""

import re
from collections.abc import Iterable, Iterator
from typing import TextIO

from citesieve.article import Article
from citesieve.formats.entries import Entry, Problem, Reading
from citesieve.formats.source import Source
from citesieve.formats.values import parse_doi, parse_pmid, within_limit

_PREFIX = re.compile(r"\b(?:pmids?|pubmed ids?|dois?)\b(?!\.)\s*:?|\[(?:pmid|uid)\]|\bOR\b", re.I)
_NUMBERING = re.compile(r"\s*\d{1,4}[.)]\s+(?=\S)")
_GROUPED = re.compile(r"\d{1,2}([,. ])\d{3}\1\d{3}")


def _identifiers(line: str) -> list[Article] | None:
    """The articles that a line lists, or None if it holds anything else."""
    line = _PREFIX.sub(" ", _NUMBERING.sub("", line, count=1) if _NUMBERING.match(line) else line)
    line = line.replace('"', " ").strip()
    if _GROUPED.fullmatch(line):
        return [Article(pmid=parse_pmid(line))]
    articles = []
    for word in re.split(r"\s+|[,;](?=10\.\d{4})", line):
        if doi := parse_doi(word):
            articles.append(Article(doi=doi))
            continue
        for part in filter(None, re.split("[,;|]", word)):
            if not (pmid := parse_pmid(part)):
                return None
            articles.append(Article(pmid=pmid))
    return articles


def is_list(head: str) -> bool:
    """Whether identifiers, and little else, make up the text."""
    lines = [_identifiers(line[:2000]) for line in head.split("\n", 300)[:300] if line.strip()]
    listed = [articles for articles in lines if articles]
    others = sum(articles is None for articles in lines)
    # Short numbers side by side are a table's labels or years, not PMIDs.
    tabular = listed and all(
        len(articles) > 1 and any(0 < len(article.pmid) < 5 for article in articles)
        for articles in listed
    )
    return bool(listed) and others <= len(listed) and not tabular


def read(source: Source) -> Reading:
    return read_lines(source.lines())


def read_lines(lines: Iterable[str]) -> Iterator[Entry | Problem]:
    for number, line in enumerate(lines, 1):
        articles = _identifiers(within_limit(line, f"line {number}"))
        if articles is None:
            yield Problem(f"line {number}", f"“{line.strip()[:60]}” is no PMID or DOI")
        else:
            yield from (Entry(article, f"line {number}") for article in articles)


def write(file: TextIO, entries: Iterable[Entry]) -> None:
    file.writelines(f"{entry.article.pmid}\n" for entry in entries if entry.article.pmid)
