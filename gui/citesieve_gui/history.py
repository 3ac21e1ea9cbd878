"""The Undo and Redo commands."""

from collections.abc import Callable

from citesieve.errors import CiteSieveError
from citesieve.project.project import Project
from citesieve.review.screening import undo as steps
from citesieve_gui.session import Session


def undo(session: Session) -> None:
    _step(session, steps.undo, "Undone")


def redo(session: Session) -> None:
    _step(session, steps.redo, "Redone")


def _step(session: Session, action: Callable[[Project], steps.Stepped], word: str) -> None:
    try:
        step = session.call(action)
    except CiteSieveError as error:
        session.show_problem(str(error))
    else:
        session.stepped.emit(step)
        session.hinted.emit(f"{word}: {step.label}.")
