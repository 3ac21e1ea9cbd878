"""A call for the worker to make, whose arguments and result mypy checks."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Concatenate, Generic, ParamSpec, TypeVar

from citesieve.progress import Progress

if TYPE_CHECKING:
    from citesieve.project.project import Project

P = ParamSpec("P")
T = TypeVar("T")


@dataclass(frozen=True)
class Operation(Generic[T]):
    """Made by `on_project` or `standalone`. It is pickled, so the function cannot be a lambda."""

    function: Callable[..., T]
    arguments: tuple[object, ...]
    keywords: dict[str, object]
    needs_project: bool

    def call(self, project: Project | None, progress: Progress) -> T:
        arguments = (project, *self.arguments) if self.needs_project else self.arguments
        if "progress" in inspect.signature(self.function).parameters:
            return self.function(*arguments, **self.keywords, progress=progress)
        return self.function(*arguments, **self.keywords)


def on_project(
    function: Callable[Concatenate[Project, P], T], /, *args: P.args, **kwargs: P.kwargs
) -> Operation[T]:
    """The worker supplies the project, and `progress` if the function takes it."""
    return Operation(function, args, kwargs, needs_project=True)


def standalone(function: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> Operation[T]:
    """As `on_project`, for a function that takes no project."""
    return Operation(function, args, kwargs, needs_project=False)
