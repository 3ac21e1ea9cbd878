"""Type or build a query, see what PubMed makes of it, and download it."""

from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QCheckBox, QFormLayout, QLineEdit, QPlainTextEdit

from citesieve.entrez.queries import build_query
from citesieve.entrez.search import Hits
from citesieve.errors import CiteSieveError
from citesieve.review.sources import pubmed
from citesieve.wording import counted
from citesieve_gui.pubmed.dialog import PubMedDialog
from citesieve_gui.session import Session
from citesieve_gui.tasks.operation import on_project, standalone
from citesieve_gui.widgets.basics import column, label, panel, row

_NOT_COUNTED = "Count first, to see how PubMed understands the query."


class SearchDialog(PubMedDialog):
    def __init__(self, session: Session) -> None:
        super().__init__(session, "Search PubMed", "Count")
        self._counted = False
        # Offered again, so that a download cut short by a restart can be resumed.
        self._setting = f"pubmed/queries/{session.project.uuid}"
        self.topic = QPlainTextEdit(str(QSettings().value(self._setting, "")), tabChangesFocus=True)
        self.topic.setPlaceholderText('As in PubMed: "Migraine Disorders"[mh] AND aspirin[tiab]')
        self.journals = QLineEdit(placeholderText="Any; or several, as in BMJ; Lancet")
        self.first = QLineEdit(placeholderText="2015 or 2015-06-30")
        self.last = QLineEdit(placeholderText="No end")
        self.has_abstract = QCheckBox("Only records with an abstract")
        self.count = label(_NOT_COUNTED, "section")
        self.translation = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        for field, name in (
            (self.topic, "Query"),
            (self.journals, "Journals"),
            (self.first, "Published from"),
            (self.last, "Published until"),
            (self.translation, "PubMed's translation"),
        ):
            field.setAccessibleName(name)
        for box in (self.topic, self.translation):
            box.setMinimumHeight(56)
        for line in (self.journals, self.first, self.last):
            line.textChanged.connect(self._query_changed)
        self.topic.textChanged.connect(self._query_changed)
        self.has_abstract.toggled.connect(self._query_changed)

        fields = QFormLayout()
        fields.addRow("Query", self.topic)
        fields.addRow("Journals", self.journals)
        fields.addRow("Published from", row(self.first, label("to"), self.last, self.has_abstract))
        fields.addRow("", self.count)
        fields.addRow("Understood as", self.translation)
        self.show_form(panel(column(fields)))
        self.fit(720, 480)

    def download(self) -> None:
        query = build_query(
            self.topic.toPlainText(),
            self.journals.text().split(";"),
            self.first.text(),
            self.last.text(),
            self.has_abstract.isChecked(),
        )
        if not query:
            raise CiteSieveError("Type a query, or name journals and dates.")
        if self._counted:
            QSettings().setValue(self._setting, query)
            self.fetch(on_project(pubmed.download_search, query, self.connection))
        else:
            self.run(
                "The count",
                standalone(pubmed.preview, query, self.connection),
                done=self._show_hits,
            )

    def _query_changed(self) -> None:
        self._counted = False
        self.start.setText("Count")
        self.count.setText(_NOT_COUNTED)
        self.translation.clear()
        self.warnings.clear()

    def _show_hits(self, hits: Hits) -> None:
        self.count.setText(f"PubMed finds {counted(hits.count, 'record')}.")
        self.translation.setPlainText(hits.translation)
        self.warnings.say("\n".join(hits.warnings), "warning")
        if hits.count:
            self._counted = True
            self.start.setText(f"Download {counted(hits.count, 'record')}")
            self.start.setFocus()
