"""The Duplicates dialog."""

from PySide6.QtWidgets import QTabWidget

from citesieve_gui.duplicates.merged_tab import MergedTab
from citesieve_gui.duplicates.possible_tab import PossibleTab
from citesieve_gui.session import Session
from citesieve_gui.widgets.dialog import ProjectDialog
from citesieve_gui.widgets.task_bar import TaskBar


class DuplicatesDialog(ProjectDialog):
    def __init__(self, session: Session) -> None:
        super().__init__(session, "Duplicates", width=900)
        progress = TaskBar()
        self.possible = PossibleTab(self)
        self.merged = MergedTab(self)
        self.merged.changed.connect(self.possible.look)
        self.tabs = QTabWidget()
        self.tabs.addTab(self.possible, "&Possible duplicates")
        self.tabs.addTab(self.merged, "M&erged")
        self.tabs.currentChanged.connect(self.merged.refresh)
        self.lay_out(self.tabs, progress, stretch=self.tabs)
        self.remember_size(1080, 640)

    def done(self, result: int) -> None:
        for task in self.session.tasks.tasks:
            if task.key is self.possible:
                self.session.cancel(task)
        super().done(result)


def review_duplicates(session: Session) -> DuplicatesDialog:
    dialog = DuplicatesDialog(session)
    dialog.open()
    return dialog
