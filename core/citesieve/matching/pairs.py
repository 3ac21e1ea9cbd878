"""Whether two records are the same article."""

from collections.abc import Iterator
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

from rapidfuzz.distance import OSA

from citesieve.matching.citation import Citation
from citesieve.matching.titles import Likeness, Title, could_be_same, differ_in_one_word, likeness


class Grade(IntEnum):
    DIFFERENT = 0
    POSSIBLE = 1
    UNOPPOSED = 2
    """Certain, unless a record fits two different articles equally well."""
    CERTAIN = 3


class _Evidence(NamedTuple):
    """Each field agrees (True), disagrees (False) or is missing from a record (None)."""

    title: Likeness
    telling: bool
    authors: bool | None
    year: bool | None
    journal: bool | None
    volume: bool | None
    issue: bool | None
    pages: bool | None
    doi: bool | None
    abstract: bool | None


def _equal(first: object, second: object) -> bool | None:
    return first == second if first and second else None


def _same_surname(first: tuple[str, ...], second: tuple[str, ...]) -> bool:
    if first == second:
        return True
    one, other = "".join(first), "".join(second)
    if one == other or (len(one) > 4 and OSA.distance(one, other) <= 1):
        return True
    return any(len(word) > 3 and word in second for word in first)


def _authors(first: Citation, second: Citation) -> bool | None:
    if not first.surnames or not second.surnames:
        return None
    if _same_surname(first.surnames[0], second.surnames[0]):
        return True
    # A first author's name may be cut or turned differently; the co-authors then settle it.
    later = [
        _same_surname(*two) for two in zip(first.surnames[1:], second.surnames[1:], strict=False)
    ]
    if len(later) >= 2 and all(later):
        return True
    if first.first_author.issuperset(second.surnames[0]) or second.first_author.issuperset(
        first.surnames[0]
    ):
        return True
    # Names in another script say nothing either way.
    return False if first.surnames[0][0].isascii() == second.surnames[0][0].isascii() else None


def _shortens(short: str, word: str) -> bool:
    letters = iter(word)
    return short[0] == word[0] and all(letter in letters for letter in short)


@lru_cache(maxsize=65_536)
def _same_journal(first: tuple[str, ...], second: tuple[str, ...]) -> bool:
    shorter, longer = sorted((first, second), key=len)
    if "".join(shorter) in ("".join(longer), "".join(word[0] for word in longer)):
        return True
    return len(shorter) == len(longer) and all(
        _shortens(*sorted(pair, key=len)) for pair in zip(shorter, longer, strict=True)
    )


def _journal(first: Citation, second: Citation) -> bool | None:
    if not first.journals or not second.journals:
        return None
    return any(_same_journal(one, other) for one in first.journals for other in second.journals)


def _pages(first: Citation, second: Citation) -> bool | None:
    if not first.first_page or not second.first_page:
        return None
    if first.first_page == second.first_page:
        return True
    # Online journals are cited by article number in one database and as "1-9" in another.
    for whole, numbered in ((first, second), (second, first)):
        if whole.first_page == 1 < whole.last_page and numbered.first_page == numbered.last_page:
            return None
    # A slip in the first page; a reply on the last page of a letter is not one.
    return first.last_page == second.last_page > 0 and all(
        abs(record.last_page - record.first_page) > 2 for record in (first, second)
    )


def _span_same_pages(first: Citation, second: Citation) -> bool:
    """A very long run is more likely a whole supplement than one paper."""
    return first.last_page == second.last_page > 0 and 0 < first.last_page - first.first_page < 100


def _title_pairs(first: Citation, second: Citation) -> Iterator[tuple[Title, Title]]:
    """One database may give the English title and another the original."""
    yield first.title, second.title
    if first.other_title:
        yield first.other_title, second.title
    if second.other_title:
        yield first.title, second.other_title


def belie_their_pmid(first: Citation, second: Citation) -> bool:
    """Whether two records of one PMID are different papers, as when it was filled down."""
    if (first.is_from_pubmed and second.is_from_pubmed) or first.title == second.title:
        return False
    if not first.title.letters or not second.title.letters:
        return _authors(first, second) is False
    pages, authors = _pages(first, second), _authors(first, second)
    # A translation has another title, but the same place.
    if (pages and authors is not False) or _equal(first.abstract, second.abstract):
        return False
    title = max(likeness(*titles) for titles in _title_pairs(first, second))
    if title == Likeness.SAME:
        return _numbers_differ(first, second)
    is_revised = title >= Likeness.SIMILAR and not _numbers_differ(first, second)
    return not is_revised or False in (pages, authors)


def contradict(first: Citation, second: Citation) -> bool:
    """Whether something rules out merging the two unasked, even by way of a third record."""
    if (same_pmid := _equal(first.pmid, second.pmid)) is not None:
        return not same_pmid or belie_their_pmid(first, second)
    if first.registration or second.registration:
        return first.registration != second.registration
    same_doi = _equal(first.doi, second.doi)
    if same_doi is False or first.title.kind != second.title.kind:
        return True
    if _numbers_differ(first, second):
        return True
    return not same_doi and False in (_equal(first.volume, second.volume), _pages(first, second))


def _numbers_differ(first: Citation, second: Citation) -> bool:
    return first.title.letters != second.title.letters and (
        _equal(first.title.numbers, second.title.numbers) is False
    )


def _are_plainly_different(first: Citation, second: Citation) -> bool:
    """A short cut for most pairs: in different volumes, only the same title would count."""
    if _equal(first.volume, second.volume) is not False or first.title.kind or second.title.kind:
        return False
    if first.doi == second.doi != "" or first.abstract == second.abstract != "":
        return False
    return not any(could_be_same(*titles) for titles in _title_pairs(first, second))


def _grade_registrations(first: Citation, second: Citation) -> Grade:
    """A trial may be in two registers, and a reference manager may have lost its number."""
    if first.registration == second.registration:
        return Grade.CERTAIN
    is_one_register = first.registration[:3] == second.registration[:3] != "EUC"
    is_paper = any(each.pmid or each.volume for each in (first, second))
    is_same = first.title.is_telling and likeness(first.title, second.title) == Likeness.SAME
    return Grade.POSSIBLE if is_same and not (is_one_register or is_paper) else Grade.DIFFERENT


def _fill_the_same_pages(first: Citation, second: Citation, seen: _Evidence) -> bool:
    """A volume has one paper on a run of pages, however its title or its authors are given.

    Letters and abstracts share shorter runs.
    """
    if not (seen.volume and seen.year and seen.telling and _span_same_pages(first, second)):
        return False
    if first.first_page != second.first_page or first.is_from_meeting or second.is_from_meeting:
        return False
    length = first.last_page - first.first_page + 1
    if seen.title == Likeness.SAME:
        return length >= 5 and bool(seen.journal)
    # Sister papers differ so, and one's citation is easily copied to the other.
    if first.title.numbers != second.title.numbers or differ_in_one_word(first.title, second.title):
        return False
    is_alike = seen.title >= (Likeness.RELATED if length >= 4 else Likeness.SIMILAR)
    return bool(seen.authors and seen.journal) and length >= 3 and is_alike


def grade(first: Citation, second: Citation) -> Grade:
    same_pmid = _equal(first.pmid, second.pmid)
    if same_pmid:
        return Grade.POSSIBLE if belie_their_pmid(first, second) else Grade.CERTAIN
    if first.registration or second.registration:
        return _grade_registrations(first, second)
    if _are_plainly_different(first, second):
        return Grade.DIFFERENT
    title = max(likeness(*titles) for titles in _title_pairs(first, second))
    doi, pages = _equal(first.doi, second.doi), _pages(first, second)
    untitled = not (first.title.letters and second.title.letters)
    if title == Likeness.DIFFERENT and not (doi or pages or untitled):
        return Grade.DIFFERENT
    evidence = _Evidence(
        title,
        first.title.is_telling and second.title.is_telling,
        _authors(first, second),
        _equal(first.year, second.year),
        _journal(first, second),
        _equal(first.volume, second.volume),
        _equal(first.issue, second.issue),
        pages,
        doi,
        _equal(first.abstract, second.abstract),
    )
    years_apart = abs(first.year - second.year) if evidence.year is False else 0
    if years_apart <= 1 and (sure := _sure_grade(first, second, evidence)):
        return sure
    if same_pmid is False:
        possible = title >= Likeness.CONTAINED and _is_republished(first, second, evidence)
    else:
        possible = _is_possible(first, second, evidence, years_apart)
    return Grade.POSSIBLE if possible else Grade.DIFFERENT


def _sure_grade(first: Citation, second: Citation, seen: _Evidence) -> Grade | None:
    if contradict(first, second):
        return None
    if _fill_the_same_pages(first, second, seen):
        return Grade.CERTAIN
    if seen.authors is False:
        return None
    if _is_certain(first, second, seen):
        return Grade.CERTAIN
    return Grade.UNOPPOSED if _is_unopposed(first, second, seen) else None


def _is_certain(first: Citation, second: Citation, seen: _Evidence) -> bool:
    """The records name the same place in the literature, and the same work."""
    same_numbers = first.title.numbers == second.title.numbers
    if seen.doi:
        # A supplement's abstracts can all carry the supplement's DOI.
        is_one_item = seen.telling or seen.abstract or (seen.authors and seen.pages is not False)
        if seen.title == Likeness.SAME and is_one_item:
            return True
        if first == second and first.abstract:
            return True
    if not seen.pages or not (seen.volume or seen.doi or (seen.journal and seen.year)):
        return False
    if seen.title == Likeness.SAME and seen.telling:
        return bool(seen.authors or (seen.journal and seen.issue is not False))
    if not seen.authors or not (seen.journal or seen.issue or seen.doi):
        return False
    if seen.title == Likeness.SAME:
        if seen.volume and seen.year and _span_same_pages(first, second) and first.surnames[1:]:
            return True
        return seen.issue is not False and (seen.journal is not False or len(first.surnames) > 1)
    # One team can have two abstracts on a page, but not two papers on the same run of pages.
    is_paper = _span_same_pages(first, second)
    return is_paper and same_numbers and seen.title == Likeness.CONTAINED


def _is_unopposed(first: Citation, second: Citation, seen: _Evidence) -> bool:
    """The same title, with too little else to place the records but nothing against."""
    if seen.title != Likeness.SAME or first.is_from_meeting != second.is_from_meeting:
        return False
    if seen.journal is False or (seen.year is False and not seen.volume):
        return False
    if first.is_in_supplement != second.is_in_supplement:
        return False
    if seen.abstract and (seen.telling or seen.authors):
        return bool(seen.journal or seen.volume or not (first.journals or second.journals))
    if not seen.telling or seen.issue is False:
        return False
    if seen.authors and seen.year and seen.journal:
        return True
    return first == second and bool(seen.authors or not first.journals)


def _is_republished(first: Citation, second: Citation, seen: _Evidence) -> bool:
    """Two PMIDs are two publications, so only a close repeat is worth a reviewer's look."""
    if seen.doi and seen.authors is not False:
        return True
    if not (seen.telling and seen.authors) or abs(first.year - second.year) > 1:
        return False
    return seen.title == Likeness.SAME or first.title.kind != second.title.kind


def _is_possible(first: Citation, second: Citation, seen: _Evidence, years_apart: int) -> bool:
    if seen.doi:
        return seen.authors is not False or seen.title >= Likeness.SIMILAR
    same_place = seen.pages and seen.volume and years_apart <= 1
    if same_place and seen.title >= Likeness.SIMILAR:
        return seen.telling or seen.authors is not False
    if seen.pages and seen.authors and seen.volume is not False and years_apart <= 1:
        # Without a title, or with one in another language, a paper is known by its place.
        is_paper = _span_same_pages(first, second)
        untitled = not (first.title.letters and second.title.letters)
        other_script = first.title.letters.isascii() != second.title.letters.isascii()
        if is_paper or untitled or other_script or seen.title >= Likeness.SIMILAR:
            return True
    if seen.abstract and seen.authors is not False:
        return True
    if not seen.telling:
        return seen.title == Likeness.SAME and bool(
            seen.authors and False not in (seen.year, seen.journal, seen.pages)
        )
    return _titles_suggest(first, second, seen, years_apart)


def _titles_suggest(first: Citation, second: Citation, seen: _Evidence, years_apart: int) -> bool:
    if "erratum" in (first.title.kind, second.title.kind):
        return seen.title >= Likeness.SIMILAR and seen.journal is not False and years_apart <= 2
    if years_apart > 1 or (seen.title < Likeness.SAME and _numbers_differ(first, second)):
        return False
    if seen.year is seen.volume is seen.pages is False:
        return False
    if seen.authors is False:
        return seen.title >= Likeness.CONTAINED and bool(seen.journal and seen.volume)
    if seen.title == Likeness.SAME:
        return True
    placed_apart = False in (seen.volume, seen.pages, seen.journal, seen.doi)
    if seen.title == Likeness.CONTAINED and seen.authors and seen.volume and seen.journal:
        return True
    if seen.title >= Likeness.SIMILAR:
        return not placed_apart
    return seen.title == Likeness.RELATED and bool(seen.authors and seen.year and not placed_apart)
