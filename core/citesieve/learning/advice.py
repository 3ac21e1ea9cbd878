"""Whether there are enough decisions to train on."""

FEWEST_OF_A_CLASS = 5


def shortfall(includes: int, excludes: int, where: str = "") -> str:
    """What to do before a filter can be trained and tested, or nothing when it can."""
    lacking = [
        f"{FEWEST_OF_A_CLASS - count} more {name}{'s' * (FEWEST_OF_A_CLASS - count > 1)}"
        for count, name in ((includes, "include"), (excludes, "exclude"))
        if count < FEWEST_OF_A_CLASS
    ]
    if not lacking:
        return ""
    return (
        f"Training needs at least {FEWEST_OF_A_CLASS} includes and {FEWEST_OF_A_CLASS} excludes"
        f"{where}, so that each test fold has one. Screen until you have {' and '.join(lacking)}."
    )
