"""Kill the process at random moments, and check that the project is whole afterwards.

Run `python -m tests.benchmarks.kills [KILLS]` on Linux or macOS.
"""

import os
import random
import shutil
import signal
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from citesieve.article import Verdict
from citesieve.learning.settings import Settings
from citesieve.project.events import Vote
from citesieve.project.project import Project
from citesieve.review.filters.training import train
from citesieve.review.output.exporting import export_articles
from citesieve.review.screening.decisions import decide
from citesieve.review.sources.importing import import_files
from citesieve.review.team.colleagues import Handover, make_blind_copy
from citesieve.review.team.merging import merge_files
from citesieve.state.filters import list_filters, load_filter
from citesieve.state.queries import search
from citesieve.state.scores import current_scores
from citesieve.state.seat import outcomes
from citesieve.state.selection import Which
from tests import invented

FIRST, ADDED, DECIDED = 400, 1500, 100


def prepare(folder):
    with Project.create(folder / "source.citesieve") as source:
        invented.add(source, invented.articles(ADDED, first=FIRST + 1))
        export_articles(source, folder / "search.nbib", Which.ALL)
    with Project.create(folder / "clean.citesieve") as project:
        invented.add(project, invented.articles(FIRST))
        invented.decide_truthfully(project, range(1, DECIDED + 1))
        make_blind_copy(project, folder / "colleague.citesieve", Handover("B"))
    with Project(folder / "colleague.citesieve") as colleague:
        invented.add(colleague, invented.articles(ADDED, first=FIRST + 1))
        invented.decide_truthfully(colleague, colleague.catalog.articles)


def deciding(project, folder, acknowledge):
    for article in range(DECIDED + 4, DECIDED + 60):
        decide(project, [article], Verdict.MAYBE)
        acknowledge(article)


JOBS = {
    "import": lambda project, folder, _: import_files(project, [folder / "search.nbib"]),
    "deciding": deciding,
    "merging": lambda project, folder, _: merge_files(project, [folder / "colleague.citesieve"]),
    "training": lambda project, folder, _: train(project, Settings(utility=4, resamples=5)),
}


def work(path, job, acknowledge):
    with Project(path) as project:
        for article in range(DECIDED + 1, DECIDED + 4):
            decide(project, [article], Verdict.MAYBE)
            acknowledge(article)
        JOBS[job](project, path.parent, acknowledge)


def run_until_killed(path, job, seconds):
    """The acknowledged articles, and whether the kill came before the job's end."""
    reading, writing = os.pipe()
    child = os.fork()
    if child == 0:
        try:
            work(path, job, lambda article: os.write(writing, b"%d " % article))
            os._exit(0)
        finally:
            os._exit(1)
    os.close(writing)
    time.sleep(seconds)
    os.kill(child, signal.SIGKILL)
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    assert status in (0, -signal.SIGKILL), f"{job} failed by itself"
    with os.fdopen(reading) as acknowledged:
        return [int(article) for article in acknowledged.read().split()], status != 0


def check(path, job, acknowledged):
    """Whether the job had landed; it must have done so wholly or not at all."""
    with Project(path) as project:
        assert project.db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        view, count = outcomes(project), len(project.catalog.articles)
        for article in [*range(1, DECIDED + 1), *acknowledged]:
            assert view[article].by(project.reviewer), f"the decision on {article} is lost"
        assert count in (FIRST, FIRST + ADDED)
        assert len(search(project, "study[ti]").articles) == count
        if job == "merging":
            theirs = sum(event.reviewer != project.reviewer for event in project.log.all(Vote))
            assert theirs == (count if count > FIRST else 0)
        if kept := list_filters(project):
            load_filter(project, kept[0].name)
            assert len(current_scores(project).by_article) == count
        return count > FIRST or bool(kept) or len(acknowledged) > 3


def main(kills):
    chance, tally, checked = random.Random(0), Counter(), 0
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        prepare(folder)
        path, seconds = folder / "victim.citesieve", {}
        for job in [*JOBS, *JOBS]:
            shutil.copyfile(folder / "clean.citesieve", path)
            start = time.perf_counter()
            work(path, job, lambda _: None)
            seconds[job] = time.perf_counter() - start
        while tally.total() < kills:
            job = list(JOBS)[tally.total() % len(JOBS)]
            shutil.copyfile(folder / "clean.citesieve", path)
            acknowledged, killed = run_until_killed(
                path, job, chance.uniform(0, 1.2 * seconds[job])
            )
            tally[job, check(path, job, acknowledged)] += killed
            checked += len(acknowledged)
    for job in JOBS:
        print(f"{job:10} {tally[job, False]:4} killed before a commit, {tally[job, True]:4} after")
    print(f"{kills} kills: every file whole, all {checked} acknowledged decisions present")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 1000)
