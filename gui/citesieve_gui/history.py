"""The Undo and Redo commands."""

from collections.abc import Callable

from citesieve.errors import CiteSieveError
from citesieve.project.project import Project
from citesieve.review.screening import undo as steps
from citesieve_gui.session import Session
from citesieve_gui.widgets.basics import confirm


def undo(session: Session) -> None:
    step = steps.next_undo(session.project)
    if step is not None and step.id <= session.undo_barrier:
        question = (
            "Undo does not cover imports, filters or validations. You can withdraw a search from "
            "the Searches menu, and delete a filter on the Train page.\n\n"
            f"Take back the step before that, “{step.action}”?"
        )
        if not confirm(session.window, "Undo an earlier step", question, "Undo that step"):
            return
        session.undo_barrier = 0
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
