"""Drawing a random sample of the unread articles."""

from PySide6.QtWidgets import QSpinBox

from citesieve.review import sampling
from citesieve.review.outcomes import Status, outcomes
from citesieve_gui.session import Session
from citesieve_gui.widgets.basics import button, label, named, row
from citesieve_gui.widgets.dialog import ProjectDialog

_SUGGESTED = 200


class SampleDialog(ProjectDialog):
    def __init__(self, session: Session) -> None:
        super().__init__(session, "Draw a random sample", 500)
        unread = outcomes(session.project).count(Status.UNSCREENED)
        self.count = named(QSpinBox(minimum=1, maximum=max(unread, 1)), "Sample size")
        self.count.setValue(_SUGGESTED)
        self.draw = button("Draw and screen it", self._draw, "primary")
        about = (
            "Decisions made likeliest first do not describe the articles still unread; a random "
            "sample of them does. Once you have screened it, it can test a filter and give the "
            "expected prevalence. The rarer the includes, the larger it has to be."
        )
        earlier = sampling.latest_sample(session.project)
        if earlier is not None and earlier.unread:
            self.notice.say(
                f"{len(earlier.unread):,} of your last sample are still unread. "
                "A new sample takes its place.",
                "warning",
            )
        size = row(self.count, label(f"of the {unread:,} unread articles", wrap=False), None)
        self.lay_out(label(about), size, go_ahead=self.draw)

    def _draw(self) -> None:
        if self.attempt(sampling.draw_sample, self.count.value()):
            self.accept()
            self.session.screen_sample()


def draw_sample(session: Session) -> None:
    SampleDialog(session).open()
