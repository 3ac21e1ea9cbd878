"""The reviewers of a project, and who is at work in this copy."""

from citesieve.errors import CiteSieveError
from citesieve.project.log import Kind, new_uuid
from citesieve.project.project import Project
from citesieve.state.people import named


def give_name(project: Project, kind: Kind, uuid: str, name: str) -> None:
    if not name.strip():
        raise CiteSieveError(f"Give the {kind} a name.")
    if named(project, kind, name) not in (None, uuid):
        raise CiteSieveError(f"There is already a {kind} called {name.strip()}.")
    project.append(project.log.replacement(kind, uuid, {"name": name.strip()}))


def reviewer_named(project: Project, name: str) -> str:
    """The uuid of the reviewer with this name, who is added if new."""
    uuid = named(project, Kind.REVIEWER, name)
    if uuid is None:
        uuid = new_uuid()
        give_name(project, Kind.REVIEWER, uuid, name)
    return uuid


def switch_reviewer(project: Project, reviewer: str) -> None:
    project.set_local("reviewer", reviewer)
