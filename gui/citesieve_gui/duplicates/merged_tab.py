"""The articles that were merged from several records, and taking them apart again."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QStackedLayout, QWidget

from citesieve.errors import CiteSieveError
from citesieve.review import duplicates, undo
from citesieve.review.decisions import counted
from citesieve_gui.duplicates.side_by_side import SideBySide, side
from citesieve_gui.session import Session
from citesieve_gui.widgets.article_list import ArticleList
from citesieve_gui.widgets.basics import EmptyState, Notice, button, column, label, panel, row

_COLUMNS = 3


class MergedTab(QWidget):
    changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.count = label(role="section")
        self.articles = ArticleList(session.project, "Merged articles")
        self.articles.setFixedHeight(130)
        self.articles.selectionModel().currentChanged.connect(self._show_article)
        self.view = SideBySide()
        self.notice = Notice()
        self.record = QComboBox(accessibleName="Record to take out")
        self.record.activated.connect(self._show_records)
        self.unmerge = button("&Unmerge all its records", lambda: self._unmerge(None))
        self.take_out = button("&Take out", lambda: self._unmerge(self.record.currentData()))
        self.undo = button("Undo", self._undo)
        self._stack = QStackedLayout()
        self._stack.addWidget(
            EmptyState("Nothing is merged", "Articles that several records describe appear here.")
        )
        self._stack.addWidget(
            panel(column(self.count, self.articles, self.view, stretch=self.view))
        )
        buttons = row(self.unmerge, self.take_out, self.record, None, self.undo)
        self.setLayout(column(self._stack, self.notice, buttons, margin=10, stretch=self._stack))

    def refresh(self) -> None:
        merged = duplicates.merged_articles(self._session.project)
        place = max(0, min(self.articles.currentIndex().row(), len(merged) - 1))
        self.articles.show_articles(merged)
        self.count.setText(f"{counted(len(merged), 'article')} with more than one record")
        self._stack.setCurrentIndex(int(bool(merged)))
        self.unmerge.setEnabled(bool(merged))
        for control in (self.take_out, self.record, self.undo, self.notice):
            control.hide()
        self.articles.setCurrentIndex(self.articles.model().index(place, 0))

    @property
    def _article(self) -> int:
        return self.articles.articles[self.articles.currentIndex().row()]

    def _show_article(self) -> None:
        if not self.articles.currentIndex().isValid():
            return
        members = self._session.project.catalog.members(self._article)
        self.record.clear()
        for record in members:
            self.record.addItem(f"Record {record}", record)
        for control in (self.take_out, self.record):
            control.setVisible(len(members) > 2)
        self._show_records()

    def _show_records(self) -> None:
        """The chosen record and its neighbours: more columns would be unreadable."""
        project = self._session.project
        members = project.catalog.members(self._article)
        start = max(0, self.record.currentIndex() - _COLUMNS + 1)
        shown = members[start : start + _COLUMNS]
        self.view.show_sides(
            [
                side(project, f"Record {record} ({place} of {len(members)})", read, [record])
                for place, (record, read) in enumerate(
                    zip(shown, project.read_records(shown), strict=True), start + 1
                )
            ]
        )

    def _unmerge(self, record: int | None) -> None:
        try:
            self._session.call(duplicates.unmerge, self._article, record)
        except CiteSieveError as error:
            self.notice.show_error(error)
            return
        self.refresh()
        self.notice.say("Unmerged. Each decision stays with the record it was made on.")
        self.undo.show()
        self.changed.emit()

    def _undo(self) -> None:
        try:
            self._session.call(undo.undo)
        except CiteSieveError as error:
            self.notice.show_error(error)
            return
        self.refresh()
        self.changed.emit()
