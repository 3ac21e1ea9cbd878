"""The reports that moved on: fetch each, assess it, and group those of one study."""

from collections import Counter
from functools import partial

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QComboBox, QInputDialog, QStackedLayout

from citesieve.article import Article, Verdict
from citesieve.errors import CiteSieveError
from citesieve.project.events import Retrieval
from citesieve.review.screening import full_text
from citesieve.state.outcomes import Status
from citesieve.state.protocol import protocol
from citesieve.state.reports import Report, reports
from citesieve.text.names import parse_name
from citesieve.wording import counted
from citesieve_gui import actions
from citesieve_gui.pages import PageName
from citesieve_gui.session import Session
from citesieve_gui.widgets.article_table import AUTHOR, TITLE, YEAR, ArticleTable, Column
from citesieve_gui.widgets.basics import (
    EmptyState,
    Notice,
    button,
    column,
    label,
    named,
    panel,
    row,
)
from citesieve_gui.widgets.deciding import (
    DecisionBar,
    NoteBox,
    key_action,
    may_change,
    outcome_lines,
    status_colour,
    status_text,
)
from citesieve_gui.widgets.file_dialogs import ask_open_path
from citesieve_gui.widgets.page import Page
from citesieve_gui.widgets.reading_pane import ReadingPane
from citesieve_gui.widgets.splitter import RememberedSplitter
from citesieve_gui.widgets.tagging import TagButton

_RETRIEVAL_WORDS = {
    Retrieval.SOUGHT: "Sought",
    Retrieval.RETRIEVED: "Retrieved",
    Retrieval.NOT_RETRIEVED: "Not retrieved",
}
_GROUPS = ("still sought", "not retrieved", "to assess", "excluded", "included")


def _group_of(report: Report) -> str:
    if report.retrieval != Retrieval.RETRIEVED:
        return "still sought" if report.retrieval == Retrieval.SOUGHT else "not retrieved"
    decided = {Status.EXCLUDED: "excluded", Status.INCLUDED: "included"}
    return decided.get(report.outcome.status, "to assess")


class FullTextPage(Page):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._reports: dict[int, Report] = {}
        self.summary, self.standing, self.notice = label(), label(), Notice()
        self.table = ArticleTable(session.project, self._columns(), "Full texts")
        self.first_focus = self.table
        self.show_only = named(QComboBox(), "Reports to list")
        self.show_only.addItem("All reports")
        for group in _GROUPS:
            self.show_only.addItem(group.capitalize(), group)
        self.show_only.activated.connect(self._narrow)
        self.export_button = button(
            "Export these…", self._export, tip="The listed reports, such as those still to order"
        )
        self.table.selection_changed.connect(self._show_selection)
        self.table.doubleClicked.connect(self._open_pdf)
        self.reading = ReadingPane(session, smaller=1)
        self.bar = DecisionBar(self, (Verdict.INCLUDE, Verdict.EXCLUDE))
        self.bar.decided.connect(self._assess)
        self.note = NoteBox(session)
        self.note.finished.connect(self.table.setFocus)
        key_action(self, "Write a note", ["N"], self.note.setFocus)
        self.tag_button = TagButton(session, self, self.table.selected)
        self.buttons = {}
        for title, key, triggered in (
            ("Link a PDF…", "L", self._link_pdf),
            ("Open the PDF", "O", self._open_pdf),
            ("Retrieved", "R", partial(self._mark, Retrieval.RETRIEVED)),
            ("Not retrieved", "Shift+R", partial(self._mark, Retrieval.NOT_RETRIEVED)),
            ("Still sought", "S", partial(self._mark, Retrieval.SOUGHT)),
            ("Group as one study…", "G", self._group),
            ("Ungroup", "Shift+G", self._ungroup),
            ("Clear my decision", "Del", partial(self._assess, None, "")),
        ):
            self.buttons[title] = button(title, triggered, tip=f"Key: {key}")
            key_action(self, title, [key], self.buttons[title].click)
        self._lay_out()

    def _lay_out(self) -> None:
        *tools, clear = self.buttons.values()
        side = panel(
            column(self.bar, self.standing, self.note, row(clear, None, self.tag_button), None)
        )
        side.setFixedWidth(360)
        heading = row(self.summary, self.show_only, self.export_button, stretch=self.summary)
        listing = column(heading, self.table, row(*tools[:5], None, *tools[5:]), self.notice)
        parts = {panel(listing): 380, panel(row(self.reading, side, stretch=self.reading)): 260}
        self._views = QStackedLayout(self)
        self._views.addWidget(
            EmptyState(
                "No articles have moved on yet",
                "What you include or mark maybe on title and abstract comes here, to be fetched "
                "and assessed in full.",
                button("Go to Screen", lambda: self.session.go_to(PageName.SCREEN), "primary"),
            )
        )
        splitter = RememberedSplitter("full text", Qt.Orientation.Vertical, parts)
        self._views.addWidget(panel(row(splitter, margin=10)))

    def _columns(self) -> list[Column]:
        reviewer = self.session.project.reviewer

        def retrieval(report: Report) -> str:
            return _RETRIEVAL_WORDS[report.retrieval] + (" · PDF" if report.pdf else "")

        def reason(article: int, _: Article) -> str:
            outcome = self._reports[article].outcome
            mine = outcome.by(reviewer)
            return mine.reason if mine and outcome.status == Status.UNFINISHED else outcome.reason

        return [
            Column("Full text", 120, lambda article, _: retrieval(self._reports[article])),
            Column(
                "Decision",
                112,
                lambda article, _: status_text(self._reports[article].outcome, reviewer),
                lambda article: status_colour(self._reports[article].outcome.status),
            ),
            Column("Reason", 140, reason),
            *(TITLE, AUTHOR, YEAR),
            Column(
                "Study",
                120,
                lambda article, _: self._reports[article].study_name,
                help="Reports grouped as one study count as one in the PRISMA diagram.",
            ),
        ]

    def refresh(self) -> None:
        self._reports = reports(self.session.project)
        self._views.setCurrentIndex(int(bool(self._reports)))
        groups = {article: _group_of(report) for article, report in self._reports.items()}
        wanted, sizes = self.show_only.currentData(), Counter(groups.values())
        listed = [article for article, group in groups.items() if wanted in (None, group)]
        self.table.show_articles(listed)
        has_studies = any(report.study_name for report in self._reports.values())
        self.table.setColumnHidden(self.table.rows.columnCount() - 1, not has_studies)
        self.export_button.setEnabled(bool(listed))
        counts = ", ".join(f"{sizes[group]:,} {group}" for group in _GROUPS)
        self.summary.setText(f"{counted(len(groups), 'report')}: {counts} on full text.")
        self._show_selection()

    def _narrow(self) -> None:
        self.refresh()
        self.table.setFocus()

    def _export(self) -> None:
        self.session.perform(actions.export_articles, list(self.table.rows.articles))

    def _show_selection(self) -> None:
        project = self.session.project
        selected = [article for article in self.table.selected() if article in self._reports]
        only = selected[0] if len(selected) == 1 else None
        self.tag_button.show_tags()
        self.notice.clear()
        self.reading.setPlaceholderText(
            "Select a report." if self.table.rows.articles else "No report is at this step."
        )
        self.reading.show_article(next(iter(selected), None))
        self.note.show_note(only)
        self.bar.offer(protocol(project).reasons, bool(selected))
        for each in self.buttons.values():
            each.setEnabled(bool(selected))
        self.buttons["Link a PDF…"].setEnabled(only is not None)
        self.buttons["Open the PDF"].setEnabled(only is not None and bool(self._reports[only].pdf))
        self.buttons["Ungroup"].setEnabled(any(self._reports[a].study_name for a in selected))
        if only is None:
            self.standing.setText(f"{len(selected):,} reports selected." if selected else "")
        elif (outcome := self._reports[only].outcome).status == Status.UNSCREENED:
            self.standing.setText("Not assessed yet.")
        else:
            self.standing.setText("\n".join(outcome_lines(project, only, outcome)))

    def _assess(self, verdict: Verdict | None, reason: str) -> None:
        selected, chosen = self.table.selected(), verdict and Verdict(verdict)
        if chosen == Verdict.EXCLUDE and not reason and protocol(self.session.project).reasons:
            self.bar.ask_reason()
            return
        seen = (self._reports[article].outcome for article in selected)
        if not may_change(self, seen, self.session.project.reviewer):
            return
        if self.session.act(full_text.assess, selected, chosen, reason) and chosen:
            self.table.move_past(selected[0])

    def _mark(self, state: Retrieval) -> None:
        self.session.act(full_text.set_retrieval, self.table.selected(), state)

    def _link_pdf(self) -> None:
        if path := ask_open_path(self, "Link a PDF", "PDF files (*.pdf *.PDF)"):
            self.session.act(full_text.link_pdf, self.table.selected()[0], path)

    def _open_pdf(self) -> None:
        if not self.buttons["Open the PDF"].isEnabled():
            return
        try:
            report = self._reports[self.table.selected()[0]]
            path = full_text.pdf_to_open(self.session.project, report)
        except CiteSieveError as error:
            self.notice.show_error(error)
            return
        if not QDesktopServices.openUrl(QUrl.fromLocalFile(path)):
            self.notice.say(f"This computer has no PDF viewer set up to open {path}.", "problem")

    def _group(self) -> None:
        selected = self.table.selected()
        if len(selected) < 2:
            self.notice.say("Select two or more reports of the same study, with Ctrl or Shift.")
            return
        first = self.session.project.article(selected[0])
        author = parse_name(first.authors[0]).surname if first.authors else "Study"
        suggested = f"{author} {first.year or ''}".strip()
        name, accepted = QInputDialog.getText(self, "Group reports", "Study name:", text=suggested)
        if accepted:
            self.session.act(full_text.group_as_study, selected, name.strip() or suggested)

    def _ungroup(self) -> None:
        self.session.act(full_text.ungroup, self.table.selected())

    def save_drafts(self) -> None:
        self.note.save()
