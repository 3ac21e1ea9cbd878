"""The names of a project's reviewers and questions."""

from citesieve.project.log import Kind
from citesieve.project.project import Project
from citesieve.wording import unused_name


def names(project: Project, kind: Kind) -> dict[str, str]:
    """Uuid to name for the reviewers or the questions, oldest first.

    A name outlives the undoing of the step that brought it, since other decisions may bear it.
    One that two merged copies both gave is numbered, so that each can be told from the other.
    """
    found: dict[str, str] = {}
    for subject, latest in {event.subject: event for event in project.log.all(kind)}.items():
        event = project.log.current(kind, subject) or latest
        found[subject] = unused_name(
            event.data["name"], lambda name: name.casefold() in map(str.casefold, found.values())
        )
    return found


def named(project: Project, kind: Kind, name: str) -> str | None:
    wanted = name.strip().casefold()
    known = names(project, kind).items()
    return next((uuid for uuid, own in known if own.casefold() == wanted), None)


def reviewers(project: Project) -> dict[str, str]:
    return names(project, Kind.REVIEWER)
