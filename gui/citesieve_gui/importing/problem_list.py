"""What was left out or not found, and where: to read, copy and save."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtWidgets import QPlainTextEdit, QWidget

from citesieve.formats.entries import Problem
from citesieve.formats.sheets import write_table
from citesieve_gui.widgets.basics import column, label, row
from citesieve_gui.widgets.file_dialogs import SaveButton
from citesieve_gui.widgets.result_table import FILE_TYPES

_SHOWN = 500


class ProblemList(QWidget):
    """Hidden while it is empty."""

    def __init__(self, heading: str) -> None:
        super().__init__()
        self._heading = heading
        self._problems: Sequence[Problem] = ()
        self._title = label("", "section")
        self.text = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.text.setAccessibleName(heading)
        save = SaveButton("Save list…", FILE_TYPES, self.save, self)
        outcome = label("", "muted", wrap=False)
        save.reported.connect(outcome.setText)
        self.setLayout(column(row(self._title, outcome, save, stretch=self._title), self.text))
        self.hide()

    def show_problems(self, problems: Sequence[Problem]) -> None:
        self._problems = problems
        lines = [str(problem) for problem in problems[:_SHOWN]]
        if len(problems) > _SHOWN:
            lines.append(f"… and {len(problems) - _SHOWN:,} more. Save the list to see them all.")
        self._title.setText(f"{self._heading} ({len(problems):,})")
        self.text.setPlainText("\n".join(lines))
        self.setVisible(bool(problems))

    def save(self, path: Path) -> None:
        write_table(path, ("Where", "What"), (problem[:2] for problem in self._problems))
