"""The settings of a new filter, asked in plain words."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QComboBox, QDoubleSpinBox, QWidget

from citesieve.learning.recipes import Recipe
from citesieve.learning.settings import MAX_UTILITY, Settings
from citesieve.reporting.filter_text import sampling_sentence
from citesieve.state.corpus import Tally
from citesieve_gui.train.advanced import AdvancedSettings
from citesieve_gui.train.starting_values import StartingValues
from citesieve_gui.widgets.basics import button, card, column, fold, label, row, tooltip


class _Number(QDoubleSpinBox):
    """Shows no trailing zeros."""

    def textFromValue(self, value: float) -> str:
        return self.locale().toString(value, "g", 8).replace(self.locale().groupSeparator(), "")


def _number(name: str, low: float, high: float, value: float, suffix: str = "") -> QDoubleSpinBox:
    box = _Number(decimals=3, minimum=low, maximum=high, suffix=suffix)
    box.setAccessibleName(name)
    box.setValue(value)
    box.setFixedWidth(88)
    return box


class SettingsForm(QWidget):
    changed = Signal()
    preview_wanted = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.utility = _number("Cost of a miss", 0.1, MAX_UTILITY, 20)
        self.starting_values = StartingValues()
        self.starting_values.picked.connect(self._pick)
        self.preview = button("Work out these figures", self.preview_wanted.emit)

        self.use_prevalence = QCheckBox("Share of includes that you expect:")
        self.use_prevalence.setToolTip(
            tooltip(
                "Set it when the articles that the filter will be used on "
                "hold a different share of relevant ones than your decisions do."
            )
        )
        self.prevalence = _number("Expected prevalence", 0.001, 99.9, 2, " %")
        self.sampling = label(role="muted")
        self.sampling.setToolTip(
            tooltip(
                "Pᵣ(−) is the chance that an exclude enters a sample. wᵣ, its inverse, is Uᵣ "
                "corrected for the expected prevalence."
            )
        )
        self.use_target = QCheckBox("Instead, keep this share of includes:")
        self.use_target.setToolTip(
            tooltip(
                "Sets the highest threshold at which recall, on articles held out of training, "
                "reaches this with 95% confidence. Claiming 95% takes at least 59 includes, "
                "and decisions that are a random sample."
            )
        )
        self.target = _number("Target recall", 1, 99.9, 95, " %")

        self.recipe = QComboBox()
        self.recipe.setAccessibleName("Recipe")
        self.recipe.addItems([recipe.capitalize() for recipe in Recipe])
        self._about_recipe = label(role="muted")
        self.advanced = AdvancedSettings()
        self._lay_out()
        self._connect()
        self._recipe_chosen()

    def _lay_out(self) -> None:
        cost = card(
            label("Missing one relevant article is as bad as", "section"),
            row(
                label("reading", "section", wrap=False),
                self.utility,
                label("irrelevant ones (U_r).", "section", wrap=False),
                None,
            ),
            self.starting_values,
            self.preview,
            row(self.use_target, None, self.target),
        )
        method = card(
            label("That number is Uᵣ, the utility of an include.", "muted"),
            row(self.use_prevalence, None, self.prevalence),
            self.sampling,
            row(label("Recipe", wrap=False), self.recipe, None),
            self._about_recipe,
            self.advanced,
        )
        self.show_advanced = fold("Advanced", method)
        self.setLayout(column(cost, row(self.show_advanced, None), method, None))

    def _connect(self) -> None:
        for number in (self.utility, self.prevalence, self.target):
            number.valueChanged.connect(self.changed)
        for box, number in ((self.use_prevalence, self.prevalence), (self.use_target, self.target)):
            number.setEnabled(False)
            box.toggled.connect(number.setEnabled)
            box.toggled.connect(self.changed)
        self.utility.valueChanged.connect(self.starting_values.mark)
        self.recipe.currentIndexChanged.connect(self._recipe_chosen)
        self.advanced.changed.connect(self.changed)

    def settings(self) -> Settings:
        """Raises `CiteSieveError` if they make no sense."""
        recipe = self._recipe()
        return Settings(
            recipe,
            self.utility.value(),
            prevalence=_share(self.use_prevalence, self.prevalence),
            target_recall=_share(self.use_target, self.target),
            **self.advanced.values(recipe),
        )

    def show_settings(self, settings: Settings) -> None:
        self.recipe.setCurrentIndex(list(Recipe).index(settings.recipe))
        self._pick(settings.utility)
        _show_share(self.use_prevalence, self.prevalence, settings.prevalence)
        _show_share(self.use_target, self.target, settings.target_recall)
        self.advanced.show_settings(settings)

    def show_prevalence(self, share: float) -> None:
        _show_share(self.use_prevalence, self.prevalence, share)

    def show_sampling(self, settings: Settings, decided: Tally) -> None:
        self.sampling.setText(
            _typeset(sampling_sentence(settings, decided.includes, decided.excludes))
        )
        self.sampling.setVisible(bool(self.sampling.text()))

    def _recipe(self) -> Recipe:
        return list(Recipe)[self.recipe.currentIndex()]

    def _recipe_chosen(self) -> None:
        self._about_recipe.setText(self._recipe().definition.description)
        self.advanced.show_recipe(Settings(self._recipe()))
        self.changed.emit()

    def _pick(self, utility: float) -> None:
        self.utility.setValue(utility)
        self.starting_values.mark(utility)


def _typeset(text: str) -> str:
    return text.replace("_r", "ᵣ")


def _share(used: QCheckBox, percent: QDoubleSpinBox) -> float | None:
    return round(percent.value() / 100, 6) if used.isChecked() else None


def _show_share(used: QCheckBox, percent: QDoubleSpinBox, share: float | None) -> None:
    if share is not None:
        percent.setValue(100 * share)
    used.setChecked(share is not None)
