"""What a reviewer asks PubMed for: a query built from a form, or a list of PMIDs."""

import re
from collections.abc import Iterable
from datetime import date

from citesieve import limits
from citesieve.errors import CiteSieveError
from citesieve.formats.entries import Problem
from citesieve.formats.identifiers import read_lines


def build_query(
    topic: str = "",
    journals: Iterable[str] = (),
    start: str = "",
    end: str = "",
    has_abstract: bool = False,
) -> str:
    """Join the parts that are given. `start` and `end` are publication dates, year first."""
    names = [" ".join(journal.replace('"', " ").split()) for journal in journals]
    conditions = []
    if any(names):
        conditions.append("(" + " OR ".join(f'"{name}"[Journal]' for name in names if name) + ")")
    if start.strip() or end.strip():
        first, last = _pubmed_date(start, "1000"), _pubmed_date(end, "3000")
        if first[: len(last)] > last:
            raise CiteSieveError("The date range ends before it starts.")
        conditions.append(f'("{first}"[dp] : "{last}"[dp])')
    if has_abstract:
        conditions.append("hasabstract")
    if topic := topic.strip():
        conditions.insert(0, f"({topic})" if conditions else topic)
    return " AND ".join(conditions)


def _pubmed_date(typed: str, open_end: str) -> str:
    found = re.fullmatch(
        r"([0-9]{4})(?:[-/. ]([0-9]{1,2})(?:[-/. ]([0-9]{1,2}))?)?", typed.strip() or open_end
    )
    parts = [int(part) for part in found.groups() if part] if found else [0]
    try:
        date(*(*parts, 1, 1)[:3])
    except ValueError:
        raise CiteSieveError(
            f"“{typed.strip()}” is not a date with the year first, "
            "such as 2020, 2020-03 or 2020-03-31."
        ) from None
    return "/".join(f"{part:02}" for part in parts)


def parse_pmids(text: str) -> list[str]:
    """The distinct PMIDs of a list, in order. A line that holds anything else is refused."""
    pmids: dict[str, None] = {}
    for item in read_lines(text.splitlines()):
        if isinstance(item, Problem) or not item.article.pmid:
            raise CiteSieveError(
                f"The list has something other than PMIDs on {item.place}. Correct or remove it."
            )
        pmids[item.article.pmid] = None
        if len(pmids) > limits.MAX_RECORDS:
            raise CiteSieveError(f"A list may hold {limits.MAX_RECORDS:,} PMIDs.")
    if not pmids:
        raise CiteSieveError("The list holds no PMID.")
    return list(pmids)
