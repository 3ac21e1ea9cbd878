"""Possible duplicates, one pair at a time."""

from collections.abc import Callable

from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QPushButton, QStackedLayout, QWidget

from citesieve.matching.sets import Pair
from citesieve.project.project import Project
from citesieve.review.screening import undo
from citesieve.review.sources import duplicates
from citesieve.wording import counted
from citesieve_gui.duplicates.side_by_side import Side, SideBySide, side
from citesieve_gui.tasks.operation import on_project
from citesieve_gui.widgets.basics import EmptyState, Notice, button, column, label, panel, row
from citesieve_gui.widgets.dialog import ProjectDialog

_LOOKING = ("Looking for duplicates…", "Titles, authors, journals and pages are being compared.")


class PossibleTab(QWidget):
    def __init__(self, dialog: ProjectDialog) -> None:
        super().__init__()
        self._dialog = dialog
        self._session = dialog.session
        self._pairs: list[Pair] = []
        self._place = 0
        self._ruled: list[int] = []
        self.position = label(role="section", wrap=False)
        self.view = SideBySide()
        self.caution = Notice()
        self.empty = EmptyState(*_LOOKING, button("Look again", self.look))
        self._merge = self._keyed("Same article: merge", "M", self._merge_pair, "include")
        self._differ = self._keyed("Not duplicates", "N", self._part_pair, "exclude")
        self._back = self._keyed("Previous", "Left", lambda: self._move(-1))
        self._skip = self._keyed("Skip", "Right", lambda: self._move(1))
        self._undo = self._keyed("Undo", "Ctrl+Z", self._undo_ruling)
        legend = label("Differences are bold and underlined. If in doubt, keep both.", "muted")
        self._stack = QStackedLayout()
        self._stack.addWidget(self.empty)
        heading = row(self.position, legend, stretch=legend)
        self._stack.addWidget(panel(column(heading, self.view, self.caution, stretch=self.view)))
        buttons = row(self._merge, self._differ, None, self._back, self._skip, self._undo)
        self.setLayout(column(self._stack, buttons, margin=10, stretch=self._stack))
        self.look()

    def _keyed(self, text: str, key: str, act: Callable[[], None], role: str = "") -> QPushButton:
        keys = QKeySequence(key)
        made = button(
            f"{text}  ({keys.toString(QKeySequence.SequenceFormat.NativeText)})", act, role
        )
        # Holding a key down must not merge pairs that nobody has read.
        QShortcut(keys, self, autoRepeat=False).activated.connect(made.click)
        return made

    def look(self) -> None:
        self._pairs, self._ruled = [], []
        self._show()
        self._say(*_LOOKING)
        self._session.run(
            "The search for duplicates",
            on_project(duplicates.possible_duplicates),
            done=self._found,
            failed=lambda error: self._say("The search did not finish", str(error)),
            owner=self,
            key=self,
        )

    def _found(self, pairs: list[Pair]) -> None:
        self._pairs, self._place = pairs, 0
        self._move(0)

    def _say(self, heading: str, advice: str) -> None:
        self.empty.heading.setText(heading)
        self.empty.advice.setText(advice)

    def _move(self, step: int) -> None:
        """Go to the nearest pair that is still open, round the end if need be."""
        count, project = len(self._pairs), self._session.project
        places = ((self._place + step + n * (step or 1)) % count for n in range(count))
        self._place = next((p for p in places if duplicates.is_open(project, self._pairs[p])), -1)
        self._show()

    def _show(self) -> None:
        showing = bool(self._pairs) and self._place >= 0
        self._stack.setCurrentIndex(int(showing))
        for control in (self._merge, self._differ, self._back, self._skip):
            control.setEnabled(showing)
        self._undo.setEnabled(bool(self._ruled))
        if not showing:
            merged = counted(len(duplicates.merged_articles(self._session.project)), "article")
            self._say(
                "No possible duplicates are left",
                f"Certain duplicates are merged at import. The Merged tab lists {merged}.",
            )
            return
        sides = [self._side(record) for record in self._pairs[self._place]]
        self.position.setText(f"Pair {self._place + 1:,} of {len(self._pairs):,}")
        self.view.show_sides(sides)
        self.caution.say(" ".join(_cautions(*sides)), "warning")

    def _side(self, record: int) -> Side:
        project = self._session.project
        article = project.catalog.article_of[record]
        records = project.catalog.members(article)
        merged = f" ({len(records)} merged records)" if len(records) > 1 else ""
        return side(project, f"Article {article}{merged}", project.article(article), records)

    def _merge_pair(self) -> None:
        self._rule(duplicates.merge)

    def _part_pair(self) -> None:
        self._rule(duplicates.mark_distinct)

    def _rule(self, action: Callable[[Project, Pair], object]) -> None:
        if not self._dialog.attempt(action, self._pairs[self._place]):
            return
        self._ruled.append(self._place)
        self._move(1)

    def _undo_ruling(self) -> None:
        if not self._dialog.attempt(undo.undo):
            return
        self._place = self._ruled.pop()
        self._move(0)


def _cautions(first: Side, second: Side) -> list[str]:
    cautions = []
    if len({first.article.pmid, second.article.pmid} - {""}) == 2:
        cautions.append("PubMed lists these as two publications: their PMIDs differ.")
    if len({first.verdicts, second.verdicts} - {""}) == 2:
        cautions.append("You decided them differently. Merging keeps both and shows a conflict.")
    return cautions
