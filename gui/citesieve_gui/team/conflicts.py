"""Agreement between reviewers, and the queue in which their conflicts are settled."""

from pathlib import Path

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QDesktopServices, QPalette
from PySide6.QtWidgets import QCheckBox, QComboBox, QScrollArea

from citesieve.article import Article, Stage, Verdict
from citesieve.errors import CiteSieveError
from citesieve.reporting.status_text import WHICH_COUNTS, agreement_sentence, overall_sentence
from citesieve.review.screening import undo
from citesieve.review.screening.decisions import record_consensus
from citesieve.review.screening.pdfs import first_pdf, places
from citesieve.review.team.merging import keep_finished
from citesieve.state.agreement import agreements, overall_agreement
from citesieve.state.outcomes import Status
from citesieve.state.people import reviewers
from citesieve.state.protocol import protocol
from citesieve.state.reopened import reopened
from citesieve.state.reports import reports
from citesieve.state.seat import Outcomes, outcomes
from citesieve.wording import counted
from citesieve_gui.session import Session
from citesieve_gui.widgets.article_table import TITLE, ArticleTable, Column
from citesieve_gui.widgets.basics import Notice, button, card, column, label, named, row, tooltip
from citesieve_gui.widgets.deciding import (
    DecisionBar,
    key_action,
    outcome_lines,
    status_colour,
    status_text,
)
from citesieve_gui.widgets.dialog import ProjectDialog
from citesieve_gui.widgets.reading_pane import ReadingPane

_KAPPA_HELP = (
    "Cohen's kappa is agreement beyond chance over include, maybe and exclude: 1 is perfect and 0 "
    "is chance. It uses the votes cast before seeing each other's.  With few includes it "
    "can be low although most decisions agree."
)


class ConflictsDialog(ProjectDialog):
    def __init__(self, session: Session) -> None:
        super().__init__(session, "Agreement and conflicts", 860)
        self.stage = named(QComboBox(), "Stage")
        self.stage.addItem("Titles and abstracts", Stage.ABSTRACT.value)
        self.stage.addItem("Full texts", Stage.FULL_TEXT.value)
        if not self._conflicts(Stage.ABSTRACT) and self._conflicts(Stage.FULL_TEXT):
            self.stage.setCurrentIndex(1)
        self.stage.currentIndexChanged.connect(self._list)
        self.show_settled = QCheckBox("Show settled ones too")
        self.show_settled.toggled.connect(self._list)
        self.agreement, self.count, self.positions = label(), label(role="section"), label()
        self.agreement.setToolTip(tooltip(_KAPPA_HELP))
        self.agreement.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._earlier: dict[int, Verdict] = {}
        standing = Column(
            "Standing",
            118,
            self._standing,
            lambda article: status_colour(self._view[article].status),
        )
        self.table = ArticleTable(session.project, [standing, TITLE], "Conflicts")
        self.table.setSelectionMode(ArticleTable.SelectionMode.SingleSelection)
        self.table.setMinimumWidth(260)
        self.table.setMaximumWidth(380)
        self.table.selection_changed.connect(self._show_selection)
        self.reading = ReadingPane(session, smaller=1)
        self.reading.setPlaceholderText("Articles on which two reviewers differ are shown here.")
        self.bar = DecisionBar(self)
        self.bar.decided.connect(self._settle)
        undoing = key_action(self, "Undo", ["Ctrl+Z"], self._undo)
        self._undo_button = button("Undo", undoing.trigger)
        self._pdf: list[Path] = []
        self.open_pdf = button("Open the PDF", self._open_pdf)
        deciding = row(
            label("Consensus", "section", wrap=False),
            self.bar,
            None,
            self.open_pdf,
            self._undo_button,
        )
        middle = row(self.table, column(self.reading, self.positions, deciding))
        self.reopened = Notice()
        self.keep = button("Keep them as they were", lambda: self.attempt(keep_finished))
        self.reopened.offer(self.keep)
        # Five reviewers make ten pairs.
        pairs = named(QScrollArea(widgetResizable=True), "Agreement")
        pairs.setWidget(self.agreement)
        pairs.setFrameShape(QScrollArea.Shape.NoFrame)
        pairs.setBackgroundRole(QPalette.ColorRole.Base)
        lines = 2 if len(reviewers(session.project)) < 3 else 6
        pairs.setFixedHeight(lines * self.fontMetrics().lineSpacing() + 4)
        self.agreement.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.lay_out(
            self.reopened,
            card(pairs),
            row(self.stage, self.show_settled, self.count, stretch=self.count),
            middle,
            label(WHICH_COUNTS, "muted"),
            stretch=middle,
        )
        self.remember_size(1060, 640)
        session.changed.connect(self._list)
        self._list()
        self.table.setFocus()

    @property
    def _stage(self) -> Stage:
        return Stage(self.stage.currentData())

    @property
    def _view(self) -> Outcomes:
        return outcomes(self.session.project, self._stage)

    def _conflicts(self, stage: Stage) -> list[int]:
        return outcomes(self.session.project, stage).with_status(Status.CONFLICT)

    def _standing(self, article: int, _: Article) -> str:
        if article in self._earlier:
            return f"! Was: {self._earlier[article]}"
        return status_text(self._view[article], self.session.project.reviewer)

    def _list(self) -> None:
        statements = [
            agreement_sentence(each) for each in agreements(self.session.project, self._stage)
        ]
        if overall := overall_agreement(self.session.project, self._stage):
            statements.insert(0, overall_sentence(overall))
        self._warn_of_reopened()
        nothing = "No article has yet been screened blind by two reviewers at this stage."
        self.agreement.setText("\n".join(statements) or nothing)
        listed = self._conflicts(self._stage)
        self.count.setText(f"{counted(len(listed), 'conflict')} to settle")
        listed = list(dict.fromkeys([*sorted(self._earlier), *listed]))
        if self.show_settled.isChecked():
            listed += sorted(a for a, outcome in self._view.decided.items() if outcome.consensus)
        self.table.show_articles(listed)
        self._undo_button.setEnabled(undo.undoes_consensus(self.session.project))
        self._show_selection()

    def _warn_of_reopened(self) -> None:
        project = self.session.project
        known = reopened(project, project.question)
        own = (each for each in known if each.stage == self._stage)
        self._earlier = {project.article_at(each.record) or 0: each.verdict for each in own}
        disputed = len(known)
        warning = (
            f"A colleague's work has reopened {counted(disputed, 'finished article')}, by a "
            "dispute or by asking for another screener. Reopened work does not count until "
            "that is settled, unless you record the earlier verdicts, marked “Was”, as the "
            "consensus."
        )
        self.reopened.say(warning if disputed else "", "warning")

    def _show_selection(self) -> None:
        project, article = self.session.project, next(iter(self.table.selected()), None)
        self.reading.show_article(article)
        lines = outcome_lines(project, article, self._view[article]) if article else []
        if (
            article
            and self._stage == Stage.ABSTRACT
            and outcomes(project, Stage.FULL_TEXT)[article].is_read
        ):
            lines.append("Its full text has been assessed already.")
        report = (
            reports(project).get(article) if article and self._stage == Stage.FULL_TEXT else None
        )
        self._pdf = places(project, report) if report else []
        self.open_pdf.setVisible(bool(self._pdf))
        self.positions.setText("\n".join(lines))
        self.bar.offer(protocol(project).reasons, article is not None)
        self.bar.buttons[Verdict.MAYBE].setVisible(self._stage == Stage.ABSTRACT)

    def _settle(self, verdict: Verdict, reason: str) -> None:
        article = self.table.selected()[0]
        self.attempt(record_consensus, article, Verdict(verdict), stage=self._stage, reason=reason)

    def _open_pdf(self) -> None:
        try:
            QDesktopServices.openUrl(QUrl.fromLocalFile(first_pdf(self._pdf)))
        except CiteSieveError as error:
            self.show_error(error)

    def _undo(self) -> None:
        if undo.undoes_consensus(self.session.project):
            self.attempt(undo.undo)


def resolve_conflicts(session: Session) -> None:
    ConflictsDialog(session).open()
