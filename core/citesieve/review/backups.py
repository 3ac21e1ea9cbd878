"""A few rotating copies of a project, in a folder beside it."""

import shutil
from contextlib import suppress
from datetime import datetime, timedelta
from pathlib import Path
from typing import NamedTuple

from citesieve.errors import CiteSieveError
from citesieve.files import replacing
from citesieve.project.project import Project
from citesieve.project.schema import SUFFIX
from citesieve.wording import unused_name

KEPT = 5
INTERVAL = timedelta(hours=1)
_NAME = f"%Y-%m-%d %H.%M.%S{SUFFIX}"


class Backup(NamedTuple):
    taken: datetime
    path: Path


def _folder(project_path: Path) -> Path:
    return project_path.with_name(f"{project_path.stem} backups")


def backups_of(project_path: Path) -> list[Backup]:
    """Newest first. Other files in the folder are not ours to list or rotate."""
    found = []
    for path in _folder(project_path).glob(f"*{SUFFIX}"):
        with suppress(ValueError):
            found.append(Backup(datetime.strptime(path.name, _NAME), path))
    return sorted(found, reverse=True)


def is_due(project: Project) -> bool:
    """When there is something to lose, changed since a last backup that is over an hour old."""
    if not len(project.records) or not project.is_in_place:
        return False
    earlier = backups_of(project.path)
    if not earlier:
        return True
    changed = datetime.fromtimestamp(project.path.stat().st_mtime)
    return changed > earlier[0].taken and datetime.now() - earlier[0].taken > INTERVAL


def back_up(project: Project) -> Backup:
    taken, folder = datetime.now().replace(microsecond=0), _folder(project.path)
    backup = Backup(taken, folder / taken.strftime(_NAME))
    try:
        folder.mkdir(exist_ok=True)
        project.save_copy(backup.path)
        for old in backups_of(project.path)[KEPT:]:
            old.path.unlink()
    except OSError as error:
        raise CiteSieveError(f"No backup could be kept in {folder}: {error.strerror}.") from error
    return backup


def restore(project_path: Path, backup: Backup) -> Path:
    """Into a new file, so that decisions made since the backup are never overwritten."""
    stem = f"{project_path.stem} restored from {backup.taken:%Y-%m-%d %H.%M}"
    stem = unused_name(stem, lambda name: project_path.with_name(name + SUFFIX).exists())
    target = project_path.with_name(stem + SUFFIX)
    with replacing(target) as draft:
        shutil.copyfile(backup.path, draft)
    return target
