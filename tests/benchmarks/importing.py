"""Import speed and memory beside a bare ElementTree pass over the same PubMed XML.

Run `python -m tests.benchmarks.importing [ROUNDS]`. Each measurement has its own process.
"""

import gzip
import multiprocessing
import resource
import statistics
import sys
import tempfile
import time
from pathlib import Path
from xml.etree import ElementTree

from citesieve.formats.reading import read_articles
from citesieve.project.project import Project
from citesieve.review.importing import import_files
from tests.shared_data import SHARED

BASELINE = SHARED / "pubmed" / "baseline-30000.xml.gz"


def bare_iterparse():
    with gzip.open(BASELINE) as file:
        for _, element in ElementTree.iterparse(file):
            if element.tag == "PubmedArticle":
                element.clear()


def reading_alone():
    assert sum(1 for _ in read_articles(BASELINE)) == 30_000


def whole_import():
    with tempfile.TemporaryDirectory() as folder, Project.create(Path(folder, "p")) as project:
        assert import_files(project, [BASELINE])[0].read == 30_000


def measure(job):
    wall, cpu = time.perf_counter(), time.process_time()
    job()
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    return time.process_time() - cpu, time.perf_counter() - wall, megabytes


def main(rounds):
    runs = {job: [] for job in (bare_iterparse, reading_alone, whole_import)}
    with multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1) as pool:
        for _ in range(rounds):
            for job, results in runs.items():
                results.append(pool.apply(measure, [job]))
    bare = statistics.median(run[0] for run in runs[bare_iterparse])
    print(f"{'median of ' + str(rounds):16} {'CPU s':>7} {'ratio':>7} {'wall s':>7} {'MB':>7}")
    for job, results in runs.items():
        cpu, wall, megabytes = map(statistics.median, zip(*results, strict=True))
        print(f"{job.__name__:16} {cpu:7.2f} {cpu / bare:7.2f} {wall:7.2f} {megabytes:7.0f}")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 3)
