"""Finding the project's articles that the records of another file stand for."""

from collections import defaultdict
from typing import NamedTuple

from rapidfuzz.fuzz import ratio

from citesieve.article import Article
from citesieve.progress import Progress, silent, tracked
from citesieve.project.project import Project
from citesieve.text.folding import words
from citesieve.text.names import parse_name

_DISTINCTIVE_TITLE = 30
_SIMILAR_TITLE = 80


class Located(NamedTuple):
    """`articles` holds several only for unmerged copies. `candidates` is set when none is sure."""

    articles: frozenset[int] = frozenset()
    candidates: frozenset[int] = frozenset()

    @property
    def why_not(self) -> str:
        if self.candidates:
            return f"could be any of {len(self.candidates)} articles; add its PMID"
        return "is not in the project"


class _Marks(NamedTuple):
    pmid: str
    doi: str
    title: str
    year: int | None
    author: frozenset[str]
    surname: frozenset[str]


def _letters(text: str) -> str:
    return "".join(words(text))


def _name_words(name: str) -> frozenset[str]:
    return frozenset(word for word in map(_letters, name.split()) if len(word) > 1)


def _marks(article: Article) -> _Marks:
    first = next(iter(article.authors), "")
    author, surname = _name_words(first), _name_words(parse_name(first).surname)
    return _Marks(article.pmid, article.doi, _letters(article.title), article.year, author, surname)


def describe(article: Article) -> str:
    identifier = f"PMID {article.pmid}" if article.pmid else article.doi
    title = article.title if len(article.title) <= 70 else f"{article.title[:69]}…"
    return f"{title} ({identifier})" if title and identifier else title or identifier or "a blank"


class Locator:
    """By PMID, else DOI, else the whole title. A doubt is never settled by guessing."""

    def __init__(self, project: Project, progress: Progress = silent) -> None:
        catalog = project.catalog
        records = [r for article in catalog.articles for r in catalog.members(article)]
        self._known: dict[tuple[str, str], list[tuple[int, _Marks]]] = defaultdict(list)
        read = tracked(project.read_records(records), progress, "Reading articles", len(records))
        for record, marks in zip(records, map(_marks, read), strict=True):
            for name in ("pmid", "doi", "title"):
                if key := getattr(marks, name):
                    self._known[name, key].append((catalog.article_of[record], marks))

    def locate(self, article: Article) -> Located:
        wanted = _marks(article)
        if same := self._known.get(("pmid", wanted.pmid)):
            # A PMID that was filled down a column must not label another paper.
            if own := frozenset(found for found, marks in same if _fits_pmid(wanted, marks)):
                return Located(own)
            wanted = wanted._replace(pmid="")
        for name, fits in (("doi", _fits_doi), ("title", _fits_title)):
            known = self._known.get((name, getattr(wanted, name)), ())
            fitting = [
                (found, marks)
                for found, marks in known
                if not (wanted.pmid and marks.pmid) and fits(wanted, marks)
            ]
            if fitting:
                return _narrowed(wanted, fitting)
        return Located()


def _fits_pmid(wanted: _Marks, known: _Marks) -> bool:
    """A translated title has the same author and year."""
    is_same_work = bool(wanted.surname & known.author) and wanted.year == known.year
    return is_same_work or _fits_doi(wanted, known) or wanted.title in known.title


def _fits_doi(wanted: _Marks, known: _Marks) -> bool:
    """All the abstracts of a supplement may share one DOI."""
    shorter, longer = sorted((wanted.title, known.title), key=len)
    return longer.startswith(shorter) or ratio(shorter, longer) >= _SIMILAR_TITLE


def _fits_title(wanted: _Marks, known: _Marks) -> bool:
    if wanted.doi and known.doi:
        return False
    if wanted.year and known.year and abs(wanted.year - known.year) > 1:
        return False
    if wanted.author and known.author:
        # One of the two may have been written with the surname at the other end.
        return bool(wanted.surname & known.author or known.surname & wanted.author)
    return (
        len(wanted.title) >= _DISTINCTIVE_TITLE
        or not (wanted.author or wanted.year)
        or (wanted.year == known.year)
    )


def _narrowed(wanted: _Marks, fitting: list[tuple[int, _Marks]]) -> Located:
    for name in ("title", "year"):
        exact = [pair for pair in fitting if getattr(pair[1], name) == getattr(wanted, name)]
        fitting = exact or fitting
    articles = frozenset(found for found, _ in fitting)
    return Located(articles) if len(articles) == 1 else Located(candidates=articles)
