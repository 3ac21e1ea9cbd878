"""The criteria, the keywords to highlight, and the exclusion reasons."""

import re

from PySide6.QtWidgets import QPlainTextEdit, QVBoxLayout

from citesieve.review.questions import change_protocol
from citesieve.state.protocol import protocol
from citesieve.text.keywords import tidy
from citesieve_gui.session import Session
from citesieve_gui.widgets.basics import button, column, confirm, label, row
from citesieve_gui.widgets.dialog import ProjectDialog


def _titled(title: str, box: QPlainTextEdit, text: str, hint: str) -> QVBoxLayout:
    box.setPlainText(text)
    box.setPlaceholderText(hint)
    box.setAccessibleName(title)
    box.setTabChangesFocus(True)
    return column(label(title, "section"), box)


class CriteriaDialog(ProjectDialog):
    def __init__(self, session: Session) -> None:
        super().__init__(session, "Criteria, keywords and reasons", 760)
        rules = protocol(session.project)
        self.criteria, self.include, self.exclude, self.reasons = (
            QPlainTextEdit() for _ in range(4)
        )
        self.save = button("Save", self._save, "primary")
        hint = (
            "One keyword or reason a line. A keyword can be a phrase, and * stands for any "
            "letters. Keywords are highlighted and, with the criteria, give the first order. "
            "The first nine reasons are on the keys 1 to 9."
        )
        self.lay_out(
            _titled("Criteria", self.criteria, rules.criteria, "Include: …\nExclude: …"),
            row(
                _titled("Include keywords", self.include, "\n".join(rules.include_keywords), ""),
                _titled("Exclude keywords", self.exclude, "\n".join(rules.exclude_keywords), ""),
                _titled("Exclusion reasons", self.reasons, "\n".join(rules.reasons), ""),
            ),
            label(hint, "muted"),
            go_ahead=self.save,
        )

    def reject(self) -> None:
        boxes = (self.criteria, self.include, self.exclude, self.reasons)
        is_edited = any(box.document().isModified() for box in boxes)
        question = "Close without saving what you typed?"
        if not is_edited or confirm(self, "Unsaved criteria", question, "Discard", "Keep editing"):
            super().reject()

    def _save(self) -> None:
        include, exclude = (
            tidy(re.split("[\n,;]", box.toPlainText())) for box in (self.include, self.exclude)
        )
        reasons = (line.strip() for line in self.reasons.toPlainText().splitlines())
        if self.attempt(
            change_protocol,
            criteria=self.criteria.toPlainText().strip(),
            include_keywords=include,
            exclude_keywords=exclude,
            reasons=tuple(dict.fromkeys(filter(None, reasons))),
        ):
            self.accept()


def edit_criteria(session: Session) -> None:
    CriteriaDialog(session).open()
