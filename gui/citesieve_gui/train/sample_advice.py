"""Whether a filter's figures describe the unread articles, and the way to figures that do."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from citesieve.reporting.filter_text import caveat, sample_sentence
from citesieve.state.filters import FilterSummary
from citesieve.state.outcomes import Status
from citesieve.state.samples import latest_sample
from citesieve.state.seat import outcomes
from citesieve_gui.session import Session
from citesieve_gui.widgets.basics import Notice, button, column, row

_THE_WAY = "“Exclude unread articles” says what is known of those, and offers a random sample."


class SampleAdvice(QWidget):
    prevalence_chosen = Signal(float)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._prevalence = 0.0
        self.notice = Notice()
        self.resume = button("Screen the sample", session.screen_sample)
        self.use_prevalence = button(
            "Use as the expected prevalence", lambda: self.prevalence_chosen.emit(self._prevalence)
        )
        self.setLayout(
            row(self.notice, column(self.resume, self.use_prevalence), stretch=self.notice)
        )

    def show_for(self, summary: FilterSummary) -> None:
        project = self._session.project
        sample = latest_sample(project)
        self._prevalence = (sample and sample.prevalence) or 0.0
        self.resume.setVisible(bool(sample and sample.unread))
        self.use_prevalence.setVisible(0 < self._prevalence < 1)
        view = outcomes(project)
        doubt = caveat(summary) if view.unread_count else ""
        way = _THE_WAY if doubt and view.count(Status.UNSCREENED) else ""
        self.notice.say(" ".join(filter(None, (doubt, sample_sentence(sample) if sample else way))))
        self.setVisible(bool(self.notice.text()))
