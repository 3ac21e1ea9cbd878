"""How long actions say where they are."""

from typing import Protocol


class Progress(Protocol):
    """Told the current step, and how much of it is done when `total` is known."""

    def __call__(self, step: str, done: int = 0, total: int = 0) -> None: ...


def silent(step: str, done: int = 0, total: int = 0) -> None:
    """The `Progress` of a caller that shows none."""
