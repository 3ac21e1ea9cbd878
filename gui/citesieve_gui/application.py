"""The application object, which is where macOS sends a double-clicked file."""

from pathlib import Path

from PySide6.QtCore import QEvent, Signal
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication

from citesieve.files import PROJECT_SUFFIX


class Application(QApplication):
    """Connect `project_sent` before events are first processed: Finder's comes among the first."""

    project_sent = Signal(Path)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent) and event.file().lower().endswith(PROJECT_SUFFIX):
            self.project_sent.emit(Path(event.file()))
            return True
        return super().event(event)
