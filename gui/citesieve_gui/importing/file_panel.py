"""One file before it is read for good: its search, its columns and its decisions."""

from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QTabWidget, QWidget

from citesieve.errors import CiteSieveError
from citesieve.formats.columns import ColumnChoice
from citesieve.formats.survey import Survey
from citesieve.project.project import Project
from citesieve.project.searches import SearchDetails
from citesieve.review.sources.importing import FileImport
from citesieve.state.people import reviewers
from citesieve.wording import counted
from citesieve_gui.importing.column_picker import ColumnPicker
from citesieve_gui.importing.label_mapper import LabelMapper
from citesieve_gui.importing.search_form import SearchForm
from citesieve_gui.widgets.basics import Notice, column, label, panel

_NEEDS_COLUMNS = "Choose the column that holds the titles, and any others that were not recognised."


class FilePanel(QWidget):
    """With `only_decisions`, the file's articles are matched and not imported."""

    needs_survey = Signal()

    def __init__(self, project: Project, path: Path, *, only_decisions: bool = False) -> None:
        super().__init__()
        self.path = path
        self._only_decisions = only_decisions
        names = reviewers(project)
        self._reviewers = sorted(names.values(), key=lambda name: name != names[project.reviewer])
        self._obstacle = f"{path.name} has not been looked at yet."
        self._is_surveyed = False
        self.picker: ColumnPicker | None = None
        self.mapper: LabelMapper | None = None
        self._kind = label("", "muted")
        self.notice = Notice()
        self.search = SearchForm()
        self.search.hide()
        self.take_labels = QCheckBox("Take over the decisions in this file")
        self._decisions = column(self.take_labels, margin=8)
        self._decisions_tab = panel(self._decisions)
        self.take_labels.setVisible(not only_decisions)
        self.tabs = QTabWidget()
        self.tabs.hide()
        layout = column(label(path.name, "heading"), self._kind, self.notice, self.search)
        layout.addWidget(self.tabs, 100)
        layout.addStretch(1)
        self.setLayout(layout)

    @property
    def columns(self) -> ColumnChoice | None:
        return self.picker.choice() if self.picker else None

    @property
    def is_ready(self) -> bool:
        return not self._obstacle

    def show_refusal(self, error: CiteSieveError) -> None:
        self._obstacle = str(error)
        self.notice.show_error(error)

    def show_survey(self, survey: Survey) -> None:
        if not self._is_surveyed:
            self._is_surveyed = True
            self.search.show_details(SearchDetails(survey.database, survey.query))
            self.search.setVisible(not self._only_decisions)
            if survey.header:
                self.picker = ColumnPicker(survey)
                self.picker.picked.connect(self.needs_survey)
                self.tabs.addTab(self.picker, "Columns")
            self._show_labels(survey, to_front=True)
        else:
            self._show_labels(survey, to_front=False)
        size = f", {counted(survey.records, 'record')}" if survey.records else ""
        self._kind.setText(survey.format + size)
        self._obstacle = _NEEDS_COLUMNS if survey.needs_columns else ""
        if self._only_decisions and not (self._obstacle or self.mapper):
            self._obstacle = (
                f"{self.path.name} holds no decisions. If it lists included articles only, "
                "use “Label from a list of papers”."
            )
        self.notice.say(self._obstacle, "warning")
        self.tabs.setVisible(self.tabs.count() > 0)

    def _show_labels(self, survey: Survey, to_front: bool) -> None:
        if self.mapper is not None:
            self.tabs.removeTab(self.tabs.indexOf(self._decisions_tab))
            self.mapper.deleteLater()
            self.mapper = None
        if not survey.labels:
            return
        self.mapper = LabelMapper(survey, self._reviewers)
        self._decisions.addWidget(self.mapper, 1)
        is_expected = self._only_decisions or any(row.rule.verdict for row in self.mapper.rows)
        self.take_labels.setChecked(is_expected)
        self.mapper.setEnabled(is_expected)
        self.take_labels.toggled.connect(self.mapper.setEnabled)
        self.tabs.addTab(self._decisions_tab, "Decisions found" if is_expected else "Decisions")
        if is_expected and to_front:
            self.tabs.setCurrentWidget(self._decisions_tab)

    def request(self) -> FileImport:
        """Raises what still has to be settled."""
        if self._obstacle:
            raise CiteSieveError(self._obstacle)
        plan = None
        if self.mapper is not None and self.take_labels.isChecked():
            self.tabs.setCurrentWidget(self._decisions_tab)
            plan = self.mapper.plan()
        return FileImport(self.path, self.search.details(), self.columns, plan)
