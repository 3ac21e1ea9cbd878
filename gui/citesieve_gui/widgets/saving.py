"""The Save button of a plot or a table."""

import re
from collections.abc import Callable, Mapping
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFileDialog, QToolButton, QWidget

from citesieve.errors import CiteSieveError


class SaveButton(QToolButton):
    """Asks for a file named after `owner`, calls `save`, and reports how that went."""

    reported = Signal(str)

    def __init__(
        self, text: str, file_types: Mapping[str, str], save: Callable[[Path], None], owner: QWidget
    ) -> None:
        super().__init__(owner)
        self.setText(text)
        self._suffixes = {f"{kind} (*{suffix})": suffix for kind, suffix in file_types.items()}
        self._save = save
        self._owner = owner
        self.clicked.connect(self._ask)

    def _ask(self) -> None:
        stem = re.sub(r"\W+", "-", self._owner.accessibleName().lower()).strip("-")
        name, kind = QFileDialog.getSaveFileName(
            self, self.text().rstrip("…"), stem, ";;".join(self._suffixes)
        )
        if not name:
            return
        path = Path(name)
        if path.suffix.lower() not in self._suffixes.values():
            path = Path(name + self._suffixes[kind])
            # The dialog asked about replacing the name as typed, not this one.
            if path.exists():
                self.reported.emit(f"{path.name} already exists. Pick that file to replace it.")
                return
        try:
            self._save(path)
        except CiteSieveError as error:
            self.reported.emit(str(error))
        else:
            self.reported.emit(f"Saved {path.name}")
