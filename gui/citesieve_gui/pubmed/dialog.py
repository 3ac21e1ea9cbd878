"""What every PubMed dialog has: the API key, progress with Cancel, and the result."""

import os
from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import QSettings, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QCheckBox, QDialog, QLabel, QLineEdit, QWidget

from citesieve.entrez.client import KEY_VARIABLE, NCBI_NOTICE_URL, Connection
from citesieve.errors import Cancelled, CiteSieveError
from citesieve.review import pubmed
from citesieve_gui.session import Session
from citesieve_gui.tasks.runner import Task
from citesieve_gui.widgets.basics import Notice, button, column, label, panel, row, tooltip
from citesieve_gui.widgets.task_bar import TaskBar

_KEY_SETTING = "pubmed/api_key"


class PubMedDialog(QDialog):
    """Not modal, so that screening can go on during a download."""

    def __init__(self, session: Session, title: str, go_ahead: str) -> None:
        super().__init__(session.window)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setMinimumWidth(660)
        self.session = session
        self._task: Task | None = None
        self.form = panel(column())
        self.notice, self.warnings = Notice(), Notice()
        self.start = button(go_ahead, self._start, "primary")
        self.close_button = button("Close", self.close)
        self.task_bar = TaskBar()
        self._results = row()

        remembered = str(QSettings().value(_KEY_SETTING, ""))
        self.api_key = QLineEdit(remembered or os.environ.get(KEY_VARIABLE, ""))
        self.api_key.setEchoMode(QLineEdit.EchoMode.Password)
        self.api_key.setAccessibleName("NCBI API key")
        self.api_key.setPlaceholderText("Optional; makes downloads faster")
        self.api_key.setToolTip(
            tooltip("Free with an NCBI account. It goes to NCBI alone, never into the project.")
        )
        self.remember = QCheckBox("Remember on this computer")
        self.remember.setChecked(bool(remembered))
        self.remember.toggled.connect(self._store_key)
        self.api_key.textChanged.connect(self._store_key)
        terms = QLabel(
            f'Abstracts may be under copyright. See <a href="{NCBI_NOTICE_URL}">NCBI\'s disclaimer '
            "and copyright notice</a>.",
            openExternalLinks=True,
        )
        terms.setProperty("role", "muted")
        key = row(label("NCBI API key", wrap=False), self.api_key, self.remember)
        self._access = panel(column(key, terms))

    def lay_out(self, form: QWidget) -> None:
        self.form = form
        buttons = row(self._results, None, self.start, self.close_button)
        parts = (form, self._access, self.notice, self.warnings, self.task_bar, buttons)
        self.setLayout(column(*parts, margin=16, stretch=form))

    @property
    def connection(self) -> Connection:
        return Connection(self.api_key.text())

    def download(self) -> None:
        """Call `fetch`, or raise a `CiteSieveError` about the form."""
        raise NotImplementedError

    def fetch(self, function: Callable[..., pubmed.Downloaded], *arguments: object) -> None:
        self.run("The download", function, *arguments, self.connection, done=self._store)

    def run(
        self, title: str, function: Callable[..., Any], *arguments: object, **options: Any
    ) -> None:
        """As `Session.run`, with the form locked until `finish`."""
        self.notice.clear()
        self.warnings.clear()
        self._lock(True)
        self._task = self.session.run(
            title, function, *arguments, failed=self._fail, owner=self, **options
        )

    def finish(self) -> None:
        self._task = None
        self._lock(False)

    def done(self, result: int) -> None:
        if self._task is not None:
            self.session.cancel(self._task)
        super().done(result)

    def _lock(self, locked: bool) -> None:
        for widget in (self.form, self._access, self.start):
            widget.setEnabled(not locked)

    def _start(self) -> None:
        try:
            self.download()
        except CiteSieveError as error:
            self.notice.show_error(error)

    def _store_key(self) -> None:
        if self.remember.isChecked():
            QSettings().setValue(_KEY_SETTING, self.api_key.text().strip())
        else:
            QSettings().remove(_KEY_SETTING)

    def _fail(self, error: CiteSieveError) -> None:
        self.finish()
        text = str(error)
        if pubmed.download_folder(self.session.project).exists():
            text += " What has arrived is kept for three days: start again to go on from there."
        self.notice.say(text, "info" if isinstance(error, Cancelled) else "problem")

    def _store(self, downloaded: pubmed.Downloaded) -> None:
        self.run("Adding the records", pubmed.store, downloaded, done=self._show, holds_file=True)

    def _show(self, stored: pubmed.Stored) -> None:
        self.finish()
        for widget in (self.form, self._access, self.start):
            widget.hide()
        self.notice.say(" ".join(stored.summary))
        self.warnings.say("\n".join(stored.warnings), "warning")
        for text, title, articles in (
            ("Show new", "New from PubMed", stored.added),
            ("Show updated", "Brought up to date from PubMed", stored.completed),
            ("Show retracted", "Newly retracted", stored.retracted),
            ("Show unchanged", "PubMed has another title under the PMID", stored.mismatched),
        ):
            if articles:
                show = partial(self.session.show_articles, articles, title)
                self._results.addWidget(button(f"{text} ({len(articles):,})", show))
        if stored.missing:
            copy = partial(QGuiApplication.clipboard().setText, "\n".join(stored.missing))
            self._results.addWidget(button("Copy missing PMIDs", copy))
        self.close_button.setFocus()
        self.adjustSize()
