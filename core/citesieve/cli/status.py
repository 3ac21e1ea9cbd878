"""The `status` command."""

from pathlib import Path

import click

from citesieve.cli.common import json_option, opened, project_argument, question_option, show_result
from citesieve.state.totals import totals


@click.command()
@project_argument
@question_option
@json_option
def status(project_path: Path, question: str | None, as_json: bool) -> None:
    """Count the records, duplicates and decisions."""
    with opened(project_path, question) as project:
        show_result(totals(project), as_json)
