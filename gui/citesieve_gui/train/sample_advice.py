"""The warning about decisions made in ranked order, and the random sample that answers it."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from citesieve.review import filter_wording as wording
from citesieve.review.automation import SampleCheck, check_on_sample
from citesieve.review.filters import FilterSummary
from citesieve.review.outcomes import Status, outcomes
from citesieve.review.sampling import latest_sample
from citesieve_gui.screen.sample import draw_sample
from citesieve_gui.session import Session
from citesieve_gui.widgets.basics import Notice, button, column, row

_ONLY_THE_SAMPLE = "The figures below may not hold for the unread articles, so go by the sample."


class SampleAdvice(QWidget):
    prevalence_chosen = Signal(float)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._prevalence = 0.0
        self._checked: object = None
        self._sample_text = self._check_text = ""
        self.notice = Notice()
        self.draw = button("Draw a random sample…", lambda: draw_sample(session))
        self.resume = button("Screen the sample", session.screen_sample)
        self.use_prevalence = button(
            "Use as the expected prevalence", lambda: self.prevalence_chosen.emit(self._prevalence)
        )
        buttons = column(self.draw, self.resume, self.use_prevalence, None)
        self.setLayout(row(self.notice, buttons, stretch=self.notice))

    def show_for(self, summary: FilterSummary) -> None:
        project = self._session.project
        sample = latest_sample(project)
        is_done = sample is not None and not sample.unread
        self._prevalence = (sample.prevalence or 0.0) if sample and is_done else 0.0
        self.draw.setVisible(sample is None or is_done)
        self.resume.setVisible(sample is not None and not is_done)
        self.use_prevalence.setVisible(0 < self._prevalence < 1)
        if sample is None:
            caveat = summary.caveat
            self._checked = None
            self.notice.say(caveat, "warning")
            unread = map(outcomes(project).count, (Status.UNSCREENED, Status.AUTOMATED))
            self.setVisible(bool(caveat) and any(unread))
            return

        self._sample_text = wording.sample_sentence(sample)
        if is_done and summary.caveat:
            self._sample_text = f"{_ONLY_THE_SAMPLE} {self._sample_text}"
        wanted = (summary, sample.labels) if is_done else None
        if wanted != self._checked:
            self._checked, self._check_text = wanted, ""
            if wanted:
                self._session.run(
                    "The check on the random sample",
                    check_on_sample,
                    summary.name,
                    done=self._show_check,
                    owner=self,
                    key=self,
                )
        self._say()
        self.show()

    def _show_check(self, check: SampleCheck | None) -> None:
        if check and self._checked:
            self._check_text = wording.sample_check_sentence(check)
            self._say()

    def _say(self) -> None:
        self.notice.say(f"{self._sample_text} {self._check_text}".strip())
