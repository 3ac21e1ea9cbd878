"""The base of every page."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from citesieve.project.project import Project
from citesieve.state.changes import Change
from citesieve_gui.session import Session

_MOST_RECORDS_AT_ONCE = 20_000
_TURN_MILLISECONDS = 10


class Page(QWidget):
    """Built when first opened, and anew for another question or reviewer.

    `refresh` runs when the page comes into view, and after each change while it is in view.
    """

    menu_title = "&Decide"
    """The menu that lists the page's `actions()` while it is open."""
    ignores = Change.NOTHING
    """The changes that need no `refresh`."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.first_focus: QWidget | None = None
        self._stale = True
        session.changed.connect(self._project_changed)

    def refresh(self) -> None:
        raise NotImplementedError

    def save_drafts(self) -> None:
        """Store anything typed and not yet stored, since the page is about to go."""

    def _project_changed(self, changes: Change) -> None:
        if changes & ~self.ignores:
            self.invalidate()

    def invalidate(self) -> None:
        """Refresh now if the page is in view, and otherwise when it next is."""
        self._stale = not self.isVisible()
        if not self._stale:
            self.refresh()

    def slow_reads(self) -> Sequence[Callable[[Project], object]]:
        """What `refresh` asks for and the project then remembers."""
        return []

    def _catch_up(self, reads: Sequence[Callable[[Project], object]]) -> None:
        """One read for each turn of the event loop, so that the window keeps answering."""

        def step() -> None:
            if self.isVisible():
                reads[0](self.session.project)
                self._catch_up(reads[1:])
                # A disabled page could not take it when it was shown.
                if self.first_focus is not None:
                    self.first_focus.setFocus()

        self.setEnabled(not reads)
        if reads:
            QTimer.singleShot(_TURN_MILLISECONDS, self, step)
        else:
            self._stale = False
            self.refresh()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        if self._stale:
            is_large = len(self.session.project.records) > _MOST_RECORDS_AT_ONCE
            self._catch_up(self.slow_reads() if is_large else [])
        # After the window was minimised, the rest of a note must not land on the deciding keys.
        if self.first_focus is not None and not event.spontaneous():
            self.first_focus.setFocus()
