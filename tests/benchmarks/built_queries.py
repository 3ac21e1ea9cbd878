"""Cross-validated utility of built queries on the corpora, and the time at 10,000 articles.

python -m tests.benchmarks.built_queries [FOLDER]
"""

import sys
import tempfile
import time
from itertools import islice
from pathlib import Path

import numpy as np

from citesieve.article import Verdict
from citesieve.formats.entries import Entry
from citesieve.formats.reading import read_articles
from citesieve.formats.writing import write_file
from citesieve.project.project import Project
from citesieve.review.filters.query_building import build_query
from citesieve.review.screening.decisions import decide
from citesieve.review.sources.importing import import_files
from citesieve.state.corpus import tally
from citesieve.state.queries import search
from tests.benchmarks.validation_tables import fill_labelled
from tests.shared_data import SHARED

SEEDS = range(3)


def utilities(path, folder):
    with Project.create(folder / f"{path.stem}.citesieve") as project:
        fill_labelled(project, path)
        includes, excludes, _ = tally(project)
        utility = excludes / includes
        built = [build_query(project, utility, seed=seed) for seed in SEEDS]
    found = [each.held_out.normalized_utility(utility) for each in built]
    trained = np.mean([each.trained.performance.at().normalized_utility for each in built])
    print(f"{path.name[:-7]:26} {np.mean(found):.3f} {built[0].query}", flush=True)
    return *found, trained, max(len(each.terms) for each in built)


def speed(folder):
    records = read_articles(SHARED / "pubmed" / "baseline-30000.xml.gz")
    articles = islice((article for article in records if article.abstract), 10_000)
    write_file(path := folder / "large.nbib", (Entry(each) for each in articles), [])
    with Project.create(folder / "large.citesieve") as project:
        import_files(project, [path])
        trials = search(project, "clinical trial[pt]").articles
        decide(project, sorted(trials), Verdict.INCLUDE)
        decide(project, sorted(search(project, "").articles - trials), Verdict.EXCLUDE)
        for name in ("counting the terms first", "again"):
            start = time.perf_counter()
            build_query(project)
            print(f"10,000 abstracts, {name}: {time.perf_counter() - start:.1f} s")


def main():
    corpora = sorted((SHARED / (sys.argv[1] if sys.argv[1:] else "corpora")).glob("*.csv.gz"))
    with tempfile.TemporaryDirectory() as folder:
        rows = np.array([utilities(path, Path(folder)) for path in corpora])
        print(f"Mean {rows[:, :-2].mean():.3f}, by seed {rows[:, :-2].mean(axis=0).round(3)}")
        print(f"The filter {rows[:, -2].mean():.3f}; at most {rows[:, -1].max():.0f} terms")
        speed(Path(folder))


if __name__ == "__main__":
    main()
