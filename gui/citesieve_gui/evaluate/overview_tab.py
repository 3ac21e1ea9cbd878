"""Every question of the project, side by side."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from citesieve.evaluation.results import QuestionSummary
from citesieve.learning.settings import Settings
from citesieve.reporting.evaluation_tables import overview_comparison_table, overview_table
from citesieve.reporting.evaluation_text import overview_warnings
from citesieve.review.assessing.evaluation import overview
from citesieve.state.filters import FilterSummary
from citesieve_gui.evaluate.parts import show_table, split, warn
from citesieve_gui.session import Session
from citesieve_gui.tasks.operation import on_project
from citesieve_gui.widgets.basics import Notice, column, label, panel
from citesieve_gui.widgets.result_table import ResultTable

_QUESTION_WIDTH = 180


class OverviewTab(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.notice = Notice()
        self.estimates = ResultTable("Questions")
        self.comparisons = ResultTable("Questions against Boolean filters")
        upper = column(label("Each question's latest validation", "section"), self.estimates)
        lower = column(
            label("Against the Boolean filters, on the test articles", "section"), self.comparisons
        )
        tables = split(Qt.Orientation.Vertical, {panel(upper): 200, panel(lower): 340})
        self.setLayout(column(tables, self.notice, stretch=tables))

    def show_choice(self, _chosen: FilterSummary | None, _settings: Settings) -> None:
        self._session.run(
            "The overview",
            on_project(overview),
            done=self._show,
            failed=self.notice.show_error,
            owner=self,
            key=self,
        )

    def _show(self, summaries: list[QuestionSummary]) -> None:
        show_table(self.estimates, overview_table(summaries))
        show_table(self.comparisons, overview_comparison_table(summaries))
        for table in (self.estimates, self.comparisons):
            table.view.setColumnWidth(0, min(table.view.columnWidth(0), _QUESTION_WIDTH))
        warn(self.notice, overview_warnings(summaries))
        if not self.comparisons.rows:
            self.notice.say("Validate a question's filter on the Validation tab to fill its rows.")
