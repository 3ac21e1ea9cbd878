"""Showing what a filter would exclude and lose, before it does."""

from PySide6.QtWidgets import QDialog

from citesieve.review.automation import Exclusion, exclude_below_threshold, plan_exclusion
from citesieve.review.decisions import counted
from citesieve.review.filter_wording import exclusion_sentences
from citesieve_gui.session import Session
from citesieve_gui.widgets.basics import Notice, button, column, label, row


def offer_exclusion(session: Session) -> None:
    session.run(
        "Counting what the filter would exclude",
        plan_exclusion,
        done=lambda plan: ExclusionDialog(session, plan).open(),
        key=offer_exclusion,
    )


class ExclusionDialog(QDialog):
    def __init__(self, session: Session, plan: Exclusion) -> None:
        super().__init__(session.window)
        self.setWindowTitle("Exclude by automation")
        self._session, self._plan = session, plan
        count, *details = exclusion_sentences(plan)
        self.count, self.details = label(count, "section"), label("\n\n".join(details))
        caveats = Notice()
        how = label(
            "Nobody will have read them. They are reported as excluded by automation, never train "
            "a filter, and Undo brings them all back.",
            "muted",
        )
        self.look = button("Look at them first", self._look)
        self.exclude = button(
            f"Exclude {counted(len(plan.articles), 'article')}", self._exclude, "primary"
        )
        cancel = button("Cancel", self.reject)
        buttons = row(self.look, None, cancel, self.exclude)
        self.setLayout(column(self.count, self.details, caveats, how, None, buttons, margin=16))
        caveats.say(" ".join(plan.caveats), "warning")
        for needs_articles in (self.look, self.exclude):
            needs_articles.setEnabled(bool(plan.articles))
        cancel.setFocus()
        self.resize(560, self.heightForWidth(560))
        self.finished.connect(self.deleteLater)

    def _look(self) -> None:
        self.reject()
        self._session.show_articles(self._plan.articles, "Below the filter's threshold")

    def _exclude(self) -> None:
        self.accept()
        session = self._session
        session.run(
            "The exclusion",
            exclude_below_threshold,
            self._plan,
            done=lambda count: session.notify(
                f"Excluded {counted(count, 'article')} by automation. Edit > Undo takes that back."
            ),
            holds_file=True,
        )
