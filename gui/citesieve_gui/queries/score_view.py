"""How a query fares against the decisions."""

from PySide6.QtWidgets import QWidget

from citesieve.evaluation.rates import Estimate
from citesieve.state.queries import QueryScore
from citesieve.wording import counted
from citesieve_gui.session import Session
from citesieve_gui.widgets.article_table import AUTHOR, TITLE, YEAR, ArticleTable
from citesieve_gui.widgets.basics import card, column, label, panel, row, tooltip

_HELP = {
    "Sensitivity": "The share of your includes that the query finds.",
    "Specificity": "The share of your excludes that the query leaves out.",
    "Precision": "The share of includes among the decided articles that the query finds.",
}


class _Rate:
    def __init__(self, name: str, with_interval: bool) -> None:
        self._name, self._with_interval = name, with_interval
        self.value, self.detail = label(role="section"), label(role="muted")
        self.card = card(self.value, self.detail)
        self.card.setToolTip(tooltip(f"{_HELP[name]} The interval is Wilson's."))
        self.card.setAccessibleDescription(_HELP[name])

    def show(self, estimate: Estimate | None, counts: str) -> None:
        self.value.setText(f"{self._name} {estimate.value:.1%}" if estimate else f"{self._name} –")
        interval = f"95% interval {estimate.low:.1%} to {estimate.high:.1%}" if estimate else ""
        self.detail.setText(f"{counts}\n{interval}" if self._with_interval else counts)


class ScoreView(QWidget):
    def __init__(self, session: Session, scope: str = "", with_intervals: bool = True) -> None:
        """`scope` replaces the words on which decisions were counted."""
        super().__init__()
        self._session, self._scope = session, scope
        self.summary = label(role="section")
        self.sensitivity, self.specificity, self.precision = rates = [
            _Rate(name, with_intervals) for name in _HELP
        ]
        self.missed_heading = label()
        self.missed = ArticleTable(
            session.project, [TITLE, AUTHOR, YEAR], "Includes that the query misses"
        )
        self.missed.setMinimumHeight(50)
        cards = row(*(rate.card for rate in rates))
        self._scored = panel(column(cards, self.missed_heading, self.missed, stretch=self.missed))
        layout = column(self.summary, self._scored, stretch=self._scored)
        layout.addStretch()
        self.setLayout(layout)

    def say(self, text: str) -> None:
        self.summary.setText(text)
        self.missed.show_articles([])
        self._scored.hide()

    def show_score(self, score: QueryScore) -> None:
        counts, total = score.counts, len(self._session.project.catalog.articles)
        found = f"Finds {len(score.matches.articles):,} of {counted(total, 'article')}."
        if not counts.includes + counts.excludes:
            advice = "Include and exclude some" if total else "Import a search and screen it"
            self.say(f"{found} {advice} to see how well the query does.")
            return
        decided = counted(counts.includes + counts.excludes, "decision")
        self.summary.setText(f"{found} " + (self._scope or f"Scored against {decided}:"))
        hits = counts.true_positives
        self.sensitivity.show(counts.sensitivity, f"Finds {hits:,} of {counts.includes:,} includes")
        self.specificity.show(
            counts.specificity,
            f"Leaves out {counts.true_negatives:,} of {counts.excludes:,} excludes",
        )
        self.precision.show(counts.precision, f"{hits:,} of {counts.selected:,} found are includes")
        self.missed_heading.setText(
            f"It misses {counted(len(score.missed), 'include')}:"
            if score.missed
            else "It misses none of your includes."
        )
        self.missed.show_articles(score.missed)
        self._scored.show()
