"""What the commands share: their options, opening the project, progress and output."""

import json
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

import click
from tqdm import tqdm

from citesieve.progress import Progress
from citesieve.project.file import needs_migration
from citesieve.project.project import Project
from citesieve.state.protocol import question_named

FILE = click.Path(dir_okay=False, path_type=Path)
project_argument = click.argument("project_path", metavar="PROJECT", type=FILE)
json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
question_option = click.option(
    "--question", help="The question's name. Default: the one last open in the window."
)


@contextmanager
def opened(path: Path, question: str | None = None, *, writing: bool = False) -> Iterator[Project]:
    """A command that only reads may run beside the window; one that writes may not."""
    # Reading must not bring a file to a format that the earlier release cannot open.
    is_left_alone = not writing and needs_migration(path)
    with Project.snapshot(path) if is_left_alone else Project(path, lock=writing) as project:
        if question:
            project.question_override = question_named(project, question)
        yield project


@contextmanager
def opened_or_created(path: Path, question: str | None = None) -> Iterator[Project]:
    """A project made for a command that fails is not left behind."""
    is_new = not path.exists()
    with Project.create(path) if is_new else Project(path) as project:
        try:
            if question:
                project.question_override = question_named(project, question)
            yield project
        except BaseException:
            if is_new and not project.catalog.searches:
                project.file.discard()
            raise


def checked_plot(_context: click.Context, _option: object, path: Path | None) -> Path | None:
    """Refuse a wrong extension before the work, not after."""
    if path:
        # matplotlib takes a second to import.
        from citesieve.reporting.style import plot_format

        plot_format(path)
    return path


plot_option = click.option(
    "--plot", type=FILE, callback=checked_plot, help="Save the plot as .png, .svg or .pdf."
)


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """On standard error, and only on a terminal."""
    with tqdm(file=sys.stderr, disable=None, leave=False) as bar:

        def show(step: str, done: int = 0, total: int = 0) -> None:
            bar.total = total or None
            bar.set_description_str(step, refresh=False)
            bar.update(done - bar.n)

        yield show


def show_result(result: Mapping[str, object], as_json: bool, text: str = "") -> None:
    """`text` is for people; without it they get the keys and values."""
    if as_json:
        click.echo(json.dumps(result, allow_nan=False))
    else:
        click.echo(text or "\n".join(f"{key}: {value}" for key, value in result.items()))


def warn(message: str) -> None:
    click.echo(f"Warning: {message}", err=True)
