"""The dialog of published and saved queries."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QLineEdit, QListWidget, QListWidgetItem

from citesieve.article import Stage
from citesieve.errors import CiteSieveError
from citesieve.query.published import PublishedFilter, published_filters
from citesieve.review.assessing import queries
from citesieve.review.sources.descriptors import WHERE, load_descriptors
from citesieve.state.queries import QueryScore, named_query, saved_queries
from citesieve.wording import counted
from citesieve_gui.queries.editor import QueryEditor
from citesieve_gui.queries.score_view import ScoreView
from citesieve_gui.session import Session
from citesieve_gui.tasks.operation import standalone
from citesieve_gui.widgets.basics import button, column, confirm, label, row
from citesieve_gui.widgets.dialog import ProjectDialog
from citesieve_gui.widgets.file_dialogs import ask_open_path
from citesieve_gui.widgets.task_bar import TaskBar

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
        self.score = ScoreView(session)
        self.text = QueryEditor(session, self.notice, self.score)
        self.text.setPlaceholderText(_EXAMPLE)
        self.text.textChanged.connect(self._keep_draft)
        self.text.scored.connect(self._offer_results)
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

    def _keep_draft(self) -> None:
        """An unsaved query survives a look at another one."""
        self._drafts[self.listing.currentItem().data(_NAME)] = self.text.toPlainText()

    def _run(self) -> None:
        self.text.stage = Stage(self.stage.currentData())
        self.text.run()

    def _offer_results(self, score: QueryScore | None) -> None:
        self.show_matches.setEnabled(score is not None)
        self.show_missed.setEnabled(bool(score and score.missed))

    def _save(self) -> None:
        name = " ".join(self.name.text().split())
        if any(name == published.title for published in published_filters().values()):
            name += " (my version)"
        try:
            if name != self._saved_as and name in saved_queries(self.session.project):
                raise CiteSieveError(f"There is already a query called “{name}”.")
            self.session.call(queries.save_query, name, self.text.toPlainText(), self._saved_as)
        except CiteSieveError as error:
            self.text.point_at(error)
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
        self.text.drop_search()
        super().done(result)


def show_queries(session: Session) -> QueryLibrary:
    dialog = QueryLibrary(session)
    dialog.open()
    return dialog
