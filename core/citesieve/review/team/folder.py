"""Starting, joining and leaving a team's folder."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from uuid import NAMESPACE_OID, uuid5

from citesieve.errors import CiteSieveError
from citesieve.files import replacing, together
from citesieve.progress import Progress, silent
from citesieve.project import parcels
from citesieve.project.events import ReviewerNamed
from citesieve.project.log import new_uuid
from citesieve.project.project import Project
from citesieve.review.team.people import give_name
from citesieve.review.team.syncing import SUBFOLDER, Synced, synchronise
from citesieve.state.independence import MERGES
from citesieve.state.people import named, reviewers
from citesieve.state.protocol import questions
from citesieve.state.team_folder import LINK, FolderLink
from citesieve.stored import decode, encode

_SIGN = ".citeteam"
_LONGEST_SIGN = 10_000


@dataclass(frozen=True)
class Sign:
    """The file that says whose folder it is."""

    review: str
    title: str = ""
    question: str = ""


def _root(folder: Path) -> Path:
    """People also pick the folder that holds the parcels."""
    folder = folder.absolute()
    return folder.parent if folder.name == SUBFOLDER else folder


def _signs(folder: Path) -> dict[str, Sign]:
    found = {}
    for path in (folder / SUBFOLDER).glob(f"*{_SIGN}"):
        with suppress(OSError, ValueError), path.open("rb") as file:
            sign = decode(Sign, file.read(_LONGEST_SIGN))
            found[sign.review] = sign
    return found


def share_folder(
    project: Project, folder: Path, name: str = "", progress: Progress = silent
) -> Synced:
    link_folder(project, folder, name)
    return synchronise(project, progress=progress)


def link_folder(project: Project, folder: Path, name: str = "") -> None:
    """Start a team there, or link this copy to the team that it belongs to."""
    folder = _root(folder)
    if not folder.is_dir():
        raise CiteSieveError(f"There is no folder {folder}.")
    signs = _signs(folder)
    if signs and project.uuid not in signs:
        title = next(iter(signs.values())).title
        raise CiteSieveError(f"That folder is in use for another review, “{title}”.")
    with together(), project.action():
        if name:
            give_name(project, ReviewerNamed, project.reviewer, name)
        project.set_local(LINK, FolderLink(str(folder), str(project.path)))
        if not signs:
            with suppress(OSError):
                (folder / SUBFOLDER).mkdir(exist_ok=True)
            with replacing(folder / SUBFOLDER / f"{project.uuid}{_SIGN}") as draft:
                draft.write_text(encode(Sign(project.uuid, project.path.stem, project.question)))


def leave_folder(project: Project) -> None:
    """What is there stays there."""
    project.set_local(LINK, FolderLink())


def sign_of(folder: Path) -> Sign:
    signs = list(_signs(_root(folder)).values())
    if len(signs) > 1:
        titles = " and ".join(f"“{sign.title}”" for sign in signs)
        raise CiteSieveError(f"That folder holds several reviews, {titles}. Each needs its own.")
    if not signs:
        raise CiteSieveError(
            "No team is in that folder. Choose the one that your colleague chose, and give it "
            "time to sync."
        )
    return signs[0]


def members(folder: Path) -> tuple[str, ...]:
    """As the newest parcel names them."""
    review = sign_of(folder).review
    with suppress(OSError):
        paths = (_root(folder) / SUBFOLDER).glob(parcels.name_of(review, "*"))
        for path in sorted(paths, key=lambda path: path.stat().st_mtime, reverse=True):
            with suppress(parcels.Unusable):
                return parcels.label_of(path).team
    return ()


def _take_seat(project: Project, name: str) -> None:
    known = named(project, ReviewerNamed, name)
    # The same on two computers that have not yet heard of each other.
    own = uuid5(NAMESPACE_OID, f"{project.uuid} {name.strip().casefold()}").hex
    project.set_local("reviewer", known or (new_uuid() if own in reviewers(project) else own))
    if known is None:
        give_name(project, ReviewerNamed, project.reviewer, name)
    elif any(event.reviewer == known for event in project.log.events):
        # In their other copy, decisions may have been in sight before they were to be hidden.
        project.set_local(MERGES, [])


def join(folder: Path, name: str, target: Path, progress: Progress = silent) -> Synced:
    """Make a member's own project file. A name that the team knows is that member."""
    sign = sign_of(folder)
    with Project.drafted(target) as project:
        with project.action():
            project.set_local("uuid", sign.review)
            project.set_local("question", sign.question)
            project.set_local(LINK, FolderLink(str(_root(folder)), str(project.path)))
        synced = synchronise(project, progress=progress)
        if sign.question not in questions(project):
            raise CiteSieveError(
                " ".join(["The review has not arrived in that folder yet.", *synced.notes])
            )
        with project.action():
            _take_seat(project, name)
    # The team hears of a member only once their file exists.
    with Project(target) as project, suppress(CiteSieveError):
        synchronise(project)
    return synced
