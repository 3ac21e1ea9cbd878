"""The `duplicates` command."""

from dataclasses import asdict
from pathlib import Path

import click

from citesieve.cli.common import FILE, json_option, progress_bar, show_result
from citesieve.formats.reading import read_articles
from citesieve.matching.groups import find_duplicates


@click.command()
@click.argument("file", type=FILE)
@json_option
def duplicates(file: Path, as_json: bool) -> None:
    """List the duplicates in FILE, as groups of record numbers counted from 1."""
    with progress_bar() as progress:
        found = asdict(find_duplicates(read_articles(file), progress))
    lines = []
    for certainty, groups in found.items():
        lines.append(f"Groups of {certainty} duplicates: {len(groups):,}")
        lines += ["  " + ", ".join(map(str, group)) for group in groups]
    show_result(found, as_json, "\n".join(lines))
