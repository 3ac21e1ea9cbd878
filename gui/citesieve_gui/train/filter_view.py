"""One kept filter: its held-out figures, its origin and its strongest terms."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHeaderView, QLabel, QTreeWidget, QTreeWidgetItem, QWidget

from citesieve.learning.filter import Term
from citesieve.reporting import filter_text as wording
from citesieve.state.filters import FilterSummary
from citesieve_gui.train.starting_values import READING_HELP, RECALL_HELP
from citesieve_gui.widgets.basics import card, column, label, row, tooltip

_FIGURES = {
    "Includes kept": RECALL_HELP,
    "Articles kept": READING_HELP,
    "Mean AUC": "The chance that an include scores above an exclude, averaged over five test "
    "folds. 0.5 is guessing, and 1 is perfect.",
    "Normalised utility": "(U_r × includes kept − excludes kept) / (U_r × all includes). "
    "1 is perfect, and 0 is no better than reading nothing.",
}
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
        self.figures: dict[str, QLabel] = {}
        tiles = []
        for name, help_text in _FIGURES.items():
            self.figures[name] = label(role="heading", wrap=False)
            caption = label(name, "muted", wrap=False)
            for text in (self.figures[name], caption):
                text.setToolTip(tooltip(help_text))
            tiles.append(column(self.figures[name], caption))
            tiles[-1].setSpacing(0)
        self.claims, self.origin = label(), label(role="muted")
        for text in (self.claims, self.origin):
            text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.terms_for = TermList("Counts for including")
        self.terms_against = TermList("Counts against")
        terms = row(self.terms_for, self.terms_against)
        scope = label("Of the decided articles, each scored without its own decision:", "muted")
        self.setLayout(
            column(card(scope, row(*tiles), self.claims, self.origin), terms, stretch=terms)
        )

    def show_filter(self, summary: FilterSummary) -> None:
        figures = summary.figures
        values = (
            f"{figures.recall:.1%}",
            f"{figures.share_to_read:.1%}",
            f"{figures.auc:.3f}",
            f"{figures.normalized_utility:.3f}",
        )
        for figure, value in zip(self.figures.values(), values, strict=True):
            figure.setText(value)
        claims = wording.recall_sentence, wording.auc_sentence, wording.choice_sentence
        self.claims.setText("\n".join(sentence(summary) for sentence in claims).strip())
        self.origin.setText(
            f"{wording.origin_sentence(summary)} {wording.settings_sentence(summary)}"
        )
        self.terms_for.show_terms(summary.terms_for)
        self.terms_against.show_terms(summary.terms_against)
