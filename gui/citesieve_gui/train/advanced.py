"""The settings that most reviewers leave at their published defaults."""

from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import (
    QCheckBox,
    QDoubleSpinBox,
    QFormLayout,
    QGridLayout,
    QLineEdit,
    QSpinBox,
    QWidget,
)

from citesieve.errors import CiteSieveError
from citesieve.learning.recipes import Recipe
from citesieve.learning.settings import FIELD_NAMES, MAX_RESAMPLES, MAX_SEED, Settings
from citesieve.query.evaluate import check
from citesieve_gui.widgets.basics import Notice, tooltip

_HELP = {
    "α": "Keeps only the terms that differ between includes and excludes at this significance "
    "level (chi-square). 1 keeps every term.",
    "Resamples": "How many classifiers vote. Each learns from its own random sample.",
    "Gate": "A PubMed query. An article that fails it is left out of training and predicted to "
    "be an exclude. A record that was never indexed passes a condition on MeSH.",
    "Fields": "The parts of each record that the filter reads.",
    "Seed": "The same decisions, settings and seed always give the same filter.",
}


class AdvancedSettings(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.alpha = QDoubleSpinBox(decimals=4, minimum=0.0001, maximum=1, singleStep=0.05)
        self.resamples = QSpinBox(minimum=1, maximum=MAX_RESAMPLES, singleStep=2)
        self.gate = QLineEdit(placeholderText="Optional, such as humans[mh]")
        self.gate_problem = Notice()
        self.seed = QSpinBox(maximum=MAX_SEED)
        self.fields = {
            key: QCheckBox(name[0].upper() + name[1:]) for key, name in FIELD_NAMES.items()
        }
        boxes = QWidget()
        grid = QGridLayout(boxes)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(2)
        for place, box in enumerate(self.fields.values()):
            grid.addWidget(box, place, 0)
            box.toggled.connect(self.changed)

        form = QFormLayout(self)
        form.setContentsMargins(0, 0, 0, 0)
        controls = self.alpha, self.resamples, self.gate, boxes, self.seed
        for (name, help_text), control in zip(_HELP.items(), controls, strict=True):
            control.setAccessibleName(name)
            control.setToolTip(tooltip(help_text))
            form.addRow(name, control)
            if control is self.gate:
                form.addRow(self.gate_problem)
        for number in (self.alpha, self.resamples, self.seed):
            number.valueChanged.connect(self.changed)
        self.gate.textChanged.connect(self.changed)

    def values(self, recipe: Recipe) -> dict[str, Any]:
        """Keywords for `Settings`; what equals the recipe's own is left to the recipe."""
        own = Settings(recipe)
        fields = tuple(name for name, box in self.fields.items() if box.isChecked())
        return {
            "alpha": None if self.alpha.value() == own.alpha_used else self.alpha.value(),
            "fields": None if set(fields) == set(own.fields_used) else fields,
            "resamples": self.resamples.value(),
            "gate": self.gate.text(),
            "seed": self.seed.value(),
        }

    def show_settings(self, settings: Settings) -> None:
        self.show_recipe(settings)
        self.resamples.setValue(settings.resamples)
        self.gate.setText(settings.gate)
        self.seed.setValue(settings.seed)

    def show_recipe(self, settings: Settings) -> None:
        self.alpha.setValue(settings.alpha_used)
        self.resamples.setEnabled(settings.recipe.definition.takes_samples)
        for name, box in self.fields.items():
            box.setChecked(name in settings.fields_used)

    def gate_is_sound(self) -> bool:
        """If not, the reason appears under it."""
        try:
            if self.gate.text().strip():
                check(self.gate.text())
        except CiteSieveError as error:
            self.gate_problem.show_error(error)
            return False
        self.gate_problem.clear()
        return True
