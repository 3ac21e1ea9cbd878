"""Where, when and how a search was run."""

from dataclasses import replace

from PySide6.QtCore import QDate, Signal
from PySide6.QtWidgets import QComboBox, QDateEdit, QFormLayout, QLineEdit, QPlainTextEdit, QWidget

from citesieve.project.searches import SearchDetails, SearchKind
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

        form = QFormLayout(self)
        form.setContentsMargins(0, 0, 0, 0)
        when = label("Searched on", wrap=False)
        form.addRow("Database", row(self.database, when, self.date, stretch=self.database))
        form.addRow("Query", self.query)
        arm = label("Counts as", wrap=False)
        form.addRow("Limits", row(self.limits, arm, self.kind, stretch=self.limits))
        for signal in (
            self.database.currentTextChanged,
            self.date.dateChanged,
            self.kind.currentIndexChanged,
            self.query.textChanged,
            self.limits.textChanged,
        ):
            signal.connect(self.edited)

    def show_details(self, details: SearchDetails) -> None:
        self._details = details
        self.database.setCurrentText(details.database)
        date = QDate.fromString(details.date, _ISO)
        self.date.setDate(date if date.isValid() else QDate.currentDate())
        self.kind.setCurrentText(KIND_WORDS[details.kind])
        self.query.setPlainText(details.query)
        self.limits.setText(details.limits)

    def details(self) -> SearchDetails:
        return replace(
            self._details,
            database=self.database.currentText().strip(),
            date=self.date.date().toString(_ISO),
            kind=list(KIND_WORDS)[self.kind.currentIndex()],
            query=self.query.toPlainText().strip(),
            limits=self.limits.text().strip(),
        )
