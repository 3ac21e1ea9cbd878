"""A project's questions, and the settings that each one has."""

from dataclasses import dataclass, fields
from typing import Any

from citesieve.errors import CiteSieveError
from citesieve.project.log import Kind
from citesieve.project.project import Project
from citesieve.state.people import named, names


@dataclass(frozen=True)
class Protocol:
    """How one question is screened."""

    criteria: str = ""
    include_keywords: tuple[str, ...] = ()
    exclude_keywords: tuple[str, ...] = ()
    reasons: tuple[str, ...] = (
        "Wrong population",
        "Wrong intervention",
        "Wrong comparator",
        "Wrong outcome",
        "Wrong study design",
        "Not a primary study",
    )
    utility: float = 20.0
    recall_target: float = 0.95
    screeners: int = 1
    full_text_screeners: int = 1


def questions(project: Project) -> dict[str, str]:
    return names(project, Kind.QUESTION)


def question_named(project: Project, name: str) -> str:
    uuid = named(project, Kind.QUESTION, name)
    if uuid is None:
        known = ", ".join(questions(project).values())
        raise CiteSieveError(f"There is no question called {name}. This project has: {known}.")
    return uuid


def setting(project: Project, key: str, default: Any = None, question: str | None = None) -> Any:
    """A JSON value of a question (by default the current one), or with "" of the whole project."""
    owner = project.question if question is None else question
    event = project.log.current(Kind.SETTING, key, owner)
    return default if event is None else event.data["value"]


def protocol(project: Project, question: str | None = None) -> Protocol:
    values: dict[str, Any] = {}
    for field in fields(Protocol):
        value = setting(project, field.name, field.default, question)
        values[field.name] = tuple(value) if isinstance(value, list) else value
    return Protocol(**values)
