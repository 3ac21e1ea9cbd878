"""The Duplicates dialog."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QTabWidget

from citesieve_gui.duplicates.merged_tab import MergedTab
from citesieve_gui.duplicates.possible_tab import PossibleTab
from citesieve_gui.session import Session
from citesieve_gui.widgets.basics import button, column, row
from citesieve_gui.widgets.task_bar import TaskBar


class DuplicatesDialog(QDialog):
    def __init__(self, session: Session) -> None:
        super().__init__(session.window)
        self.setWindowTitle("Duplicates")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._session = session
        progress = TaskBar()
        self.possible = PossibleTab(session)
        self.merged = MergedTab(session)
        self.merged.changed.connect(self.possible.look)
        self.tabs = QTabWidget()
        self.tabs.addTab(self.possible, "&Possible duplicates")
        self.tabs.addTab(self.merged, "M&erged")
        self.tabs.currentChanged.connect(self.merged.refresh)
        footer = row(progress, None, button("Close", self.reject))
        self.setLayout(column(self.tabs, footer, margin=12, stretch=self.tabs))
        self.resize(1080, 640)

    def done(self, result: int) -> None:
        for task in self._session.tasks.tasks:
            if task.key is self.possible:
                self._session.cancel(task)
        super().done(result)


def review_duplicates(session: Session) -> DuplicatesDialog:
    dialog = DuplicatesDialog(session)
    dialog.open()
    return dialog
