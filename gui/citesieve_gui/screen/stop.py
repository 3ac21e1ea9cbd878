"""The stopping test in full, and stopping."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QDoubleSpinBox

from citesieve.review import stopping
from citesieve.review.questions import change_protocol, protocol
from citesieve.wording import counted
from citesieve_gui.screen.side_panel import stop_words
from citesieve_gui.session import Session
from citesieve_gui.widgets.basics import button, card, label, row
from citesieve_gui.widgets.dialog import ProjectDialog


class StopDialog(ProjectDialog):
    def __init__(self, session: Session) -> None:
        super().__init__(session, "Stop screening", 600)
        self.target = QDoubleSpinBox(minimum=50, maximum=100, decimals=1, suffix=" %")
        self.target.setAccessibleName("Recall target")
        self.target.setKeyboardTracking(False)
        self.target.setValue(protocol(session.project).recall_target * 100)
        self.target.valueChanged.connect(self._change_target)
        self.heading, self.detail = label(role="heading"), label()
        self.statement, self.consequence = label(), label()
        self.statement.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        copy = button("Copy", lambda: QApplication.clipboard().setText(self.statement.text()))
        self.stop = button("", self._stop)
        self.resume = button("Take the stop back", self._resume)
        self.lay_out(
            self.heading,
            self.detail,
            row(
                label("I want to have found at least", wrap=False),
                self.target,
                label("of the includes. Choose this before you screen.", wrap=False),
                None,
            ),
            card(row(label("For your methods", "section"), None, copy), self.statement),
            label(stopping.ASSUMPTIONS, "muted"),
            self.consequence,
            row(self.stop, self.resume, None),
        )
        self._show()

    def _show(self) -> None:
        self._progress = stopping.screening_progress(self.session.project)
        stop, rest = self._progress.stop, len(stopping.left_to_automation(self.session.project))
        evidence = stop.evidence if stop and not rest else self._progress.evidence
        heading, detail = stop_words(self._progress)
        self.heading.setText(heading)
        self.detail.setText(detail)
        self.statement.setText(evidence.statement())
        consequence = (
            f"Stopping records {counted(rest, 'unread article')} as excluded by automation, apart "
            "from your own exclusions. You can take it back at any time."
        )
        if kept := self._progress.evidence.unread - rest:
            consequence += f" Another reviewer kept {kept:,} more, which stay for you to read."
        self.consequence.setText(consequence if rest else "")
        self.stop.setText("Stop here" if evidence.passed else "Stop without the test's support")
        self.stop.setVisible(rest > 0)
        self.resume.setVisible(stop is not None)

    def _change_target(self, percent: float) -> None:
        self.attempt(change_protocol, recall_target=round(percent / 100, 3))
        self._show()

    def _stop(self) -> None:
        session = self.session
        session.run(
            "Stopping",
            stopping.stop_screening,
            done=lambda count: session.notify(f"{count:,} excluded by automation."),
            holds_file=True,
        )
        self.accept()

    def _resume(self) -> None:
        if self._progress.stop and self.attempt(stopping.resume_screening, self._progress.stop):
            self._show()


def ask_to_stop(session: Session) -> None:
    StopDialog(session).open()
