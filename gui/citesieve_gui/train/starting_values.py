"""A few values of U_r to start from, with what each would find and cost."""

from collections.abc import Mapping

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QGridLayout, QLabel, QPushButton, QWidget

from citesieve.learning.kept import Figures
from citesieve.review.filters.training import STARTING_UTILITIES
from citesieve_gui.widgets.basics import button, label, tooltip

RECALL_HELP = (
    "The share of your includes that the filter keeps, each scored by a filter that was not "
    "trained on it (5-fold cross-validation)."
)
READING_HELP = (
    "The share of the decided articles that score above the threshold, reweighted to any "
    "expected prevalence. Among the unread articles it may differ."
)


class StartingValues(QWidget):
    picked = Signal(float)

    def __init__(self) -> None:
        super().__init__()
        self.buttons: dict[float, QPushButton] = {}
        self.recalls: dict[float, QLabel] = {}
        self.loads: dict[float, QLabel] = {}
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(4)
        headings = {
            "Or pick": "",
            "Includes kept": RECALL_HELP,
            "Articles kept": READING_HELP,
        }
        for line, (text, help_text) in enumerate(headings.items()):
            heading = label(text, "muted", wrap=False)
            heading.setToolTip(tooltip(help_text))
            grid.addWidget(heading, line, 0)
        for place, utility in enumerate(STARTING_UTILITIES, 1):
            grid.addWidget(self._button(utility), 0, place)
            grid.setColumnStretch(place, 1)
            for line, figures in enumerate((self.recalls, self.loads), 1):
                figures[utility] = label(wrap=False)
                figures[utility].setAlignment(Qt.AlignmentFlag.AlignCenter)
                grid.addWidget(figures[utility], line, place)
        self.show_figures({})

    def _button(self, utility: float) -> QPushButton:
        choice = self.buttons[utility] = button(f"{utility:g}", lambda: self.picked.emit(utility))
        choice.setCheckable(True)
        choice.setMinimumWidth(48)
        choice.setAccessibleName(f"A miss costs {utility:g}")
        return choice

    def mark(self, chosen: float) -> None:
        for utility, choice in self.buttons.items():
            choice.setChecked(utility == chosen)

    def show_figures(self, previews: Mapping[float, Figures], pending: str = "–") -> None:
        for utility in STARTING_UTILITIES:
            figures = previews.get(utility)
            self.recalls[utility].setText(f"{figures.recall:.0%}" if figures else pending)
            self.loads[utility].setText(f"{figures.share_to_read:.0%}" if figures else pending)
