"""Runs each kind of write with less and less room, and prints whatever broke the promise:
an action is whole or leaves the old state, and its message is true."""

import gc
import random
import shutil
import signal
import sys
from pathlib import Path

from citesieve import (
    CiteSieveError,
    Project,
    Settings,
    Verdict,
    decide,
    export_articles,
    import_files,
    save_report,
    totals,
    train,
)
from citesieve.review.backups import back_up
from citesieve.review.team.colleagues import Handover, Portion, make_blind_copy
from citesieve.review.team.merging import merge_files
from citesieve.state.filters import list_filters
from citesieve.state.seat import outcomes
from tests import invented

POINTS = 14
FORMAT_1 = Path(__file__).with_name("saved_projects") / "format-1.citesieve"


def opened(action):
    def job(folder):
        with Project(folder / "review.citesieve") as project:
            action(project, folder)

    return job


JOBS = {
    "create": lambda folder: Project.create(folder / "new.citesieve").close(),
    "migrate": lambda folder: Project(folder / "old.citesieve").close(),
    "import": opened(lambda p, folder: import_files(p, [folder / "search.nbib"])),
    "decide": opened(lambda p, _: decide(p, range(61, 301), Verdict.EXCLUDE)),
    "train": opened(lambda p, f: train(p, Settings(utility=4, resamples=3), save_as=f / "out.csv")),
    "merge": opened(lambda p, folder: merge_files(p, [folder / "b.citesieve"])),
    "handover": opened(
        lambda p, f: make_blind_copy(p, f / "new.citesieve", Handover("C", Portion.SHARE, 200))
    ),
    "copy": opened(lambda p, folder: p.save_copy(folder / "new.citesieve")),
    "backup": opened(lambda p, _: back_up(p)),
    "csv": opened(lambda p, folder: export_articles(p, folder / "out.csv", "all")),
    "xlsx": opened(lambda p, folder: export_articles(p, folder / "out.xlsx", "all")),
    "report": opened(lambda p, folder: save_report(p, folder / "out.html")),
}


def prepare(folder):
    folder.mkdir()
    with Project.create(folder / "review.citesieve") as project:
        invented.add(project, invented.articles(300))
        invented.decide_truthfully(project, range(1, 61))
        make_blind_copy(project, folder / "b.citesieve", Handover("B", Portion.PILOT, 5))
    with Project(folder / "b.citesieve") as theirs:
        added = invented.add(theirs, invented.articles(200, first=301))
        export_articles(theirs, folder / "search.nbib", added)
    shutil.copy(FORMAT_1, folder / "old.citesieve")
    (folder / "out.csv").write_text("earlier")


def state(folder):
    """Of each project from its one file alone, as a sync client would carry it."""
    found = {}
    for path in sorted(folder.rglob("*")):
        name = path.name if path.parent == folder else "backup"
        if path.suffix == ".citesieve":
            version = path.read_bytes()[63]
            with Project.snapshot(Path(shutil.copy(path, folder.parent / "alone"))) as project:
                assert project.db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
                waiting = outcomes(project).waiting_count
                found[name] = version, totals(project), waiting, len(list_filters(project))
        elif path.is_file() and not path.name.endswith(("-wal", "-shm")):
            found[name] = path.stat().st_size // 3000, path.stat().st_size > 7
    return found


def attempt(job, clean, limit):
    import resource  # Windows has none, and its tests import this module too

    folder = clean.with_name("attempt")
    shutil.rmtree(folder, ignore_errors=True)
    shutil.copytree(clean, folder)
    random.seed(0)
    resource.setrlimit(resource.RLIMIT_FSIZE, (limit, resource.RLIM_INFINITY))
    try:
        JOBS[job](folder)
        refused = False
    except CiteSieveError as error:
        refused = True
        if "damaged" in str(error):
            print(job, limit, error)
    finally:
        gc.collect()
        resource.setrlimit(resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)
    return refused, state(folder), folder


def main(clean, job):
    signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    prepare(clean)
    before = state(clean)
    _, after, folder = attempt(job, clean, -1)
    sizes = {path.stat().st_size for path in folder.rglob("*") if path.is_file()}
    limits = {max(sizes) * point // POINTS for point in range(POINTS + 2)}
    limits |= {size + near for size in sizes for near in (-8192, -1, 0) if size + near > 0}
    refusals = 0
    for limit in sorted(limits):
        refused, found, _ = attempt(job, clean, limit)
        refusals += refused
        if found != (before if refused else after):
            print(job, limit, "refused" if refused else "succeeded", found)
    print("Refused some" if 0 < refusals < len(limits) and before != after else "Proved nothing")


if __name__ == "__main__":
    main(Path(sys.argv[1]) / "clean", sys.argv[2])
