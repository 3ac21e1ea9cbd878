"""A ready-made filter: what it was tested on, and where it is weak."""

from PySide6.QtWidgets import QWidget

from citesieve.learning.ready.designs import Design
from citesieve.reporting import ready_text as wording
from citesieve.reporting.evaluation_text import HELP
from citesieve_gui.widgets.basics import card, column, label
from citesieve_gui.widgets.result_table import ResultTable


class ReadyView(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.answer, self.weakness, self.origin = (
            label(role="section"),
            label(),
            label(role="muted"),
        )
        self.tests = ResultTable("Tests of the ready-made filter")
        self.tests.setMinimumHeight(190)
        notes = label(wording.TABLE_NOTES, "muted")
        about = card(self.answer, self.weakness, self.origin)
        self.setLayout(column(about, notes, self.tests, stretch=self.tests))

    def show_design(self, design: Design) -> None:
        self.answer.setText(wording.answer_sentence(design))
        self.weakness.setText(f"{design.weakness} {wording.SHORT_TEXTS}")
        self.origin.setText(wording.origin_sentence(design))
        self.tests.show_rows(*wording.tests_table(design), HELP)
