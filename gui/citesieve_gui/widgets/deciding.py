"""What every page that takes decisions shares: buttons, keys, reasons, the note and the wording."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QAction, QFocusEvent, QKeyEvent, QKeySequence, QMouseEvent
from PySide6.QtWidgets import QMenu, QPlainTextEdit, QPushButton, QWidget

from citesieve.article import Stage, Verdict
from citesieve.project.project import Project
from citesieve.reporting.status_text import STATUS_WORDS
from citesieve.review.screening import decisions
from citesieve.state.outcomes import STATUS_OF, Decision, Outcome, Status
from citesieve.state.people import reviewers
from citesieve.state.seat import notes, outcomes
from citesieve.wording import counted
from citesieve_gui.session import Session
from citesieve_gui.theme import colours
from citesieve_gui.widgets.basics import confirm, literal, row

_MARKS = {Status.INCLUDED: "✓", Status.MAYBE: "?", Status.EXCLUDED: "✗", Status.CONFLICT: "!"}
_REASON_KEYS = 9


def key_action(
    parent: QWidget, title: str, keys: Sequence[str], triggered: Callable[[], object]
) -> QAction:
    """Added to `parent`. A held key fires once, so it cannot decide articles unseen."""
    action = QAction(title, parent, autoRepeat=False)
    action.setShortcuts([QKeySequence(key) for key in keys])
    action.triggered.connect(lambda: triggered())
    parent.addAction(action)
    return action


def status_text(outcome: Outcome, reviewer: str) -> str:
    mine = outcome.by(reviewer)
    if outcome.status == Status.UNFINISHED:
        if mine:
            return f"{mine.verdict.capitalize()} (so far)"
        return "Yours to screen" if outcome.is_owed else "Unfinished"
    if outcome.status in (Status.UNSCREENED, Status.AUTOMATED):
        return "" if outcome.status == Status.UNSCREENED else "Automated out"
    return f"{_MARKS[outcome.status]} {STATUS_WORDS[outcome.status]}"


def status_colour(status: Status) -> str:
    scheme = colours()
    return {
        Status.INCLUDED: scheme.include,
        Status.MAYBE: scheme.maybe,
        Status.EXCLUDED: scheme.exclude,
        Status.CONFLICT: scheme.problem,
    }.get(status, scheme.muted)


def decision_text(decision: Decision) -> str:
    word = STATUS_WORDS[STATUS_OF[decision.verdict]]
    return f"{word} ({decision.reason})" if decision.reason else word


def may_change(parent: QWidget, chosen: Iterable[Outcome], reviewer: str) -> bool:
    """Asks before a decision is changed under a consensus, or in sight of one that differs."""
    seen = list(chosen)
    if settled := sum(bool(each.consensus and not each.consensus.settles) for each in seen):
        warning = (
            f"A consensus has settled {counted(settled, 'article')} here, and counts whatever you "
            "decide. To change it, use Team > Agreement and conflicts and show the settled ones."
        )
        return confirm(parent, "Settled by consensus", warning, "Change only my own decision")
    conflicts = sum(
        outcome.status == Status.CONFLICT
        and any(d.event.reviewer != reviewer for d in outcome.decisions)
        for outcome in seen
    )
    warning = (
        f"You and a colleague differ on {counted(conflicts, 'article')} here. A decision that "
        "matches theirs settles that as a consensus. Agreement is still counted on the first votes."
    )
    return not conflicts or confirm(parent, "Decide on a conflict", warning, "Change my decision")


def may_drop(
    parent: QWidget, project: Project, articles: Iterable[int], verdict: Verdict | None
) -> bool:
    """Asks before a decision on an abstract takes away a report that has been assessed."""
    full_texts, abstracts = outcomes(project, Stage.FULL_TEXT), outcomes(project)
    assessed = sum(
        full_texts[article].is_read
        and abstracts[article].verdict not in (None, Verdict.EXCLUDE, verdict)
        for article in articles
    )
    is_alone = len(reviewers(project)) == 1
    if not assessed or (is_alone and verdict in (Verdict.INCLUDE, Verdict.MAYBE)):
        return True
    warning = (
        f"The full text of {counted(assessed, 'article')} here has been assessed. Another decision "
        "on the abstract can take it off the Full text page and the included list."
    )
    return confirm(parent, "Already assessed in full", warning, "Change my decision")


def outcome_lines(project: Project, article: int, outcome: Outcome) -> list[str]:
    """Who decided what."""
    if outcome.is_hidden:
        when = "you have made yours" if outcome.is_owed else "all its screeners have made theirs"
        return [f"Others' decisions are shown once {when}."]
    if not outcome.is_read:
        return [STATUS_WORDS[outcome.status]]
    names = reviewers(project)
    if len(names) == 1 and outcome.consensus is None:
        return [" and ".join(dict.fromkeys(map(decision_text, outcome.decisions)))]
    lines = [f"Consensus: {decision_text(outcome.consensus)}"] if outcome.consensus else []
    lines += [f"Consensus by {names[r.event.reviewer]}: {decision_text(r)}" for r in outcome.rivals]
    lines += [f"{names[each.event.reviewer]}: {decision_text(each)}" for each in outcome.decisions]
    written = notes(project, article).items()
    lines += [f"Note by {names[who]}: {text}" for who, text in written if who != project.reviewer]
    return list(dict.fromkeys(lines))


class VerdictButton(QPushButton):
    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """The second click would decide the next article unseen."""


class KeyedMenu(QMenu):
    def keyPressEvent(self, event: QKeyEvent) -> None:
        """An open menu lists its entries' keys, but would not answer to them."""
        for action in self.actions():
            if event.text() and action.shortcut().toString() == event.text():
                self.close()
                action.trigger()
                return
        super().keyPressEvent(event)


class DecisionBar(QWidget):
    """Its actions go on `page`, so the keys work anywhere there and are listed in the menu."""

    decided = Signal(object, str)

    def __init__(self, page: QWidget, verdicts: Sequence[Verdict] = tuple(Verdict)) -> None:
        super().__init__()
        self.buttons: dict[Verdict, QPushButton] = {}
        self._actions: list[QAction] = []
        for verdict in verdicts:
            title, key = verdict.capitalize(), verdict[0].upper()
            action = key_action(page, title, [key], partial(self.decided.emit, verdict, ""))
            self._actions.append(action)
            button = self.buttons[verdict] = VerdictButton(f"{title}  ({key})", autoDefault=False)
            button.setProperty("role", verdict.value)
            button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            button.clicked.connect(action.trigger)
        self._reasons: Sequence[str] = ()
        self._menu = KeyedMenu(self)
        self._reason_keys = [
            key_action(page, "", [str(place + 1)], partial(self._exclude_for, place))
            for place in range(_REASON_KEYS)
        ]
        self.reason_button = QPushButton("Reason   ", autoDefault=False)
        self.reason_button.setToolTip("Exclude for a reason; keys 1 to 9 do the same")
        self.reason_button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.reason_button.setMenu(self._menu)
        self.setLayout(row(*self.buttons.values(), self.reason_button))

    def ask_reason(self) -> None:
        self._menu.popup(self.reason_button.mapToGlobal(self.reason_button.rect().bottomLeft()))

    def _exclude_for(self, place: int) -> None:
        self.decided.emit(Verdict.EXCLUDE, self._reasons[place])

    def offer(self, reasons: Sequence[str], enabled: bool) -> None:
        self.setEnabled(enabled)
        for action in (*self._actions, *self._reason_keys):
            action.setEnabled(enabled)
        if reasons == self._reasons and reasons:
            return
        self._reasons = reasons
        self._menu.clear()
        for place, action in enumerate(self._reason_keys):
            action.setVisible(place < len(reasons))
        for place, reason in enumerate(reasons):
            title = literal(f"Exclude: {reason}")
            if place < _REASON_KEYS:
                self._reason_keys[place].setText(title)
                self._menu.addAction(self._reason_keys[place])
            else:
                self._menu.addAction(title, partial(self._exclude_for, place))


class NoteBox(QPlainTextEdit):
    """The reviewer's own note, stored as they pause. Enter finishes; Shift+Enter adds a line."""

    finished = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(placeholderText="Note (N)", tabChangesFocus=True)
        self.setAccessibleName("Note")
        self.setFixedHeight(2 * self.fontMetrics().lineSpacing() + 12)
        self._session = session
        self._article: int | None = None
        self._stored = ""
        self._pause = QTimer(self, singleShot=True, interval=1500)
        self._pause.timeout.connect(self.save)
        self.textChanged.connect(self._pause.start)

    def show_note(self, article: int | None) -> None:
        if article == self._article and self.toPlainText() != self._stored:
            return
        self.save()
        project = self._session.project
        note = notes(project, article).get(project.reviewer, "") if article else ""
        if article != self._article or note != self._stored.strip():
            self._article, self._stored = article, note
            self.setPlainText(note)
        self.setEnabled(article is not None)
        self.setReadOnly(bool(self._session.busy_reason))

    def save(self) -> bool:
        self._pause.stop()
        earlier, typed = self._stored, self.toPlainText()
        if self._article is None or typed == earlier:
            return True
        self._stored = typed
        if not self._session.act(decisions.write_note, self._article, typed):
            self._stored = earlier
        return self._stored == typed

    def keyPressEvent(self, event: QKeyEvent) -> None:
        finishing = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Escape)
        if finishing and not event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self.save()
            self.finished.emit()
        else:
            super().keyPressEvent(event)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self.save()
