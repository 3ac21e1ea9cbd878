"""The Evaluate page."""

from PySide6.QtWidgets import QStackedWidget, QTabBar, QWidget

from citesieve.errors import CiteSieveError
from citesieve.evaluation.results import Evaluation
from citesieve.project.log import Kind
from citesieve.review.evaluation import evaluate_filter
from citesieve.review.filters import FilterSummary, list_filters
from citesieve.review.queries import saved_queries
from citesieve.review.training import question_settings
from citesieve_gui.evaluate.comparison_tab import ComparisonTab
from citesieve_gui.evaluate.overlay_tab import OverlayTab
from citesieve_gui.evaluate.overview_tab import OverviewTab
from citesieve_gui.evaluate.parts import chooser, fill, named, warn
from citesieve_gui.evaluate.performance_tab import PerformanceTab
from citesieve_gui.evaluate.studies_tab import StudiesTab
from citesieve_gui.evaluate.validation_tab import ValidationTab
from citesieve_gui.session import Session
from citesieve_gui.widgets.basics import EmptyState, Notice, button, column, label, panel, row
from citesieve_gui.widgets.page import Page


class EvaluatePage(Page):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.evaluation: Evaluation | None = None
        self._filters: dict[str, FilterSummary] = {}
        self._in_use = ""
        self._asked_for: object = None
        self.filter = chooser("Filter to evaluate")
        self.filter.currentIndexChanged.connect(self._show_choice)
        self._filter_row = panel(row(label("Filter", wrap=False), self.filter))
        self.caveats = Notice()
        self.sample = button("Use a random sample…", self._offer_sample)
        self._caveat_row = panel(row(self.caveats, self.sample, stretch=self.caveats))

        self.performance = PerformanceTab()
        self.comparison = ComparisonTab(session)
        self.validation = ValidationTab(session)
        self.studies = StudiesTab(session)
        self.overlay = OverlayTab(session)
        self.overview = OverviewTab(session)
        self.tabs = named(QTabBar(drawBase=False, expanding=False), "Kinds of evaluation")
        self._bodies: dict[QWidget, str] = {
            self.performance: "Performance",
            self.comparison: "Against Boolean filters",
            self.validation: "Validation",
            self.studies: "Studies",
            self.overlay: "Compare filters",
            self.overview: "All questions",
        }
        self.train = button("Go to Train", lambda: session.go_to("Train"), "primary")
        self.retry = button("Try again", self.refresh)
        self.empty = EmptyState("", "", self.train, self.retry)
        self._stack = QStackedWidget()
        self._stack.addWidget(self.empty)
        for body, title in self._bodies.items():
            self.tabs.addTab(title)
            self._stack.addWidget(body)
        self.tabs.currentChanged.connect(self._show_choice)
        top = row(self.tabs, None, self._filter_row)
        self.setLayout(column(top, self._caveat_row, self._stack, margin=12, stretch=self._stack))

    def refresh(self) -> None:
        self._filters = {summary.name: summary for summary in list_filters(self.session.project)}
        in_use = next((name for name, kept in self._filters.items() if kept.is_current), "")
        newly_in_use = in_use if in_use != self._in_use else None
        self._in_use = in_use
        fill(self.filter, {name: name for name in self._filters}, newly_in_use)
        self._show_choice()

    def show_tab(self, body: QWidget) -> None:
        self.tabs.setCurrentIndex(list(self._bodies).index(body))

    def _show_choice(self) -> None:
        body = list(self._bodies)[self.tabs.currentIndex()]
        chosen = self._filters.get(self.filter.currentData())
        self._filter_row.setVisible(bool(chosen) and body not in (self.overlay, self.overview))
        self._caveat_row.hide()
        if chosen is None and body in (self.performance, self.comparison, self.overlay):
            advice = "Train a filter on your decisions. Its held-out results will appear here."
            self._show_empty("No filter to evaluate yet", advice, self.train)
        elif isinstance(body, ValidationTab | StudiesTab | OverlayTab | OverviewTab):
            settings = chosen.settings if chosen else question_settings(self.session.project)
            self._stack.setCurrentWidget(body)
            body.show_choice(chosen, settings)
        elif chosen:
            self._show_evaluation(chosen, body)

    def _show_evaluation(self, chosen: FilterSummary, body: QWidget) -> None:
        project = self.session.project
        decisions = project.log.revision(Kind.DECISION, Kind.CONSENSUS)
        wanted = (chosen, project.catalog, decisions, saved_queries(project))
        if wanted != self._asked_for:
            self._asked_for, self.evaluation = wanted, None
            self.session.run(
                "The evaluation",
                evaluate_filter,
                chosen.name,
                done=self._evaluated,
                failed=self._failed,
                owner=self,
                key=self,
            )
        if self.evaluation is None:
            self._show_empty("Evaluating…", "Running the Boolean filters on the same articles.")
            return
        self._stack.setCurrentWidget(body)
        warn(self.caveats, self.evaluation.caveats)
        self.sample.setVisible(bool(chosen.provenance.ranked) and not chosen.imported)
        self._caveat_row.setVisible(bool(self.evaluation.caveats))

    def _evaluated(self, evaluation: Evaluation) -> None:
        self.evaluation = evaluation
        self.performance.show_evaluation(evaluation)
        self.comparison.show_evaluation(evaluation)
        if self._stack.currentWidget() is self.empty:
            self._show_choice()

    def _failed(self, error: CiteSieveError) -> None:
        self._asked_for = None
        if self._stack.currentWidget() is self.empty:
            self._show_empty("Not evaluated", str(error), self.retry)

    def _show_empty(self, heading: str, advice: str, offered: QWidget | None = None) -> None:
        self.empty.heading.setText(heading)
        self.empty.advice.setText(advice)
        for action in (self.train, self.retry):
            action.setVisible(action is offered)
        self._stack.setCurrentWidget(self.empty)

    def _offer_sample(self) -> None:
        way = self.validation.form.way
        way.setCurrentIndex(way.findData("sample"))
        self.show_tab(self.validation)
