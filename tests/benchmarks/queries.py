"""The published filters: agreement on the Clinical Hedges sample, and speed at 30,000 articles.

Run `python -m tests.benchmarks.queries`.
"""

import csv
import tempfile
import time
from pathlib import Path

from citesieve.project.project import Project
from citesieve.query.published import published_filters
from citesieve.review.sources import importing
from citesieve.state.queries import search
from tests.shared_data import SHARED


def imported(folder, name):
    with Project.create(Path(folder, f"{name}.citesieve")) as project:
        importing.import_files(project, [SHARED / "pubmed" / name])
    return Project(project.path)


def filters():
    table = (SHARED / "pubmed" / "hedges-sample-filters.tsv").read_text().splitlines()
    expected = {row["filter"]: row["matched"] for row in csv.DictReader(table, delimiter="\t")}
    print("filter              Hedges expected | of 30,000  CPU s wall s")
    with (
        tempfile.TemporaryDirectory() as folder,
        imported(folder, "hedges-sample.nbib") as hedges,
        imported(folder, "baseline-30000.xml.gz") as large,
    ):
        for name, published in published_filters().items():
            wall, cpu = time.perf_counter(), time.process_time()
            found = len(search(large, published.text).articles)
            cpu, wall = time.process_time() - cpu, time.perf_counter() - wall
            count = len(search(hedges, published.text).articles)
            print(
                f"{name:19} {count:6} {expected.get(name, ''):>8} | "
                f"{found:9} {cpu:6.3f} {wall:6.3f}"
            )


if __name__ == "__main__":
    filters()
