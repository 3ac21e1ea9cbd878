"""The outside sets with known duplicates, and how a result is scored on them."""

import csv
from typing import NamedTuple

from citesieve.formats.reading import read_articles
from citesieve.matching.sets import Groups


def load(folder):
    """The records, and the true groups as record numbers from 1."""
    table = folder / "records_pre_merged.csv"
    with table.open(encoding="utf-8", newline="") as rows:
        number_of = {row["ID"]: n for n, row in enumerate(csv.DictReader(rows), 1)}
    with (folder / "merged_record_ids.csv").open(encoding="utf-8", newline="") as rows:
        truth = [
            [number_of[i] for i in row["merged_ids"].split(";")] for row in csv.DictReader(rows)
        ]
    return list(read_articles(table)), truth


class Tally(NamedTuple):
    removed: int
    false_merges: int


def tally(groups, truth):
    """A group that holds k different articles has made k - 1 false merges."""
    true = Groups(truth)
    sizes = [(len(group), len(set(map(true.leader, group)))) for group in Groups(groups).listed()]
    return Tally(sum(n - k for n, k in sizes), sum(k - 1 for _, k in sizes))
