"""Whether there are enough decisions to train on."""

from citesieve.wording import counted

FEWEST_OF_A_CLASS = 5


def shortfall(includes: int, excludes: int, where: str = "") -> str:
    """What to do before a filter can be trained and tested, or nothing when it can."""
    lacking = [
        counted(FEWEST_OF_A_CLASS - count, f"more {name}")
        for count, name in ((includes, "include"), (excludes, "exclude"))
        if count < FEWEST_OF_A_CLASS
    ]
    if not lacking:
        return ""
    return (
        f"Training needs at least {FEWEST_OF_A_CLASS} includes and {FEWEST_OF_A_CLASS} excludes"
        f"{where}, so that each test fold has one. Screen until you have {' and '.join(lacking)}."
    )
