"""A box for a query, which is scored against the decisions as it is typed."""

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QColor, QTextCursor
from PySide6.QtWidgets import QPlainTextEdit, QTextEdit

from citesieve.article import Stage
from citesieve.errors import CiteSieveError
from citesieve.query.syntax import QueryError
from citesieve.state.queries import QueryScore, score_query
from citesieve_gui.queries.score_view import ScoreView
from citesieve_gui.session import Session
from citesieve_gui.tasks.operation import on_project
from citesieve_gui.theme import colours
from citesieve_gui.widgets.basics import Notice

_TYPING_PAUSE_MILLISECONDS = 500
_WARNINGS_SHOWN = 3


def _qt_length(text: str) -> int:
    return len(text.encode("utf-16-le")) // 2


class QueryEditor(QPlainTextEdit):
    """`scored` carries a `QueryScore`, or None while there is none for the text."""

    scored = Signal(object)

    def __init__(self, session: Session, notice: Notice, score: ScoreView) -> None:
        super().__init__(tabChangesFocus=True)
        self._session, self._notice, self._score = session, notice, score
        self.stage = Stage.ABSTRACT
        self.setAccessibleName("Query")
        self.setMinimumHeight(56)
        self.setMaximumHeight(115)
        self._pause = QTimer(self, singleShot=True, interval=_TYPING_PAUSE_MILLISECONDS)
        self._pause.timeout.connect(self.run)
        self.textChanged.connect(self._edited)

    def _edited(self) -> None:
        self.setExtraSelections([])
        self._show_nothing("Searching…")
        self._pause.start()

    def _show_nothing(self, reason: str) -> None:
        self.drop_search()
        self._score.say(reason)
        self.scored.emit(None)

    def drop_search(self) -> None:
        self._pause.stop()
        for task in self._session.tasks.tasks:
            if task.key is self:
                task.dropped = True
                self._session.cancel(task)

    def run(self) -> None:
        self._notice.clear()
        text = self.toPlainText()
        self._show_nothing("Searching…" if text.strip() else "")
        if text.strip():
            self._session.run(
                "The query",
                on_project(score_query, text, self.stage),
                done=self._show_score,
                failed=self._failed,
                owner=self,
                key=self,
            )

    def _show_score(self, score: QueryScore) -> None:
        self._score.show_score(score)
        warnings = list(score.matches.warnings)
        if len(warnings) > _WARNINGS_SHOWN + 1:
            warnings[_WARNINGS_SHOWN:] = [f"And {len(warnings) - _WARNINGS_SHOWN} more."]
        if warnings:
            self._notice.say("\n".join(warning[:300] for warning in warnings), "warning")
        self.scored.emit(score)

    def _failed(self, error: CiteSieveError) -> None:
        self._show_nothing("")
        self.point_at(error)

    def point_at(self, error: CiteSieveError) -> None:
        self._notice.show_error(error)
        if not isinstance(error, QueryError):
            return
        text = self.toPlainText()
        end = error.position + len(text[error.position :].partition(" ")[0])
        cursor = self.textCursor()
        cursor.setPosition(_qt_length(text[: error.position]))
        cursor.setPosition(_qt_length(text[:end]), QTextCursor.MoveMode.KeepAnchor)
        mark = QTextEdit.ExtraSelection()
        mark.cursor = cursor
        mark.format.setBackground(QColor(colours().problem_wash))
        mark.format.setFontUnderline(True)
        self.setExtraSelections([mark])
