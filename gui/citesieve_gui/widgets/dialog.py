"""The bases of the dialogs that work on the open project."""

from collections.abc import Callable
from typing import Concatenate, ParamSpec, TypeVar

from PySide6.QtCore import QEvent, QSettings, QSize, Qt, QTimer
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QLabel, QPushButton, QWidget

from citesieve.errors import Cancelled, CiteSieveError
from citesieve.project.project import Project
from citesieve_gui.session import Session
from citesieve_gui.tasks.operation import Operation
from citesieve_gui.tasks.runner import Task
from citesieve_gui.widgets.basics import Item, Notice, button, column, row
from citesieve_gui.widgets.placing import centred, room_for
from citesieve_gui.widgets.task_bar import TaskBar

P = ParamSpec("P")
T = TypeVar("T")


class ProjectDialog(QDialog):
    """Deleted when closed. What goes wrong is said in its own `notice`."""

    def __init__(self, session: Session, title: str, width: int) -> None:
        super().__init__(session.window)
        self._settled = QTimer(self, singleShot=True, interval=50)
        self._settled.timeout.connect(self._grow_for_text)
        self.session = session
        self.notice = Notice()
        self._box = QDialogButtonBox()
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setMinimumWidth(width)

    def lay_out(
        self, *items: Item, go_ahead: QPushButton | None = None, stretch: Item = None
    ) -> None:
        """The items, the notice, and Cancel beside `go_ahead`, or else Close."""
        self.close_button = button("Cancel" if go_ahead else "Close", self.reject)
        self._box.addButton(self.close_button, QDialogButtonBox.ButtonRole.RejectRole)
        if go_ahead is not None:
            self._box.addButton(go_ahead, QDialogButtonBox.ButtonRole.AcceptRole)
        self.buttons = row(None, self._box)
        self._layout = column(*items, self.notice, self.buttons, margin=16, stretch=stretch)
        self.setLayout(self._layout)
        if go_ahead is not None:
            go_ahead.setDefault(True)

    def _tab_to_buttons_last(self) -> None:
        last = self.previousInFocusChain()
        while last is not None and last is not self:
            takes_tab = last.focusPolicy() & Qt.FocusPolicy.TabFocus and not last.focusProxy()
            if takes_tab and self.isAncestorOf(last) and not self._box.isAncestorOf(last):
                for closing in sorted(self._box.buttons(), key=QWidget.x, reverse=True):
                    QWidget.setTabOrder(last, closing)
                return
            last = last.previousInFocusChain()

    def focusNextPrevChild(self, forward: bool) -> bool:
        """Controls added after `lay_out` would otherwise come behind Cancel."""
        self._tab_to_buttons_last()
        return super().focusNextPrevChild(forward)

    def fit(self, width: int, height: int) -> None:
        """Take this size as far as the screen allows, in the middle of it."""
        place = centred(self, width, height)
        if self.isVisible():
            self.setGeometry(place)
        else:
            self.resize(place.size())

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Show, QEvent.Type.LayoutRequest):
            self._settled.start()
        return super().event(event)

    def _grow_for_text(self) -> None:
        """Qt leaves wrapped text out of a window's least height, and would clip it."""
        wrapped = (t for t in self.findChildren(QLabel) if t.wordWrap() and t.isVisible())
        lacking = sum(max(0, t.heightForWidth(t.width()) - t.height()) for t in wrapped)
        if lacking and self.height() < room_for(self).height():
            self.fit(self.width(), self.height() + lacking)
            self._settled.start()

    def remember_size(self, width: int, height: int) -> None:
        """Open at the size that the reviewer left it in, and at first in this one."""
        key = f"dialogs/{type(self).__name__}"
        left = QSettings().value(key)
        size = left if isinstance(left, QSize) else QSize(width, height)
        self.fit(size.width(), size.height())
        self.finished.connect(lambda: QSettings().setValue(key, self.size()))

    def attempt(
        self, action: Callable[Concatenate[Project, P], object], *args: P.args, **kwargs: P.kwargs
    ) -> bool:
        try:
            self.session.call(action, *args, **kwargs)
        except CiteSieveError as error:
            self.show_error(error)
            return False
        self.notice.clear()
        return True

    def show_error(self, error: CiteSieveError) -> None:
        self.notice.say(str(error), "info" if isinstance(error, Cancelled) else "problem")


class TaskDialog(ProjectDialog):
    """Its form is locked while its task runs, and may then give way to the result."""

    def __init__(self, session: Session, title: str, go_ahead: str, go: Callable[[], None]) -> None:
        super().__init__(session, title, 540)
        self.start = button(go_ahead, go, "primary")
        self._task: Task | None = None
        self._focused: QWidget | None = None

    def show_form(self, form: QWidget) -> None:
        self.form = form
        self.lay_out(form, TaskBar(), go_ahead=self.start, stretch=form)

    def run(
        self,
        title: str,
        operation: Operation[T],
        *,
        done: Callable[[T], object],
        failed: Callable[[CiteSieveError], object] | None = None,
        holds_file: bool = False,
        only_reads: bool = False,
    ) -> None:
        def succeed(result: T) -> None:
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
            title,
            operation,
            done=succeed,
            failed=fail,
            owner=self,
            holds_file=holds_file,
            only_reads=only_reads,
        )

    def _unlock(self) -> None:
        self._task = None
        self.form.setEnabled(True)
        self.start.setEnabled(True)
        (self._focused or self.start).setFocus()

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
