"""The reviewers of a project, and who is at work in this copy."""

from citesieve.errors import CiteSieveError
from citesieve.project.events import Named, ReviewerNamed
from citesieve.project.log import new_uuid
from citesieve.project.project import Project
from citesieve.state.independence import SEATED_SINCE
from citesieve.state.people import named


def give_name(project: Project, kind: type[Named], uuid: str, name: str) -> None:
    if not name.strip():
        raise CiteSieveError(f"Give the {kind.kind} a name.")
    if named(project, kind, name) not in (None, uuid):
        raise CiteSieveError(f"There is already a {kind.kind} called {name.strip()}.")
    project.append(project.log.replacement(kind(name.strip()), uuid))


def reviewer_named(project: Project, name: str) -> str:
    """The uuid of the reviewer with this name, who is added if new."""
    uuid = named(project, ReviewerNamed, name)
    if uuid is None:
        uuid = new_uuid()
        give_name(project, ReviewerNamed, uuid, name)
    return uuid


def switch_reviewer(project: Project, reviewer: str) -> None:
    with project.action():
        for uuid, since in ((project.reviewer, 0), (reviewer, len(project.log.events))):
            if project.local(key := f"{SEATED_SINCE}:{uuid}") is None:
                project.set_local(key, since)
        project.set_local("reviewer", reviewer)
