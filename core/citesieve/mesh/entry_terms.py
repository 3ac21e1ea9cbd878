"""The entry terms that a user has loaded from NLM's descriptor file, and headings to suggest.

They serve queries only. A project's index rests on the bundled vocabulary, so it is the same on
every computer.
"""

import gzip
import zlib
from functools import lru_cache
from pathlib import Path

import click

from citesieve.mesh import vocabulary

_SUGGESTED = 3
_ALIKE = 85
# Where people write the first, MeSH writes the second.
_MESH_WORDS = {
    "cancer": "neoplasms",
    "cancers": "neoplasms",
    "tumor": "neoplasms",
    "tumour": "neoplasms",
}


def loaded_file() -> Path:
    return Path(click.get_app_dir("CiteSieve")) / "entry terms.tsv.gz"


@lru_cache(maxsize=1)
def _loaded(path: Path, _changed: int) -> dict[str, str]:
    cells = gzip.decompress(path.read_bytes()).decode().split()
    return dict(zip(cells[::2], cells[1::2], strict=True))


def loaded_terms() -> dict[str, str]:
    try:
        return _loaded(loaded_file(), loaded_file().stat().st_mtime_ns)
    except (OSError, EOFError, ValueError, zlib.error):
        return {}


def heading_for(name: str, ui: str = "") -> str | None:
    return vocabulary.heading_for(name, ui) or loaded_terms().get(name)


@lru_cache(maxsize=256)
def suggestions(name: str) -> list[str]:
    """Headings with a name or an entry term of the same words, then of like spelling."""
    from rapidfuzz import fuzz, process

    known = vocabulary.spellings()
    wordings = (name.split("_"), [_MESH_WORDS.get(word, word) for word in name.split("_")])
    found = [
        match
        for wording in wordings
        for match in process.extract(
            " ".join(sorted(wording)), list(known), scorer=fuzz.ratio, score_cutoff=_ALIKE
        )
    ]
    ranked = sorted(found, key=lambda match: -match[1])
    return list(dict.fromkeys(known[match[0]] for match in ranked))[:_SUGGESTED]
