"""The `question` command."""

from pathlib import Path

import click

from citesieve.cli.common import json_option, opened, project_argument, show_result
from citesieve.review.questions import add_question
from citesieve.state.protocol import questions


@click.command()
@project_argument
@click.option("--add", "name", help="Add a question with this name.")
@json_option
def question(project_path: Path, name: str | None, as_json: bool) -> None:
    """List the project's questions, or add one."""
    with opened(project_path, writing=name is not None) as project:
        if name is not None:
            add_question(project, name)
        names = list(questions(project).values())
    show_result({"questions": names}, as_json, "\n".join(names))
