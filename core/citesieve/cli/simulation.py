"""The `simulate` command."""

from pathlib import Path

import click

from citesieve.cli.common import (
    FILE,
    json_option,
    opened,
    plot_option,
    progress_bar,
    question_option,
    show_result,
    write_plot,
)
from citesieve.evaluation.stopping import DEFAULT_TARGET
from citesieve.reporting.simulation_text import simulation_rows
from citesieve.review.assessing.simulation import simulate_file, simulate_project


def _share(_context: click.Context, _option: click.Parameter, value: float) -> float:
    if not 0.5 <= value <= 1:
        raise click.BadParameter("give a share from 0.5 to 1, such as 0.95.")
    return value


@click.command()
@click.argument("path", metavar="FILE", type=FILE)
@click.option(
    "--prior",
    "priors",
    metavar="ROW",
    type=int,
    multiple=True,
    help="A row, counted from 1, known at the start. Default: a random include and exclude.",
)
@click.option("--seed", default=0, help="Draws the starting rows when none is given.")
@click.option(
    "--target", default=DEFAULT_TARGET, callback=_share, help="The recall target of both stops."
)
@plot_option
@question_option
@json_option
def simulate(
    path: Path,
    priors: tuple[int, ...],
    seed: int,
    target: float,
    plot: Path | None,
    question: str | None,
    as_json: bool,
) -> None:
    """Replay the screening of a fully decided file or project with the live ranker."""
    with progress_bar() as progress:
        if path.suffix.lower() == ".citesieve":
            with opened(path, question) as project:
                simulation = simulate_project(project, priors, seed, target, progress)
        else:
            simulation = simulate_file(path, priors, seed, target, progress)
    if plot:
        # matplotlib takes a second to import.
        from citesieve.reporting.screening_figures import simulation_plot

        write_plot(simulation_plot(simulation), plot)
    result = {
        "order": [row + 1 for row in simulation.order],
        "loss": simulation.loss,
        "wss95": simulation.wss95,
        "articles": simulation.total,
        "includes": simulation.includes,
        "stop": simulation.stop,
        "found_at_stop": simulation.found_at_stop,
        "work_saved": simulation.work_saved,
        "estimated_stop": simulation.estimated_stop,
        "found_at_estimated_stop": simulation.found_at_estimated_stop,
        "estimates": [
            {"read": read, "left": told and told.expected, "left_upper": told and told.upper}
            for read, told in simulation.estimates
        ],
    }
    lines = (f"{name}: {value}. {meaning}." for name, value, meaning in simulation_rows(simulation))
    show_result(result, as_json, "\n".join(lines))
