"""Dates and PMIDs, alone or as "from:to", as ranges of keys."""

import re
from datetime import date, timedelta

from citesieve.query.index import PMID_DIGITS, KeyRange
from citesieve.query.syntax import QueryError, Term

_DATE = re.compile(r"([0-9]{4})(?:[/-]([0-9]{1,2})(?:[/-]([0-9]{1,2}))?)?")
_RECENT = re.compile(r"last ([0-9]{1,3}) (day|month|year)s?", re.IGNORECASE)
_DAYS = {"day": 1, "month": 30.4375, "year": 365.25}
_PMIDS = re.compile(rf"([0-9]{{1,{PMID_DIGITS}}})(?::([0-9]{{1,{PMID_DIGITS}}}))?")


def date_range(term: Term) -> KeyRange:
    if recent := _RECENT.fullmatch(term.text.strip()):
        since = date.today() - timedelta(int(recent[1]) * _DAYS[recent[2].lower()])
        return KeyRange(f"{term.field}:{since:%Y%m%d}", f"{term.field}:99991231")
    start, colon, end = term.text.partition(":")
    low, high = _day(start, term, 1, 1), _day(end if colon else start, term, 12, 31)
    return _ordered(low, high, term)


def _day(text: str, term: Term, usual_month: int, usual_day: int) -> str:
    parts = _DATE.fullmatch(text.strip())
    if parts:
        month, day = int(parts[2] or usual_month), int(parts[3] or usual_day)
        if 1 <= month <= 12 and 1 <= day <= 31:
            return f"{parts[1]}{month:02}{day:02}"
    raise QueryError(
        f"“{term.text}” is not a date. Write 2020, 2020/06 or 2020/06/30, "
        "and a range as 2015:2020.",
        term.position,
    )


def pmid_ranges(term: Term) -> list[KeyRange]:
    ranges = []
    listed = ":".join(part.strip() for part in term.text.split(":"))
    for text in re.findall(r"[^\s,;]+", listed):
        if not (ends := _PMIDS.fullmatch(text)):
            raise QueryError(f"“{text}” is not a PMID.", term.position)
        low, high = ends[1].zfill(PMID_DIGITS), (ends[2] or ends[1]).zfill(PMID_DIGITS)
        ranges.append(_ordered(low, high, term))
    return ranges


def _ordered(low: str, high: str, term: Term) -> KeyRange:
    if low > high:
        raise QueryError(f"The range “{term.text}” ends before it starts.", term.position)
    return KeyRange(f"{term.field}:{low}", f"{term.field}:{high}")
