"""The reviewers of a project, and who is at work in this copy."""

from citesieve.errors import CiteSieveError
from citesieve.project.log import Kind, new_uuid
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


def give_name(project: Project, kind: Kind, uuid: str, name: str) -> None:
    if not name.strip():
        raise CiteSieveError(f"Give the {kind} a name.")
    if named(project, kind, name) not in (None, uuid):
        raise CiteSieveError(f"There is already a {kind} called {name.strip()}.")
    project.append(project.log.replacement(kind, uuid, {"name": name.strip()}))


def reviewers(project: Project) -> dict[str, str]:
    return names(project, Kind.REVIEWER)


def reviewer_named(project: Project, name: str) -> str:
    """The uuid of the reviewer with this name, who is added if new."""
    uuid = named(project, Kind.REVIEWER, name)
    if uuid is None:
        uuid = new_uuid()
        give_name(project, Kind.REVIEWER, uuid, name)
    return uuid


def switch_reviewer(project: Project, reviewer: str) -> None:
    project.set_local("reviewer", reviewer)
