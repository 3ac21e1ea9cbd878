"""Each label value of a file with its count, mapped to a verdict, a stage and a reviewer."""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtWidgets import QCheckBox, QComboBox, QHeaderView, QMenu, QPushButton, QWidget

from citesieve.article import Stage, Verdict
from citesieve.errors import CiteSieveError
from citesieve.formats.survey import Survey
from citesieve.review.sources.label_plans import CONSENSUS, LabelPlan, Rule, usual_plan, usual_rules
from citesieve_gui.importing.column_picker import add_row, column_box, plain_table
from citesieve_gui.widgets.basics import column, label, literal, row, tooltip

_VERDICTS = {
    "Include": Verdict.INCLUDE,
    "Maybe": Verdict.MAYBE,
    "Exclude": Verdict.EXCLUDE,
    "Unscreened": None,
}
_STAGES = {"Title and abstract": Stage.ABSTRACT, "Full text": Stage.FULL_TEXT}


class RuleBoxes(NamedTuple):
    rule: Rule
    verdict: QComboBox
    stage: QComboBox
    reviewer: QComboBox


class LabelMapper(QWidget):
    """`reviewers` are the project's, the one at work first."""

    def __init__(self, survey: Survey, reviewers: Sequence[str]) -> None:
        super().__init__()
        self._survey, self._reviewers = survey, reviewers
        self.rows: list[RuleBoxes] = []
        plan = usual_plan(survey)

        self.columns = QMenu(self)
        for name in survey.labels:
            action = self.columns.addAction(literal(name))
            action.setData(name)
            action.setCheckable(True)
            action.setChecked(any(rule.column == name for rule in plan.rules))
            action.toggled.connect(self._choose_columns)
        chooser = QPushButton("Columns with decisions   ", autoDefault=False)
        chooser.setMenu(self.columns)
        self._usual_reason = next((rule.reason_column for rule in plan.rules), "")
        self.reason = column_box("Reasons column", survey.other_columns, self._usual_reason)
        self.note = column_box("Notes column", survey.other_columns, plan.note_column)

        header = ("Column", "Value", "Rows", "Means", "Stage", "Reviewer")
        self.table = plain_table("What each value means", header)
        self.table.verticalHeader().setDefaultSectionSize(32)
        sizes = self.table.horizontalHeader()
        sizes.setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        for at in (0, 1):
            sizes.setSectionResizeMode(at, QHeaderView.ResizeMode.Stretch)
        self._remark = label("", "muted")
        choices = row(chooser, label("Reasons in", wrap=False), self.reason)
        choices.addWidget(label("Notes in", wrap=False))
        choices.addWidget(self.note, 1)
        choices.setStretchFactor(self.reason, 1)
        self.is_random = QCheckBox("The decided articles were drawn at random from all of them")
        self.is_random.setToolTip(
            tooltip(
                "Only then do they tell how many includes the others hold. Leave it off if they "
                "came from a ranking, a search, the top of a list, or you do not know."
            )
        )
        self.setLayout(
            column(choices, self.table, self._remark, self.is_random, stretch=self.table)
        )
        self._show(plan.rules)

    def _choose_columns(self) -> None:
        edited = {(rule.column, rule.value): rule for rule in map(self._rule, self.rows)}
        chosen = [action.data() for action in self.columns.actions() if action.isChecked()]
        usual = [rule for name in chosen for rule in usual_rules(self._survey, name)]
        self._show([edited.get((rule.column, rule.value), rule) for rule in usual])

    def _show(self, rules: Sequence[Rule]) -> None:
        self.table.setRowCount(0)
        self.rows = [self._add(rule) for rule in rules]
        self._remark.setText(
            "A blank cell means unscreened. To add a reviewer, type the name."
            if rules
            else "Choose the column that holds the decisions, or one for each reviewer."
        )

    def _add(self, rule: Rule) -> RuleBoxes:
        count = self._survey.labels[rule.column][rule.value]
        number = add_row(self.table, (rule.column, rule.value, f"{count:,}"))
        verdict, stage = QComboBox(placeholderText="Choose…"), QComboBox()
        verdict.addItems(list(_VERDICTS))
        verdict.setCurrentIndex(
            list(_VERDICTS.values()).index(rule.verdict) if rule.is_known else -1
        )
        stage.addItems(list(_STAGES))
        stage.setCurrentIndex(list(_STAGES.values()).index(rule.stage))
        reviewer = QComboBox(editable=True, minimumContentsLength=12)
        reviewer.addItems([*self._reviewers, CONSENSUS])
        reviewer.setCurrentText(rule.reviewer or self._reviewers[0])
        boxes = {"Meaning": verdict, "Stage": stage, "Reviewer": reviewer}
        for at, (name, box) in enumerate(boxes.items(), 3):
            box.setAccessibleName(f"{name} of {rule.value} in {rule.column}")
            self.table.setCellWidget(number, at, box)
        return RuleBoxes(rule, verdict, stage, reviewer)

    def _rule(self, boxes: RuleBoxes) -> Rule:
        reason = self.reason.currentData()
        return boxes.rule._replace(
            verdict=_VERDICTS.get(boxes.verdict.currentText()),
            is_known=boxes.verdict.currentIndex() >= 0,
            stage=_STAGES[boxes.stage.currentText()],
            reviewer=boxes.reviewer.currentText().strip(),
            reason_column=boxes.rule.reason_column if reason == self._usual_reason else reason,
        )

    def plan(self) -> LabelPlan:
        rules = tuple(map(self._rule, self.rows))
        for rule in rules:
            if not rule.is_known:
                raise CiteSieveError(f"Choose what “{rule.value}” in “{rule.column}” means.")
        if not rules and not self.note.currentData():
            raise CiteSieveError("Choose the column that holds the decisions.")
        return LabelPlan(rules, self.note.currentData(), self.is_random.isChecked())
