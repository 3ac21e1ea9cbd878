"""The `handover` and `merge` commands."""

from dataclasses import asdict
from pathlib import Path

import click

from citesieve.article import Stage
from citesieve.cli.common import (
    FILE,
    json_option,
    opened,
    progress_bar,
    project_argument,
    question_option,
    show_result,
    warn,
)
from citesieve.project.events import Portion, ReviewerNamed
from citesieve.review.team.colleagues import Handover, finished, make_blind_copy
from citesieve.review.team.merging import merge_files
from citesieve.state.people import named
from citesieve.wording import counted


@click.command()
@project_argument
@click.argument("out", type=FILE)
@click.option("--to", "name", required=True, help="The colleague's name.")
@click.option("--pilot", type=click.IntRange(1), help="Only so many at random, for both to screen.")
@click.option("--share", type=click.IntRange(1), help="Only so many unread, to screen for you.")
@click.option("--full-text", is_flag=True, help="The full texts, and not the abstracts.")
@click.option("--keep-finished", is_flag=True, help="Leave out what is already decided.")
@question_option
@json_option
def handover(
    project_path: Path,
    out: Path,
    name: str,
    pilot: int | None,
    share: int | None,
    full_text: bool,
    keep_finished: bool,
    question: str | None,
    as_json: bool,
) -> None:
    """Save a blind copy for a colleague, by default of all that they have yet to screen."""
    if sum(map(bool, (pilot, share, full_text))) > 1:
        raise click.UsageError("Give at most one of --pilot, --share and --full-text.")
    portion = Portion.PILOT if pilot else Portion.SHARE if share else Portion.ALL
    stage = Stage.FULL_TEXT if full_text else Stage.ABSTRACT
    with opened(project_path, question, writing=True) as project, progress_bar() as progress:
        wanted = Handover(name, portion, pilot or share or 0, stage, not keep_finished)
        reopened = len(finished(project, stage, named(project, ReviewerNamed, name)))
        count = make_blind_copy(project, out, wanted, progress)
    if reopened and portion == Portion.ALL and not keep_finished:
        warn(
            f"That reopens {counted(reopened, 'decided article')} until {name}'s file is merged. "
            "--keep-finished leaves such articles out."
        )
    text = f"{out.name} holds {counted(count, 'article')} for {name}."
    show_result({"articles": count}, as_json, text)


@click.command()
@project_argument
@click.argument("paths", metavar="FILE...", nargs=-1, required=True, type=FILE)
@json_option
def merge(project_path: Path, paths: tuple[Path, ...], as_json: bool) -> None:
    """Take in colleagues' copies of the project, in any order and as often as you like."""
    with opened(project_path, writing=True) as project, progress_bar() as progress:
        merged = merge_files(project, paths, progress)
    show_result(asdict(merged), as_json, str(merged))
