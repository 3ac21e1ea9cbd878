"""CPU seconds for the Report page's work, with every one of many invented articles decided."""

import tempfile
import time
from pathlib import Path

from citesieve.article import Article, Verdict
from citesieve.project.project import Project
from citesieve.review.output import report
from citesieve.review.output.audit import Trail
from citesieve.review.screening import full_text
from citesieve.review.screening.decisions import decide
from citesieve.state.seat import outcomes
from tests import invented

SIZES = (10_000, 100_000)


def fill(project, size):
    ids = invented.add(project, (Article(title=f"Invented {n}", pmid=str(n)) for n in range(size)))
    decide(project, [article for article in ids if article % 50], Verdict.EXCLUDE)
    decide(project, ids[49::50], Verdict.INCLUDE)
    full_text.assess(project, ids[49::100], Verdict.INCLUDE)
    full_text.assess(project, ids[99::100], Verdict.EXCLUDE, "Wrong population")


def measure(size, folder):
    with Project.create(folder / f"{size}.citesieve") as project:
        fill(project, size)
        tasks = {
            "reading the decisions": lambda: outcomes(project),
            "diagram and methods": lambda: report.preview(project),
            "audit trail, first screen": lambda: list(map(Trail(project).row, range(100, 130))),
            "HTML report": lambda: report.save_report(project, folder / "report.html"),
            "audit trail as CSV": lambda: report.save_audit_trail(project, folder / "audit.csv"),
        }
        seconds = {}
        for name, task in tasks.items():
            start = time.process_time()
            task()
            seconds[name] = time.process_time() - start
    return seconds


def main():
    with tempfile.TemporaryDirectory() as folder:
        # The first run loads the fonts.
        _, *results = (measure(size, Path(folder)) for size in (200, *SIZES))
    print(f"{'articles':28}" + "".join(f"{size:>10,}" for size in SIZES))
    for name in results[0]:
        print(f"{name:28}" + "".join(f"{result[name]:>10.3f}" for result in results))


if __name__ == "__main__":
    main()
