"""Records in columns, with the words in which they differ marked."""

import html
from collections.abc import Callable, Sequence
from typing import NamedTuple

from PySide6.QtWidgets import QTextBrowser
from rapidfuzz.distance import Indel

from citesieve.article import Article
from citesieve.project.project import Project
from citesieve.state.seat import outcomes
from citesieve.text.folding import words
from citesieve_gui.theme import colours

_SHOWN_CHARACTERS = 4000
_FIELDS: dict[str, Callable[[Article], str]] = {
    "Title": lambda article: article.title,
    "Original title": lambda article: article.original_title,
    "Authors": lambda article: "; ".join(article.authors[:12] + article.corporate_authors),
    "Journal": lambda article: article.journal or article.journal_abbreviation,
    "Year": lambda article: str(article.year or ""),
    "Volume": lambda article: article.volume,
    "Issue": lambda article: article.issue,
    "Pages": lambda article: article.pages,
    "DOI": lambda article: article.doi,
    "PMID": lambda article: article.pmid,
    "Type": lambda article: "; ".join(article.publication_types),
    "Abstract": lambda article: article.abstract,
}


class Side(NamedTuple):
    heading: str
    article: Article
    found_by: str
    verdicts: str


def side(project: Project, heading: str, article: Article, records: Sequence[int]) -> Side:
    """Only the reviewer's own decisions are shown, so that screening stays blind."""
    catalog = project.catalog
    uuids = {project.records.uuid_of[record] for record in records}
    verdicts = {
        decision.verdict.capitalize()
        for decision in outcomes(project)[catalog.article_of[records[0]]].decisions
        if decision.event.subject in uuids and decision.event.reviewer == project.reviewer
    }
    searches = dict.fromkeys(catalog.search_of(record).name for record in records)
    return Side(heading, article, "; ".join(searches), " and ".join(sorted(verdicts)))


def differing(text: str, others: Sequence[str]) -> list[tuple[str, bool]]:
    """Each word, and whether another text lacks it there. Case and punctuation do not count."""
    parts = text.split()
    marked: set[int] = set()
    for other in filter(None, others):
        edits = Indel.editops(_comparable(parts), _comparable(other.split()))
        marked.update(edit.src_pos for edit in edits if edit.tag == "delete")
    return [(part, place in marked and bool(words(part))) for place, part in enumerate(parts)]


def _comparable(parts: list[str]) -> list[str]:
    return [" ".join(words(part)) for part in parts]


class SideBySide(QTextBrowser):
    def __init__(self) -> None:
        super().__init__(openLinks=False)
        self.setTabChangesFocus(True)
        self.setAccessibleName("The records side by side")

    def show_sides(self, sides: Sequence[Side]) -> None:
        width = 88 // len(sides)
        headings = "".join(
            f"<th align='left' width='{width}%'>{html.escape(one.heading)}</th>" for one in sides
        )
        rows = [
            (name, [read(one.article)[:_SHOWN_CHARACTERS] for one in sides], True)
            for name, read in _FIELDS.items()
        ]
        rows[-1:-1] = [
            ("Found by", [one.found_by for one in sides], False),
            ("Your decision", [one.verdicts for one in sides], True),
        ]
        shown = (row for row in rows if any(row[1]))
        body = "".join(self._row(*row, striped=place % 2 == 0) for place, row in enumerate(shown))
        self.setHtml(
            "<table width='100%' cellspacing='0' cellpadding='5'>"
            f"<tr><th width='12%'></th>{headings}</tr>{body}</table>"
        )

    def _row(self, name: str, texts: list[str], compared: bool, *, striped: bool) -> str:
        palette = colours()
        mark = f"<b style='background-color: {palette.maybe_wash}'><u>%s</u></b>"
        cells = f"<td style='color: {palette.muted}'>{name}</td>"
        for text in texts:
            parts = differing(text, texts if compared else [])
            shown = " ".join((mark if differs else "%s") % html.escape(p) for p, differs in parts)
            cells += f"<td>{shown or '–'}</td>"
        return f"<tr bgcolor='{palette.stripe if striped else palette.base}'>{cells}</tr>"
