"""One kept filter: its held-out figures, its origin and its strongest terms."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem, QWidget

from citesieve.learning.filter import Term
from citesieve.reporting import filter_text as wording
from citesieve.state.filters import FilterSummary
from citesieve_gui.widgets.basics import card, column, fold, label, row, tooltip

_KINDS = {
    "words": "word",
    "mesh": "MeSH",
    "entities": "substance",
    "publication_types": "type",
    "journal": "journal",
    "keywords": "keyword",
}


class TermList(QTreeWidget):
    def __init__(self, heading: str) -> None:
        super().__init__()
        self.setRootIsDecorated(False)
        self.setAlternatingRowColors(True)
        self.setAccessibleName(heading)
        self.setHeaderLabels([heading, "Kind"])
        self.setToolTip(tooltip("The terms with the largest weights, strongest first."))
        self.setMinimumHeight(150)
        self.header().setStretchLastSection(False)
        self.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.header().setSectionResizeMode(1, QHeaderView.ResizeMode.ResizeToContents)

    def show_terms(self, terms: Sequence[Term]) -> None:
        self.clear()
        for term in terms:
            item = QTreeWidgetItem(self, [term.spelling, _KINDS[term.field]])
            item.setToolTip(0, tooltip(f"{term.spelling}: weight {term.weight:+.3f}"))


class FilterView(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.answer, self.claims = label(role="section"), label()
        self.origin, self.details = label(role="muted"), label(role="muted")
        for text in (self.answer, self.claims, self.origin, self.details):
            text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.show_details = fold("Advanced", self.details)
        self.terms_for = TermList("Counts for including")
        self.terms_against = TermList("Counts against")
        terms = row(self.terms_for, self.terms_against)
        origin = row(self.origin, self.show_details, stretch=self.origin)
        about = card(self.answer, self.claims, origin, self.details)
        self.setLayout(column(about, terms, stretch=terms))

    def show_filter(self, summary: FilterSummary) -> None:
        self.answer.setText(wording.answer_sentence(summary))
        self.claims.setText(wording.bound_sentence(summary))
        self.origin.setText(wording.origin_sentence(summary))
        details = (
            wording.auc_sentence(summary),
            f"Normalised utility {summary.figures.normalized_utility:.3f}.",
            wording.choice_sentence(summary),
            wording.settings_sentence(summary),
        )
        self.details.setText(" ".join(filter(None, details)))
        self.terms_for.show_terms(summary.terms_for)
        self.terms_against.show_terms(summary.terms_against)
