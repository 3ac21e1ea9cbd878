"""Asking for files, starting in the folder last used."""

import re
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QSettings, QStandardPaths, Signal
from PySide6.QtWidgets import QFileDialog, QPushButton, QWidget

from citesieve.errors import CiteSieveError
from citesieve.project.schema import SUFFIX
from citesieve_gui.widgets.basics import confirm

PROJECT_FILES = f"CiteSieve projects (*{SUFFIX})"


def _folder() -> Path:
    documents = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation)
    return Path(str(QSettings().value("folder", documents)))


def _remember(path: Path) -> Path:
    QSettings().setValue("folder", str(path.parent))
    return path


def ask_open_paths(parent: QWidget, title: str, filters: str) -> list[Path]:
    names, _ = QFileDialog.getOpenFileNames(parent, title, str(_folder()), filters)
    return [_remember(Path(name)) for name in names]


def ask_open_path(parent: QWidget, title: str, filters: str) -> Path | None:
    name, _ = QFileDialog.getOpenFileName(parent, title, str(_folder()), filters)
    return _remember(Path(name)) if name else None


def ask_folder(parent: QWidget, title: str) -> Path | None:
    name = QFileDialog.getExistingDirectory(parent, title, str(_folder()))
    return _remember(Path(name)) if name else None


def ask_save_path(parent: QWidget, title: str, name: str, filters: str) -> Path | None:
    """`filters` reads "CSV (*.csv);;Excel (*.xlsx)". The path ends in one of their suffixes."""
    typed, chosen = QFileDialog.getSaveFileName(parent, title, str(_folder() / name), filters)
    if not typed:
        return None
    path = _remember(Path(typed))
    if path.suffix.lower() in _suffixes(filters) or not _suffixes(filters):
        return path
    path = path.with_name(path.name + _suffixes(chosen + filters)[0])
    # The dialog asked about the name as typed, not about this one.
    if path.exists() and not confirm(parent, title, f"{path.name} already exists.", "Replace it"):
        return None
    return path


def _suffixes(filters: str) -> list[str]:
    return re.findall(r"\*(\.[\w-]+)", filters)


class SaveButton(QPushButton):
    """Asks for a file named after `owner`, calls `save`, and reports how that went."""

    reported = Signal(str)

    def __init__(
        self, text: str, file_types: str, save: Callable[[Path], None], owner: QWidget
    ) -> None:
        super().__init__(text, autoDefault=False)
        self._owner = owner
        self.clicked.connect(lambda: self.ask(file_types, save))

    def ask(self, file_types: str, save: Callable[[Path], None]) -> None:
        stem = re.sub(r"\W+", "-", self._owner.accessibleName().lower()).strip("-")
        path = ask_save_path(self, self.text().rstrip("… "), stem, file_types)
        if path is None:
            return
        try:
            save(path)
        except CiteSieveError as error:
            self.reported.emit(str(error))
        else:
            self.reported.emit(f"Saved {path.name}")
