"""The three ways to know that it is safe to stop, and stopping."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QDoubleSpinBox, QGridLayout

from citesieve.evaluation.evidence import Rule
from citesieve.reporting import claim_text as text
from citesieve.review.questions import change_protocol
from citesieve.review.screening import stopping
from citesieve.state.progress import screening_progress
from citesieve.state.protocol import protocol
from citesieve.state.seat import outcomes
from citesieve.wording import counted
from citesieve_gui.screen.sample import draw_sample
from citesieve_gui.session import Session
from citesieve_gui.tasks.operation import on_project
from citesieve_gui.widgets.basics import button, card, column, label, named, row, tooltip
from citesieve_gui.widgets.dialog import ProjectDialog

_RULES = {Rule.ESTIMATE: "The estimate", Rule.TEST: "The test", Rule.SAMPLE: "A random sample"}


class StopDialog(ProjectDialog):
    def __init__(self, session: Session) -> None:
        super().__init__(session, "Stop screening", 820)
        rules = protocol(session.project)
        self.target = QDoubleSpinBox(minimum=50, maximum=100, decimals=1, suffix=" %")
        self.target.setAccessibleName("Recall target")
        self.target.setKeyboardTracking(False)
        self.target.setValue(rules.recall_target * 100)
        self.target.valueChanged.connect(self._change_target)
        self.heading = label(role="heading")
        self.heading.setToolTip(tooltip(text.SCOPE))
        self.answers = {rule: named(label(), name) for rule, name in _RULES.items()}
        self._abouts = {rule: label(role="muted") for rule in _RULES}
        self.statement, self.consequence = label(), label()
        self.statement.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        copy = button("Copy", lambda: QApplication.clipboard().setText(self.statement.text()))
        self.stop = button("", self._stop)
        self.resume = button("Take the stop back", self._resume)
        self.sample = button("Draw a random sample…", self._draw_sample)
        self.lay_out(
            self.heading,
            row(
                label("I want to have found at least", wrap=False),
                self.target,
                label("of the includes and maybes. Choose this before you screen.", wrap=False),
                None,
            ),
            card(self._rule_table()),
            card(row(label("For your methods", "section"), None, copy), self.statement),
            self.consequence,
        )
        for place, each in enumerate((self.stop, self.resume, self.sample)):
            self.buttons.insertWidget(place, each)
        self._show()

    def _rule_table(self) -> QGridLayout:
        grid = QGridLayout()
        grid.setSpacing(12)
        for line, (rule, name) in enumerate(_RULES.items()):
            words = column(self.answers[rule], self._abouts[rule])
            words.setSpacing(1)
            grid.addWidget(label(name, "section", wrap=False), line, 0, Qt.AlignmentFlag.AlignTop)
            grid.addLayout(words, line, 1)
        grid.setColumnStretch(1, 1)
        return grid

    def _show(self) -> None:
        progress = screening_progress(self.session.project)
        evidence, stopped = progress.evidence, progress.stop
        rest = len(stopping.left_to_automation(self.session.project))
        self.heading.setText(text.stop_headline(evidence, stopped))
        self.answers[Rule.TEST].setText(text.test_sentence(evidence))
        for rule in (Rule.ESTIMATE, Rule.SAMPLE):
            self.answers[rule].setText(text.rule_sentence(evidence, rule))
        self._abouts[Rule.ESTIMATE].setText(text.estimate_about(evidence.target))
        self._abouts[Rule.TEST].setText(text.TEST_ABOUT)
        self._abouts[Rule.SAMPLE].setText(text.SAMPLE_ABOUT)
        self.statement.setText(
            text.stop_statement(stopped) if stopped else text.statement(evidence)
        )
        consequence = (
            f"Stopping records {counted(rest, 'unread article')} as excluded by automation, apart "
            "from your own exclusions. You can take it back at any time."
        )
        if outcomes(self.session.project).assigned.screeners > 1:
            consequence += " Any that another reviewer keeps will come back for you to read."
        self.consequence.setText(consequence if rest else "")
        is_supported = evidence.rule != Rule.NONE
        self.stop.setText(
            f"Stop by the {evidence.rule}" if is_supported else "Stop without support"
        )
        self.stop.setVisible(rest > 0)
        self.resume.setVisible(stopped is not None)
        self.sample.setVisible(evidence.unread > 0)

    def _change_target(self, percent: float) -> None:
        self.attempt(change_protocol, recall_target=round(percent / 100, 3))
        self._show()

    def _stop(self) -> None:
        session = self.session
        session.run(
            "Stopping",
            on_project(stopping.stop_screening),
            done=lambda count: session.notify(f"{count:,} excluded by automation."),
            holds_file=True,
        )
        self.accept()

    def _resume(self) -> None:
        if self.attempt(stopping.resume_screening):
            self._show()

    def _draw_sample(self) -> None:
        self.reject()
        draw_sample(self.session)


def ask_to_stop(session: Session) -> None:
    StopDialog(session).open()
