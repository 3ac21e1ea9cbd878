"""What the window shows while no project is open."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QSettings, Qt, Signal
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from citesieve_gui.widgets.basics import button, card, column, label, panel, row

_MOST_RECENT = 8


def recent_projects() -> list[Path]:
    stored = str(QSettings().value("recent", ""))
    return [Path(line) for line in stored.splitlines()]


def remember_project(path: Path) -> None:
    paths = list(dict.fromkeys([path, *recent_projects()]))[:_MOST_RECENT]
    QSettings().setValue("recent", "\n".join(map(str, paths)))


class StartPage(QWidget):
    recent_chosen = Signal(object)

    def __init__(
        self,
        new: Callable[[], object],
        open_: Callable[[], object],
        practice: Callable[[], object],
        join: Callable[[], object],
    ) -> None:
        super().__init__()
        self.recent = QListWidget()
        self.recent.setFrameShape(QListWidget.Shape.NoFrame)
        self.recent.setSpacing(3)
        self.recent.setAccessibleName("Recent projects")
        self.recent.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.recent.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.recent.setMaximumHeight(190)
        self.recent.itemClicked.connect(self._choose)
        self.recent.itemActivated.connect(self._choose)
        self._recent_card = card(label("Recent projects", "section"), self.recent)
        introduction = (
            "Screen the citations of a systematic review on your own computer.\n"
            "A project is one file, saved as you work."
        )
        invitation = (
            "The practice review has invented articles, partly screened, so that you can try "
            "every page before you bring your own search."
        )
        middle = panel(
            column(
                None,
                label("CiteSieve", "title"),
                label(introduction, "muted"),
                row(
                    button("New project…", new, "primary"),
                    button("Open project…", open_),
                    button("Join a team…", join),
                    None,
                ),
                card(
                    label("New to CiteSieve?", "section"),
                    label(invitation, "muted"),
                    row(button("Open the practice review", practice), None),
                ),
                self._recent_card,
                None,
            )
        )
        middle.setFixedWidth(560)
        self.setLayout(row(middle))
        self.list_recent()

    def list_recent(self) -> None:
        self.recent.clear()
        for path in recent_projects():
            item = QListWidgetItem(f"{path.stem}   —   {path.parent}", self.recent)
            item.setData(Qt.ItemDataRole.UserRole, str(path))
        self._recent_card.setVisible(self.recent.count() > 0)

    def _choose(self, item: QListWidgetItem) -> None:
        self.recent_chosen.emit(Path(item.data(Qt.ItemDataRole.UserRole)))
