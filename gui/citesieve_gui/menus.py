"""The menu bar, built from the table of commands."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMenu, QMenuBar

from citesieve_gui import theme
from citesieve_gui.actions import open_practice
from citesieve_gui.commands import MENUS, Action, Command
from citesieve_gui.start_page import recent_projects
from citesieve_gui.widgets.basics import literal

if TYPE_CHECKING:
    from citesieve_gui.window import MainWindow


class Menus(QMenuBar):
    def __init__(self, window: "MainWindow") -> None:
        super().__init__()
        self._window = window
        self._commands: list[Command] = []
        self.entries: dict[Action, QAction] = {}
        self.menus = {title: self.addMenu(title) for title in MENUS}
        for title, commands in MENUS.items():
            for command in commands:
                if command is None:
                    self.menus[title].addSeparator()
                else:
                    self._add(self.menus[title], command)
        self._recent = QMenu("Open &recent", self)
        self._recent.aboutToShow.connect(self._list_recent)
        self.menus["&File"].insertMenu(self.entries[open_practice], self._recent)
        view = self.menus["&View"]
        view.addSeparator()
        self._add_appearances(view.addMenu("&Appearance"))
        self._page_menu = QMenu(self)
        self.insertMenu(self.menus["&Help"].menuAction(), self._page_menu)
        self.show_page_actions("", [])
        self.enable_commands()

    def _add(self, menu: QMenu, command: Command) -> None:
        entry = menu.addAction(command.title)
        entry.setShortcuts([QKeySequence(keys) for keys in command.shortcuts])
        entry.triggered.connect(lambda: self._window.perform(command.action))
        self.entries[command.action] = entry
        self._commands.append(command)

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
            self._recent.addAction(literal(str(path)), partial(self._window.open_project, path))
        if self._recent.isEmpty():
            self._recent.addAction("No recent projects").setEnabled(False)

    def enable_commands(self) -> None:
        for command in self._commands:
            entry, is_enabled = self.entries[command.action], command.enabled(self._window)
            entry.setEnabled(is_enabled)
            entry.setVisible(is_enabled or not command.hides)

    def show_page_actions(self, title: str, actions: list[QAction]) -> None:
        """The open page's own actions, such as Include; their keys work only while listed."""
        for action in self._page_menu.actions():
            self._page_menu.removeAction(action)
        self._page_menu.addActions(actions)
        self._page_menu.setTitle(title)
        self._page_menu.menuAction().setVisible(bool(actions))
