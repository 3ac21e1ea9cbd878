"""Updating a search and completing articles: each says what it will send before it does."""

from PySide6.QtWidgets import QPlainTextEdit

from citesieve.project.searches import Search
from citesieve.review.sources import pubmed
from citesieve.wording import counted
from citesieve_gui.pubmed.dialog import PubMedDialog
from citesieve_gui.session import Session
from citesieve_gui.tasks.operation import on_project
from citesieve_gui.widgets.basics import column, label, panel


class UpdateDialog(PubMedDialog):
    def __init__(self, session: Session, search: Search) -> None:
        super().__init__(session, "Update this search", "Update")
        self._search = search
        details = search.details
        query = QPlainTextEdit(details.query, readOnly=True, tabChangesFocus=True)
        query.setAccessibleName("Query")
        explanation = label(
            f"This runs the query of {details.date} again and adds the records that the project "
            "lacks. It also sends the PMIDs of your includes and maybes, to check for retractions."
        )
        self.show_form(panel(column(explanation, query)))
        if details.limits:
            self.warnings.say(
                f"The search notes these limits: {details.limits}. Only the query is sent, "
                "so write them into it first.",
                "warning",
            )

    def download(self) -> None:
        self.fetch(on_project(pubmed.download_update, self._search, self.connection))


class CompleteDialog(PubMedDialog):
    def __init__(self, session: Session) -> None:
        super().__init__(session, "Complete from PubMed", "Complete")
        self.explanation = label("Looking for articles that lack an abstract or MeSH…")
        self.show_form(self.explanation)
        self.run("The check", on_project(pubmed.incomplete), done=self._explain)

    def download(self) -> None:
        self.fetch(on_project(pubmed.download_completions, self.connection))

    def _explain(self, pmids: list[str]) -> None:
        self.start.setEnabled(bool(pmids))
        self.explanation.setText(
            f"An abstract or MeSH is missing from {counted(len(pmids), 'article')} with a PMID. "
            "Those PMIDs are sent to PubMed, and what it has is filled in. Decisions and the flow "
            "diagram stay as they are."
            if pmids
            else "Nothing to complete: no article with a PMID lacks an abstract or MeSH."
        )
