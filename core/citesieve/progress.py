"""How long actions say where they are."""

from collections.abc import Iterable, Iterator
from typing import Protocol, TypeVar

T = TypeVar("T")
_ITEMS_PER_REPORT = 250


class Progress(Protocol):
    """Told the current step, and how much of it is done when `total` is known."""

    def __call__(self, step: str, done: int = 0, total: int = 0) -> None: ...


def silent(step: str, done: int = 0, total: int = 0) -> None:
    """The `Progress` of a caller that shows none."""


def tracked(
    items: Iterable[T], progress: Progress, step: str, total: int, start: int = 0
) -> Iterator[T]:
    """The items, with a report now and then. `start` of the `total` were done before."""
    for done, item in enumerate(items):
        if done % _ITEMS_PER_REPORT == 0:
            progress(step, start + done, total)
        yield item
