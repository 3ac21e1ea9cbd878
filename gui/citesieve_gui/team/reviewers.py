"""Who screens, and how many screeners each article needs."""

from functools import partial

from PySide6.QtWidgets import QCheckBox

from citesieve.project.events import ReviewerNamed
from citesieve.reporting.status_text import WHICH_COUNTS
from citesieve.review.questions import change_protocol
from citesieve.review.team.people import switch_reviewer
from citesieve.review.team.sharing import reopened_by
from citesieve.state.assignments import SCREENERS
from citesieve.state.protocol import protocol
from citesieve.wording import counted
from citesieve_gui.session import Session
from citesieve_gui.widgets.basics import confirm, label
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
        about = (
            "Each decision carries its reviewer's name. Take turns on this computer, or work "
            "apart, through a shared folder or blind copies."
        )
        self.lay_out(
            label(about, "muted"),
            self.reviewers,
            *self.needs_two.values(),
            label(WHICH_COUNTS, "muted"),
        )

    def _require(self, setting: str, *_: object) -> None:
        box = self.needs_two[setting]
        project, wanted = self.session.project, 2 if box.isChecked() else 1
        stage = next(stage for stage, key in SCREENERS.items() if key == setting)
        reopened = reopened_by(project, stage, wanted)
        warning = (
            f"That reopens {counted(reopened, 'finished article')}, which one person screened. "
            "They leave the counts until a second has."
        )
        is_wanted = not reopened or confirm(self, "Two screeners", warning, "Reopen them")
        if not (is_wanted and self.attempt(change_protocol, **{setting: wanted})):
            box.toggle()


def manage_reviewers(session: Session) -> None:
    ReviewersDialog(session).open()
