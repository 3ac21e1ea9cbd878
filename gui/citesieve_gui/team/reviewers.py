"""Who screens, and how many screeners each article needs."""

from functools import partial

from PySide6.QtWidgets import QCheckBox

from citesieve.project.events import ReviewerNamed
from citesieve.reporting.status_text import WHICH_COUNTS
from citesieve.review.questions import change_protocol
from citesieve.review.team.colleagues import take_back_shares
from citesieve.review.team.people import switch_reviewer
from citesieve.state.protocol import protocol
from citesieve.state.seat import outcomes
from citesieve.wording import counted
from citesieve_gui.session import Session
from citesieve_gui.widgets.basics import button, label
from citesieve_gui.widgets.dialog import ProjectDialog
from citesieve_gui.widgets.names import NameList, Naming

_NAMING = Naming(
    ReviewerNamed, lambda project: project.reviewer, switch_reviewer, "Screen as this one", "you"
)


class ReviewersDialog(ProjectDialog):
    def __init__(self, session: Session) -> None:
        super().__init__(session, "Reviewers", 540)
        self.reviewers = NameList(self, _NAMING)
        self.needs_two = {
            "screeners": QCheckBox("Two people screen every title and abstract"),
            "full_text_screeners": QCheckBox("Two people assess every full text"),
        }
        for setting, box in self.needs_two.items():
            box.setChecked(getattr(protocol(session.project), setting) > 1)
            box.clicked.connect(partial(self._require, setting))
        view = outcomes(session.project)
        shared = len(view.assigned.shared_out.difference(view.decided))
        self.take_back = button(
            f"Take back the {counted(shared, 'article')} shared out and not returned",
            self._take_back,
        )
        about = (
            "Each decision carries its reviewer's name. Take turns on this computer, or use "
            "Team > Make a blind copy for a colleague."
        )
        self.lay_out(
            label(about, "muted"),
            self.reviewers,
            *self.needs_two.values(),
            label(WHICH_COUNTS, "muted"),
            self.take_back,
        )
        self.take_back.setVisible(shared > 0)

    def _take_back(self) -> None:
        if self.attempt(take_back_shares):
            self.take_back.hide()

    def _require(self, setting: str, *_: object) -> None:
        box = self.needs_two[setting]
        if not self.attempt(change_protocol, **{setting: 2 if box.isChecked() else 1}):
            box.toggle()


def manage_reviewers(session: Session) -> None:
    ReviewersDialog(session).open()
