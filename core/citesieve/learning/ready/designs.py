"""What each ready-made filter finds, and how it was tested. Loads no numerical library."""

from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from citesieve.errors import CiteSieveError
from citesieve.stored import decode

PREFIX = "ready:"
FOLDER = files("citesieve_resources") / "ready"


@dataclass(frozen=True)
class Tested:
    """Results at the threshold on one labelled set. `others` are its records of other designs."""

    name: str
    labelled_by: str
    sets_threshold: bool
    shaped_method: bool
    auc: float
    found: int
    positives: int
    removed: int
    others: int


@dataclass(frozen=True)
class Design:
    """`edition` changes with the weights. From `likely` up, a score is shown as a hint."""

    key: str
    plural: str
    singular: str
    weakness: str
    edition: str
    trained_on: int
    threshold: float
    likely: float
    tests: tuple[Tested, ...]

    @property
    def name(self) -> str:
        return f"{self.plural.capitalize()} (ready-made)"


@cache
def designs() -> tuple[Design, ...]:
    """In the order of the model's columns."""
    return decode(tuple[Design, ...], (FOLDER / "filters.json").read_bytes())


def design_named(name: str) -> Design | None:
    """By "ready:trials", or by the name that the window shows."""
    wanted = name.casefold()
    for design in designs():
        if wanted in (PREFIX + design.key, design.name.casefold()):
            return design
    if wanted.startswith(PREFIX):
        known = ", ".join(PREFIX + design.key for design in designs())
        raise CiteSieveError(f"There is no filter called {name}. The ready-made ones are {known}.")
    return None
