"""Kept filters on one pair of axes."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from citesieve.evaluation.results import Evaluation
from citesieve.learning.settings import Settings
from citesieve.reporting.evaluation_plots import draw_overlay
from citesieve.reporting.evaluation_tables import overlay_table
from citesieve.review.assessing.evaluation import evaluate_filters
from citesieve.state.filters import FilterSummary
from citesieve.state.ready import filters_by_name
from citesieve_gui.evaluate.parts import named, show_table, split, warn
from citesieve_gui.session import Session
from citesieve_gui.tasks.operation import on_project
from citesieve_gui.widgets.basics import Notice, column, label, panel
from citesieve_gui.widgets.plot import PlotView
from citesieve_gui.widgets.result_table import ResultTable

_TICKED_AT_FIRST = 4


class OverlayTab(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.filters = named(QListWidget(), "Filters to compare")
        self.filters.itemChanged.connect(self._compare)
        self.notice = Notice()
        self.plot = PlotView("Kept filters")
        self.table = ResultTable("Kept filters")
        side = panel(column(label("Tick the filters to compare", "section"), self.filters))
        top = split(Qt.Orientation.Horizontal, {side: 300, self.plot: 800})
        results = split(Qt.Orientation.Vertical, {top: 380, self.table: 170})
        self.setLayout(column(self.notice, results, stretch=results))

    def show_choice(self, _chosen: FilterSummary | None, _settings: Settings) -> None:
        names = list(filters_by_name(self._session.project))
        known = self._ticks()
        self.filters.clear()
        for name in names:
            item = QListWidgetItem(name)
            is_ticked = known.get(name, name in names[-_TICKED_AT_FIRST:])
            item.setCheckState(Qt.CheckState.Checked if is_ticked else Qt.CheckState.Unchecked)
            self.filters.addItem(item)
        self._compare()

    def _ticks(self) -> dict[str, bool]:
        items = map(self.filters.item, range(self.filters.count()))
        return {item.text(): item.checkState() == Qt.CheckState.Checked for item in items}

    def _compare(self) -> None:
        self._session.run(
            "The comparison",
            on_project(
                evaluate_filters, [name for name, is_ticked in self._ticks().items() if is_ticked]
            ),
            done=self._show,
            failed=self.notice.show_error,
            owner=self,
            key=self,
        )

    def _show(self, evaluations: list[Evaluation]) -> None:
        warn(self.notice, (caveat for each in evaluations for caveat in each.caveats))
        if self.filters.count() < 2:
            self.notice.say("Train filters with other settings to compare them here.")
        self.plot.show_plot(partial(draw_overlay, evaluations) if evaluations else None)
        show_table(self.table, overlay_table(evaluations))
