"""Damaged files are read or refused, and nothing else. FUZZ_ROUNDS lengthens the run."""

import os
import random

import pytest

from citesieve.errors import CiteSieveError
from citesieve.formats.entries import Entry
from citesieve.formats.reading import read_articles, read_file
from citesieve.formats.writing import write_file
from citesieve.project.records import decode, encode
from tests.formats.layouts import PAPER, TRIALS, WRITERS, zipped
from tests.formats.samples import SAMPLES

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", "120"))
SPLINTERS = [bytes([byte]) for byte in b"\0\n\r\t \"',;{}[]<>\\&%@$-/*0\xff"]
SPLINTERS += [b"ER  -\n", b"PMID- ", b"null", b"\\ud800", "²".encode(), b"9" * 5000]


def damaged(content, rng):
    data = bytearray(content)
    for _ in range(rng.randint(1, 6)):
        at, other = rng.randrange(len(data) + 1), rng.randrange(len(content))
        length = rng.choice([0, 0, 1, 3, 40])
        data[at : at + length] = rng.choice([b"", content[other : other + 30], *SPLINTERS])
    return data[: rng.randrange(len(data) + 1)] if rng.random() < 0.1 else data


@pytest.mark.parametrize(
    "name", [*SAMPLES, *WRITERS, *TRIALS, "zip", "list", "own.ris", "own.csv", "own.xlsx"]
)
def test_damage_never_crashes_a_reader(tmp_path, name):
    path = tmp_path / name
    path.write_text(SAMPLES.get(name, "99000001\n10.5555/a, 99000002\n"), encoding="utf-8")
    if name in WRITERS or name in TRIALS:
        path.write_text(TRIALS.get(name) or WRITERS[name]([PAPER, PAPER]), encoding="utf-8")
    elif name == "zip":
        path.write_bytes(zipped({"a.ris": SAMPLES["ris"], "notes.txt": "Dear colleague"}))
    elif name.startswith("own"):
        path.write_text(SAMPLES["pubmed-xml"], encoding="utf-8")
        written = [Entry(article, "", {"label": "1"}) for article in read_articles(path)]
        write_file(path, written, ["label"])
    content, rng = path.read_bytes(), random.Random(name)
    for _ in range(ROUNDS):
        path.write_bytes(damaged(content, rng))
        try:
            articles = [item.article for item in read_file(path) if isinstance(item, Entry)]
        except CiteSieveError as error:
            assert str(error).startswith(name)
        else:
            assert [decode(encode(article).encode().decode()) for article in articles] == articles
