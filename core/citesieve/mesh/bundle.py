"""Rebuilds the bundled vocabulary: `python -m citesieve.mesh.bundle FOLDER`.

FOLDER holds mtrees.txt ("Heading;TreeNumber"), mesh_descriptors.tsv (ui, heading, entry_terms)
and qualifiers.tsv (qualifier, abbreviation, explodes_to), with "|" inside lists.
"""

import csv
import gzip
import sys
from collections.abc import Iterable
from importlib.resources import files
from pathlib import Path

from citesieve.text.folding import name_key


def _rows(table: Path) -> list[dict[str, str]]:
    lines = table.read_text(encoding="utf-8").splitlines()
    return list(csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE))


def _names(listing: str) -> list[str]:
    return [name_key(name) for name in listing.split("|") if name]


def _write(target: Path, rows: Iterable[tuple[str, ...]]) -> None:
    text = "\n".join(sorted({"\t".join(row) for row in rows}))
    target.write_bytes(gzip.compress(text.encode(), mtime=0))


def bundle(source: Path, target: Path) -> None:
    lines = (source / "mtrees.txt").read_text(encoding="utf-8").splitlines()
    places = (line.rpartition(";") for line in lines)
    _write(target / "trees.tsv.gz", ((number, name_key(name)) for name, _, number in places))
    descriptors = _rows(source / "mesh_descriptors.tsv")
    _write(
        target / "descriptors.tsv.gz",
        ((row["ui"], name_key(row["heading"])) for row in descriptors),
    )
    _write(
        target / "entry_terms.tsv.gz",
        (
            (term, name_key(row["heading"]))
            for row in descriptors
            for term in _names(row["entry_terms"])
        ),
    )
    _write(
        target / "qualifiers.tsv.gz",
        (
            (
                name_key(row["qualifier"]),
                row["abbreviation"].lower(),
                " ".join(_names(row["explodes_to"])),
            )
            for row in _rows(source / "qualifiers.tsv")
        ),
    )


if __name__ == "__main__":
    bundle(Path(sys.argv[1]), Path(str(files("citesieve_resources") / "vocabulary")))
