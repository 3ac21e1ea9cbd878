"""The menu bar, built from the table of commands."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMenu, QMenuBar

from citesieve_gui import theme
from citesieve_gui.commands import MENUS, PAGES, Command
from citesieve_gui.start_page import recent_projects
from citesieve_gui.widgets.basics import literal


class Menus(QMenuBar):
    def __init__(
        self,
        perform: Callable[[str], object],
        show_page: Callable[[str], object],
        open_project: Callable[[Path], object],
    ) -> None:
        super().__init__()
        self._open_project = open_project
        self._for_project: list[QAction] = []
        self.by_target: dict[str, QAction] = {}
        self.menus = {title: self.addMenu(title) for title in MENUS}
        for title, commands in MENUS.items():
            for command in commands:
                if command is None:
                    self.menus[title].addSeparator()
                else:
                    self._add(self.menus[title], command, perform)
        self.by_target["history:redo"].setShortcuts(
            [QKeySequence("Ctrl+Shift+Z"), QKeySequence("Ctrl+Y")]
        )
        self._recent = QMenu("Open &recent", self)
        self._recent.aboutToShow.connect(self._list_recent)
        self.menus["&File"].insertMenu(self.by_target["project_files:open_practice"], self._recent)
        view = self.menus["&View"]
        for number, name in enumerate(PAGES, 1):
            self._add(view, Command(name, name, f"Ctrl+{number}"), show_page)
        view.addSeparator()
        self._add_appearances(view.addMenu("&Appearance"))
        self._page_menu = QMenu(self)
        self.insertMenu(self.menus["&Help"].menuAction(), self._page_menu)
        self.show_page_actions("", [])
        self.enable_project_commands(False)

    def _add(self, menu: QMenu, command: Command, perform: Callable[[str], object]) -> None:
        action = menu.addAction(command.title)
        action.setShortcut(QKeySequence(command.shortcut))
        action.triggered.connect(lambda: perform(command.target))
        self.by_target[command.target] = action
        if command.needs_project:
            self._for_project.append(action)

    def _add_appearances(self, menu: QMenu) -> None:
        group = QActionGroup(menu)
        for appearance in ("System", "Light", "Dark"):
            action = menu.addAction(appearance, partial(theme.choose_appearance, appearance))
            action.setCheckable(True)
            action.setChecked(appearance == theme.chosen_appearance())
            group.addAction(action)

    def _list_recent(self) -> None:
        self._recent.clear()
        for path in recent_projects():
            self._recent.addAction(literal(str(path)), partial(self._open_project, path))
        if self._recent.isEmpty():
            self._recent.addAction("No recent projects").setEnabled(False)

    def enable_project_commands(self, enabled: bool) -> None:
        for action in self._for_project:
            action.setEnabled(enabled)

    def show_page_actions(self, title: str, actions: list[QAction]) -> None:
        """The open page's own actions, such as Include; their keys work only while listed."""
        for action in self._page_menu.actions():
            self._page_menu.removeAction(action)
        self._page_menu.addActions(actions)
        self._page_menu.setTitle(title)
        self._page_menu.menuAction().setVisible(bool(actions))
