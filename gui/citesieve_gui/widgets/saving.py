"""The Save button of a plot or a table."""

import re
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QPushButton, QWidget

from citesieve.errors import CiteSieveError
from citesieve_gui.widgets.file_dialogs import ask_save_path


class SaveButton(QPushButton):
    """Asks for a file named after `owner`, calls `save`, and reports how that went."""

    reported = Signal(str)

    def __init__(
        self, text: str, file_types: str, save: Callable[[Path], None], owner: QWidget
    ) -> None:
        super().__init__(text, autoDefault=False)
        self._file_types = file_types
        self._save = save
        self._owner = owner
        self.clicked.connect(self._ask)

    def _ask(self) -> None:
        stem = re.sub(r"\W+", "-", self._owner.accessibleName().lower()).strip("-")
        path = ask_save_path(self, self.text().rstrip("…"), stem, self._file_types)
        if path is None:
            return
        try:
            self._save(path)
        except CiteSieveError as error:
            self.reported.emit(str(error))
        else:
            self.reported.emit(f"Saved {path.name}")
