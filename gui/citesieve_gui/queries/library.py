"""The dialog of published and saved queries."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QColor, QTextCursor
from PySide6.QtWidgets import (
    QComboBox,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QPlainTextEdit,
    QTextEdit,
)

from citesieve.article import Stage
from citesieve.errors import CiteSieveError
from citesieve.query.published import PublishedFilter, published_filters
from citesieve.query.syntax import QueryError
from citesieve.review.assessing import queries
from citesieve.review.sources.descriptors import WHERE, load_descriptors
from citesieve.state.queries import QueryScore, named_query, saved_queries, score_query
from citesieve.wording import counted
from citesieve_gui.queries.score_view import ScoreView
from citesieve_gui.session import Session
from citesieve_gui.tasks.operation import on_project, standalone
from citesieve_gui.theme import colours
from citesieve_gui.widgets.basics import button, column, confirm, label, row
from citesieve_gui.widgets.dialog import ProjectDialog
from citesieve_gui.widgets.file_dialogs import ask_open_path
from citesieve_gui.widgets.task_bar import TaskBar

_TYPING_PAUSE_MILLISECONDS = 500
_WARNINGS_SHOWN = 3
_NAME = Qt.ItemDataRole.UserRole
_EXAMPLE = (
    'For example: (asthma[mh] OR wheez*[tiab]) AND "inhaled steroid"[tiab:~2] AND 2015:2025[dp]'
)
_OWN = "Write a query in PubMed's syntax, or paste a strategy of numbered lines (#1, #2, …)."


def _about(published: PublishedFilter) -> str:
    figures = ""
    if published.sensitivity and published.specificity:
        figures = (
            f" Published sensitivity {published.sensitivity:.0%}, "
            f"specificity {published.specificity:.0%}."
        )
    return f"{published.purpose}{figures}\nSource: {published.source}"


def _qt_length(text: str) -> int:
    return len(text.encode("utf-16-le")) // 2


class QueryLibrary(ProjectDialog):
    def __init__(self, session: Session) -> None:
        super().__init__(session, "Clinical Queries and saved queries", width=900)
        self._saved_as = ""
        self._drafts: dict[str, str] = {}
        self.listing = QListWidget()
        self.listing.setAccessibleName("Queries")
        self.listing.setWordWrap(True)
        self.listing.setSpacing(2)
        self.listing.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.listing.setFixedWidth(260)
        self.listing.currentItemChanged.connect(self._open)
        self.name = QLineEdit(placeholderText="Name")
        self.name.setAccessibleName("Name of the query")
        self.about = label(role="muted")
        self.about.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.text = QPlainTextEdit(tabChangesFocus=True, placeholderText=_EXAMPLE)
        self.text.setAccessibleName("Query")
        self.text.setMinimumHeight(56)
        self.text.setMaximumHeight(115)
        self._pause = QTimer(self, singleShot=True, interval=_TYPING_PAUSE_MILLISECONDS)
        self._pause.timeout.connect(self._run)
        self.text.textChanged.connect(self._edited)
        self.score = ScoreView(session)
        self.stage = QComboBox()
        self.stage.setAccessibleName("Decisions to score against")
        self.stage.addItem("Title and abstract decisions", Stage.ABSTRACT)
        self.stage.addItem("Full-text decisions", Stage.FULL_TEXT)
        self.stage.activated.connect(self._run)
        self.save = button("&Save", self._save)
        self.delete = button("&Delete…", self._delete)
        self.show_matches = button("Show in &Articles", self._show_matches, "primary")
        self.show_missed = button("Show &missed includes", self._show_missed)
        self._lay_out()
        self._fill(next(iter(published_filters())))

    def _lay_out(self) -> None:
        naming = row(self.name, self.save, self.delete, stretch=self.name)
        editor = column(naming, self.about, self.text, self.notice, self.score, stretch=self.score)
        self.load_mesh = button(
            "Load NLM's MeSH file…",
            self._load_mesh,
            tip=f"desc2026.xml, from {WHERE}, adds all of MeSH's entry terms.",
        )
        body = row(column(self.listing, self.load_mesh), editor, stretch=editor)
        close = button("Close", self.reject)
        against = label("Score against", wrap=False)
        footer = row(
            against, self.stage, TaskBar(), None, self.show_missed, self.show_matches, close
        )
        self.setLayout(column(body, footer, margin=12, stretch=body))
        self.remember_size(1080, 640)

    def _load_mesh(self) -> None:
        def done(terms: int) -> None:
            self.session.notify(f"Queries now know {counted(terms, 'further MeSH term')}.")
            self._run()

        if path := ask_open_path(self, "NLM's MeSH descriptor file", "All files (*)"):
            loading = standalone(load_descriptors, path)
            self.session.run("Loading MeSH", loading, done=done, failed=self.show_error, owner=self)

    def _fill(self, chosen: str) -> None:
        self.listing.clear()
        self._drafts.pop(chosen, None)
        saved = {name: name for name in saved_queries(self.session.project)}
        sections = {
            "Your queries": {**saved, "": "New query…"},
            "Published filters": {name: f.title for name, f in published_filters().items()},
        }
        for heading, titles in sections.items():
            item = QListWidgetItem(heading, self.listing)
            item.setFlags(Qt.ItemFlag.NoItemFlags)
            bold = item.font()
            bold.setBold(True)
            item.setFont(bold)
            for name, title in titles.items():
                item = QListWidgetItem(title, self.listing)
                item.setData(_NAME, name)
                if name == chosen:
                    self.listing.setCurrentItem(item)

    def _open(self, item: QListWidgetItem | None) -> None:
        if item is None or item.data(_NAME) is None:
            return
        name = item.data(_NAME)
        published = published_filters().get(name)
        self._saved_as = "" if published else name
        self.name.setText(published.title if published else name)
        self.about.setText(_about(published) if published else _OWN)
        self.save.setText("&Save as my own" if published else "&Save")
        self.delete.setVisible(bool(self._saved_as))
        stored = name and named_query(self.session.project, name)
        self.text.setPlainText(stored if published else self._drafts.get(name, stored))
        self._run()

    def _edited(self) -> None:
        """An unsaved query survives a look at another one."""
        self._drafts[self.listing.currentItem().data(_NAME)] = self.text.toPlainText()
        self.text.setExtraSelections([])
        self._show_nothing("Searching…")
        self._pause.start()

    def _show_nothing(self, reason: str) -> None:
        self._drop_search()
        self.score.say(reason)
        self.show_matches.setEnabled(False)
        self.show_missed.setEnabled(False)

    def _drop_search(self) -> None:
        self._pause.stop()
        for task in self.session.tasks.tasks:
            if task.key is self:
                task.dropped = True
                self.session.cancel(task)

    def _run(self) -> None:
        self.notice.clear()
        text = self.text.toPlainText()
        self._show_nothing("Searching…" if text.strip() else "")
        if text.strip():
            self.session.run(
                "The query",
                on_project(score_query, text, Stage(self.stage.currentData())),
                done=self._scored,
                failed=self._failed,
                owner=self,
                key=self,
            )

    def _scored(self, score: QueryScore) -> None:
        self.score.show_score(score)
        self.show_matches.setEnabled(True)
        self.show_missed.setEnabled(bool(score.missed))
        warnings = list(score.matches.warnings)
        if len(warnings) > _WARNINGS_SHOWN + 1:
            warnings[_WARNINGS_SHOWN:] = [f"And {len(warnings) - _WARNINGS_SHOWN} more."]
        if warnings:
            self.notice.say("\n".join(warning[:300] for warning in warnings), "warning")

    def _failed(self, error: CiteSieveError) -> None:
        self._show_nothing("")
        self._point_at(error)

    def _point_at(self, error: CiteSieveError) -> None:
        self.notice.show_error(error)
        if not isinstance(error, QueryError):
            return
        text = self.text.toPlainText()
        end = error.position + len(text[error.position :].partition(" ")[0])
        cursor = self.text.textCursor()
        cursor.setPosition(_qt_length(text[: error.position]))
        cursor.setPosition(_qt_length(text[:end]), QTextCursor.MoveMode.KeepAnchor)
        mark = QTextEdit.ExtraSelection()
        mark.cursor = cursor
        mark.format.setBackground(QColor(colours().problem_wash))
        mark.format.setFontUnderline(True)
        self.text.setExtraSelections([mark])

    def _save(self) -> None:
        name = " ".join(self.name.text().split())
        if any(name == published.title for published in published_filters().values()):
            name += " (my version)"
        try:
            if name != self._saved_as and name in saved_queries(self.session.project):
                raise CiteSieveError(f"There is already a query called “{name}”.")
            self.session.call(queries.save_query, name, self.text.toPlainText(), self._saved_as)
        except CiteSieveError as error:
            self._point_at(error)
            return
        self._drafts.pop(self.listing.currentItem().data(_NAME), None)
        self._fill(name)

    def _delete(self) -> None:
        sure = confirm(self, "Delete the query", f"Delete “{self._saved_as}”?", "Delete")
        if sure and self.attempt(queries.delete_query, self._saved_as):
            self._fill("")

    def _show_matches(self) -> None:
        self.session.show_query(self.text.toPlainText())
        self.accept()

    def _show_missed(self) -> None:
        title = f"Includes that “{self.name.text() or 'the query'}” misses"
        self.session.show_articles(self.score.missed.rows.articles, title)
        self.accept()

    def done(self, result: int) -> None:
        self._drop_search()
        super().done(result)


def show_queries(session: Session) -> QueryLibrary:
    dialog = QueryLibrary(session)
    dialog.open()
    return dialog
