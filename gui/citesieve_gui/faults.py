"""What happens on an error that nobody foresaw: a log, and a dialog that points to it."""

import traceback
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QStandardPaths, Qt
from PySide6.QtWidgets import QMessageBox, QWidget

from citesieve.errors import CiteSieveError


def log_path() -> Path:
    folder = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.AppDataLocation)
    return Path(folder) / "errors.log"


class FaultReporter:
    """An exception hook. A fault that repeats while its dialog is open is only logged."""

    def __init__(self, window: QWidget) -> None:
        self.box = QMessageBox(QMessageBox.Icon.Critical, "CiteSieve", "", parent=window)
        self.box.setTextFormat(Qt.TextFormat.PlainText)

    def __call__(
        self, kind: type[BaseException], error: BaseException, trace: TracebackType | None
    ) -> None:
        details = "".join(traceback.format_exception(kind, error, trace))
        path = log_path()
        with suppress(OSError):
            path.parent.mkdir(parents=True, exist_ok=True)
            with path.open("a", encoding="utf-8") as log:
                log.write(f"{datetime.now():%Y-%m-%d %H:%M:%S}\n{details}\n")
        if self.box.isVisible():
            return
        unexpected = (
            "CiteSieve ran into an error of its own. Every decision it has shown as made is "
            f"saved.\n\nIf you report this, please attach {path}"
        )
        self.box.setText(str(error) if isinstance(error, CiteSieveError) else unexpected)
        self.box.setDetailedText(details)
        self.box.open()
