"""Duplicate detection: accuracy on the known sets, speed beside bib-dedupe, and growth.

Run `python -m tests.benchmarks.duplicates [PEER_PYTHON]`, where PEER_PYTHON is the interpreter
of an environment with bib-dedupe. Both sides are timed from the file to the groups, without
their imports.
"""

import json
import random
import subprocess
import sys
import time
from dataclasses import replace

from citesieve.formats.reading import read_articles
from citesieve.matching.groups import find_duplicates
from tests import duplicate_sets
from tests.shared_data import SHARED

PEER = """
import json, os, sys, time
import pandas
from bib_dedupe.bib_dedupe import block, match, prep
from bib_dedupe.cluster import get_connected_components
wall, cpu = time.perf_counter(), sum(os.times()[:4])
records = pandas.read_csv(sys.argv[1])
number = {name: place for place, name in enumerate(records["ID"], 1)}
groups = get_connected_components(match(block(prep(records))))
groups = [[number[name] for name in group] for group in groups]
print(json.dumps([groups, sum(os.times()[:4]) - cpu, time.perf_counter() - wall]))
"""


def timed(job, *arguments):
    wall, cpu = time.perf_counter(), time.process_time()
    return job(*arguments), time.process_time() - cpu, time.perf_counter() - wall


def known_sets(peer_python):
    print("set          tool        known removed false found groups  CPU s wall s")
    for folder in sorted(SHARED.glob("*duplicates/*/")):
        table = folder / "records_pre_merged.csv"
        ours, cpu, wall = timed(find_duplicates, read_articles(table))
        runs = [("CiteSieve", ours.certain, ours.possible, cpu, wall)]
        if peer_python:
            output = subprocess.check_output([peer_python, "-W", "ignore", "-c", PEER, table])
            groups, cpu, wall = json.loads(output.splitlines()[-1])
            runs.append(("bib-dedupe", groups, [], cpu, wall))
        truth = duplicate_sets.load(folder)[1]
        for tool, certain, possible, cpu, wall in runs:
            removed, false = duplicate_sets.tally(certain, truth)
            found = duplicate_sets.tally(certain + possible, truth).removed
            print(
                f"{folder.name[:12]:12} {tool:10} {sum(len(group) - 1 for group in truth):6} "
                f"{removed:7} {false:5} {found:5} {len(possible):6} {cpu:6.2f} {wall:6.2f}"
            )


def grown(articles, count):
    """Real records without identifiers. Later rounds mix two records; a fifth are repeats."""
    chance, made = random.Random(1), []
    for number in range(count * 4 // 5):
        article = replace(articles[number % len(articles)], pmid="", doi="")
        if number >= len(articles):
            other = chance.choice(articles)
            own, added = article.title.split(), other.title.split()
            title = " ".join(own[: len(own) // 2] + added[len(added) // 2 :])
            # A volume of its own: the same authors, volume and pages would make it a repeat.
            volume = str(300 + number)
            article = replace(other, title=title, volume=volume, pmid="", doi="", abstract="")
        made.append(article)
    repeated = chance.sample(made, count - len(made))
    return made + [replace(article, title=article.title.upper()) for article in repeated]


def growth():
    articles = list(read_articles(SHARED / "pubmed" / "baseline-30000.xml.gz"))
    print("\nrecords  repeats  merged  CPU s  ms per 1,000")
    for count in (10_000, 30_000, 100_000):
        found, cpu, _ = timed(find_duplicates, grown(articles, count))
        merged = sum(len(group) - 1 for group in found.certain)
        print(f"{count:7} {count // 5:8} {merged:7} {cpu:6.2f} {cpu / count * 1e6:13.0f}")


if __name__ == "__main__":
    known_sets(sys.argv[1] if sys.argv[1:] else None)
    growth()
