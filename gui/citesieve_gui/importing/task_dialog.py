"""A dialog whose form is locked while its task runs, and then gives way to the result."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QWidget

from citesieve.errors import Cancelled, CiteSieveError
from citesieve_gui.session import Session
from citesieve_gui.tasks.runner import Task
from citesieve_gui.widgets.basics import Notice, button, column, row
from citesieve_gui.widgets.task_bar import TaskBar


class TaskDialog(QDialog):
    def __init__(self, session: Session, title: str, go_ahead: str, go: Callable[[], None]) -> None:
        super().__init__(session.window)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.session = session
        self.notice = Notice()
        self.start = button(go_ahead, go, "primary")
        self.start.setDefault(True)
        self.close_button = button("Cancel", self.reject)
        self.buttons = row(None, self.start, self.close_button)
        self._task: Task | None = None
        self._focused: QWidget | None = None

    def lay_out(self, form: QWidget) -> None:
        self.form = form
        parts = (form, self.notice, TaskBar(), self.buttons)
        self._layout = column(*parts, margin=16, stretch=form)
        self.setLayout(self._layout)

    def run(
        self,
        title: str,
        function: Callable[..., Any],
        *arguments: object,
        done: Callable[[Any], object],
        failed: Callable[[CiteSieveError], object] | None = None,
        **options: Any,
    ) -> None:
        def succeed(result: object) -> None:
            self._unlock()
            done(result)

        def fail(error: CiteSieveError) -> None:
            self._unlock()
            (failed or self.show_error)(error)

        self.notice.clear()
        if self.focusWidget() is not self.close_button:
            self._focused = self.focusWidget()
        self.form.setEnabled(False)
        self.start.setEnabled(False)
        self._task = self.session.run(
            title, function, *arguments, done=succeed, failed=fail, owner=self, **options
        )

    def _unlock(self) -> None:
        self._task = None
        self.form.setEnabled(True)
        self.start.setEnabled(True)
        (self._focused or self.start).setFocus()

    def show_error(self, error: CiteSieveError) -> None:
        self.notice.say(str(error), "info" if isinstance(error, Cancelled) else "problem")

    def show_result(self, result: QWidget) -> None:
        self.form.hide()
        self.start.hide()
        self._layout.insertWidget(0, result, 1)
        self.close_button.setText("Close")
        self.close_button.setDefault(True)
        self.close_button.setFocus()

    def done(self, result: int) -> None:
        if self._task is not None:
            self.session.cancel(self._task)
        super().done(result)
