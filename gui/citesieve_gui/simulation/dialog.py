"""The dialog that replays a finished screening with the live ranker."""

from pathlib import Path

from PySide6.QtWidgets import QSpinBox, QStackedWidget

from citesieve.evaluation.simulation import Simulation
from citesieve.reporting.simulation_text import HEADER, simulation_rows
from citesieve.review.assessing.simulation import simulate_file, simulate_project, undecided_count
from citesieve.state.protocol import protocol
from citesieve.wording import counted
from citesieve_gui.session import Session
from citesieve_gui.tasks.operation import on_project, standalone
from citesieve_gui.tasks.runner import Task
from citesieve_gui.widgets.basics import EmptyState, button, column, label, panel, row, tooltip
from citesieve_gui.widgets.dialog import ProjectDialog
from citesieve_gui.widgets.file_dialogs import ask_open_path
from citesieve_gui.widgets.plot import PlotView
from citesieve_gui.widgets.result_table import ResultTable
from citesieve_gui.widgets.task_bar import TaskBar

FILE_TYPES = "Tables with a label column (*.csv *.tsv *.xlsx *.gz);;All files (*)"


def simulate(session: Session) -> None:
    SimulationDialog(session).open()


class SimulationDialog(ProjectDialog):
    def __init__(self, session: Session) -> None:
        super().__init__(session, "Simulate the screening", 760)
        self.remember_size(900, 640)
        self._task: Task | None = None

        self.project_button = button("Simulate this project", lambda: self._start(None), "primary")
        self.file_button = button("Simulate a file…", self._choose_file)
        self.seed = QSpinBox(minimum=0, maximum=9999)
        self.seed.setAccessibleName("Seed")
        self.seed.setToolTip(tooltip("Each seed draws another include and exclude to start from."))
        seed_label = label("Seed", wrap=False)
        seed_label.setBuddy(self.seed)
        self.heading = label(role="section")
        self.plot = PlotView("Includes found against articles read")
        self.table = ResultTable("Simulation figures")
        self.table.setFixedHeight(11 * self.fontMetrics().height())
        self._views = QStackedWidget()
        self._views.addWidget(
            EmptyState(
                "How much reading would ranking have saved?",
                "Choose a review in which every article is decided: this project, or a table "
                "whose label column holds 1 for an include and 0 for an exclude.",
            )
        )
        self._views.addWidget(panel(column(self.heading, self.plot, self.table, stretch=self.plot)))
        self.lay_out(
            label(
                "The ranker of the Screen page starts from one include and one exclude, and "
                "learns each decision only when that article comes up. A maybe counts as an "
                "include. Your project is not changed.",
                "muted",
            ),
            row(self.project_button, self.file_button, seed_label, self.seed, None),
            self._views,
            TaskBar(),
            stretch=self._views,
        )
        undecided = undecided_count(session.project)
        self.project_button.setEnabled(bool(session.project.catalog.articles) and not undecided)
        if undecided:
            self.notice.say(
                f"This project has {counted(undecided, 'article')} that no person has finally "
                "decided, so only a file can be simulated for now."
            )
        self.finished.connect(self._cancel)

    def _choose_file(self) -> None:
        if path := ask_open_path(self, "Choose a fully decided file", FILE_TYPES):
            self._start(path)

    def _start(self, path: Path | None) -> None:
        self.notice.clear()
        self._views.setCurrentIndex(0)
        project, seed = self.session.project, self.seed.value()
        target = protocol(project).recall_target
        if path is None:
            simulation = on_project(simulate_project, seed=seed, target=target)
        else:
            simulation = standalone(simulate_file, path, seed=seed, target=target)
        self._task = self.session.run(
            "The simulation",
            simulation,
            done=lambda result: self._show(f"{(path or project.path).name}, seed {seed}", result),
            failed=self.show_error,
            owner=self,
            key="simulation",
        )

    def _show(self, source: str, simulation: Simulation) -> None:
        # matplotlib takes a second to import, and the dialog opens without it.
        from citesieve.reporting.screening_figures import simulation_plot

        self.heading.setText(source)
        self.plot.show_plot(simulation_plot(simulation))
        self.table.show_rows(HEADER, simulation_rows(simulation))
        self._views.setCurrentIndex(1)

    def _cancel(self) -> None:
        if self._task in self.session.tasks.tasks:
            self.session.cancel(self._task)
