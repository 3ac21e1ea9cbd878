"""Undo and redo, each reviewer their own, derived from the log so that they outlive the window."""

from citesieve.errors import CiteSieveError
from citesieve.project.log import Draft, Event, Kind
from citesieve.project.project import Project


def _is_own_step(project: Project, event: Event) -> bool:
    return event.question in ("", project.question) and event.reviewer == project.reviewer


def next_undo(project: Project) -> Event | None:
    """The last event of the batch that Undo would take back; its `action` is the label."""
    log = project.log
    for batch in log.undoable_batches():
        if log.is_live(batch[-1]) and _is_own_step(project, batch[-1]):
            return batch[-1]
    return None


def next_redo(project: Project) -> Event | None:
    log = project.log
    steps = (batch[-1] for batch in log.undoable_batches() if _is_own_step(project, batch[-1]))
    newest = next(steps, None)
    for undone in reversed(log.all(Kind.UNDO)):
        if newest is None or undone.id < newest.id:
            return None
        if log.stands(undone) and _is_own_step(project, undone):
            return log.batch(undone.subject)[-1]
    return None


def undo(project: Project) -> Event:
    with project.action():
        step = next_undo(project)
        if step is None:
            raise CiteSieveError("There is nothing to undo.")
        undo_batch(project, step)
    return step


def undo_batch(project: Project, step: Event) -> None:
    """Take back the whole action that `step` was part of, however long ago."""
    project.append(Draft(Kind.UNDO, step.batch, {}, step.question))


def redo(project: Project) -> Event:
    with project.action():
        step = next_redo(project)
        if step is None:
            raise CiteSieveError("There is nothing to redo.")
        undone = project.log.all(Kind.UNDO, step.batch)
        project.append(Draft(Kind.REDO, step.batch, {}, step.question, undone))
    return step
