"""Where, when and how a search was run."""

from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtCore import QDate, Signal
from PySide6.QtWidgets import QComboBox, QDateEdit, QFormLayout, QLineEdit, QPlainTextEdit, QWidget

from citesieve.project.searches import Search, SearchDetails, SearchKind
from citesieve_gui.widgets.basics import label, row, tooltip

KIND_WORDS = {
    SearchKind.DATABASE: "Database or register",
    SearchKind.OTHER_SOURCE: "Other source",
    SearchKind.PREVIOUS_REVIEW: "Previous review",
}
_DATABASES = (
    *("PubMed", "MEDLINE (Ovid)", "Embase", "CENTRAL", "CINAHL", "PsycINFO", "Scopus"),
    *("Web of Science", "ClinicalTrials.gov", "Google Scholar", "Citation searching"),
)
_ISO = "yyyy-MM-dd"


class SearchForm(QWidget):
    edited = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._details = SearchDetails()
        self.database = QComboBox(editable=True, insertPolicy=QComboBox.InsertPolicy.NoInsert)
        self.database.addItems(_DATABASES)
        self.database.setAccessibleName("Database")
        self.database.setLineEdit(QLineEdit(placeholderText="Choose or type its name"))
        self.date = QDateEdit()
        self.date.setCalendarPopup(True)
        self.date.setDisplayFormat(_ISO)
        self.date.setAccessibleName("Date of the search")
        self.kind = QComboBox()
        self.kind.addItems(list(KIND_WORDS.values()))
        self.kind.setAccessibleName("Counts as")
        self.kind.setToolTip(
            tooltip(
                "Its arm in the PRISMA diagram. Other sources are websites, organisations and "
                "citation searching; a previous review is the earlier version of this one."
            )
        )
        self.query = QPlainTextEdit(tabChangesFocus=True)
        self.query.setPlaceholderText("The search as you ran it, for the report. Optional.")
        self.query.setAccessibleName("Query")
        self.query.setFixedHeight(self.fontMetrics().lineSpacing() * 3 + 12)
        self.limits = QLineEdit(placeholderText="Such as: English, 2015 onwards. Optional.")
        self.limits.setAccessibleName("Limits")
        self.rerun_of = QComboBox(minimumContentsLength=20)
        self.rerun_of.setSizeAdjustPolicy(
            QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
        )
        self.rerun_of.setAccessibleName("Rerun of")
        self.rerun_of.setToolTip(tooltip("Of a rerun, the flow diagram counts only what is new."))

        form = self._form = QFormLayout(self)
        form.setContentsMargins(0, 0, 0, 0)
        when = label("Searched on", wrap=False)
        form.addRow("Database", row(self.database, when, self.date, stretch=self.database))
        form.addRow("Query", self.query)
        arm = label("Counts as", wrap=False)
        form.addRow("Limits", row(self.limits, arm, self.kind, stretch=self.limits))
        form.addRow("Rerun of", self.rerun_of)
        form.setRowVisible(self.rerun_of, False)
        for signal in (
            self.rerun_of.currentIndexChanged,
            self.database.currentTextChanged,
            self.date.dateChanged,
            self.kind.currentIndexChanged,
            self.query.textChanged,
            self.limits.textChanged,
        ):
            signal.connect(self.edited)

    def show_details(self, details: SearchDetails, earlier: Sequence[Search] = ()) -> None:
        self._details = details
        self.rerun_of.clear()
        self.rerun_of.addItem("None: this is its first run", "")
        for search in earlier:
            self.rerun_of.addItem(search.name, search.uuid)
        self.rerun_of.setCurrentIndex(self.rerun_of.findData(details.update_of))
        self._form.setRowVisible(self.rerun_of, bool(earlier))
        self.database.setCurrentText(details.database)
        date = QDate.fromString(details.date, _ISO)
        self.date.setDate(date if date.isValid() else QDate.currentDate())
        self.kind.setCurrentText(KIND_WORDS[details.kind])
        self.query.setPlainText(details.query)
        self.limits.setText(details.limits)

    def details(self) -> SearchDetails:
        rerun_of = self.rerun_of.currentData()
        return replace(
            self._details,
            update_of=self._details.update_of if rerun_of is None else rerun_of,
            database=self.database.currentText().strip(),
            date=self.date.date().toString(_ISO),
            kind=list(KIND_WORDS)[self.kind.currentIndex()],
            query=self.query.toPlainText().strip(),
            limits=self.limits.text().strip(),
        )
