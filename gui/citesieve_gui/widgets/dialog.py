"""The base of the dialogs that work on the open project."""

from collections.abc import Callable
from typing import Concatenate, ParamSpec

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QPushButton

from citesieve.errors import CiteSieveError
from citesieve.project.project import Project
from citesieve_gui.session import Session
from citesieve_gui.widgets.basics import Item, Notice, button, column, row

P = ParamSpec("P")


class ProjectDialog(QDialog):
    """Deleted when closed. What goes wrong is said in its own `notice`."""

    def __init__(self, session: Session, title: str, width: int) -> None:
        super().__init__(session.window)
        self.session = session
        self.notice = Notice()
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setMinimumWidth(width)

    def lay_out(
        self, *items: Item, go_ahead: QPushButton | None = None, stretch: Item = None
    ) -> None:
        """The items, the notice, and Cancel beside `go_ahead`, or else Close."""
        leave = button("Cancel" if go_ahead else "Close", self.reject)
        buttons = row(None, leave, *filter(None, [go_ahead]))
        self.setLayout(column(*items, self.notice, buttons, margin=16, stretch=stretch))
        if go_ahead is not None:
            go_ahead.setDefault(True)

    def attempt(
        self, action: Callable[Concatenate[Project, P], object], *args: P.args, **kwargs: P.kwargs
    ) -> bool:
        try:
            self.session.call(action, *args, **kwargs)
        except CiteSieveError as error:
            self.notice.show_error(error)
            return False
        self.notice.clear()
        return True
