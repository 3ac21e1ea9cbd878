"""A simulation's figures in a reviewer's words."""

from citesieve.evaluation.simulation import Simulation

HEADER = ("Figure", "Value", "What it means")


def simulation_rows(simulation: Simulation) -> list[tuple[str, str, str]]:
    total, found, includes = simulation.total, simulation.found_at_stop, simulation.includes
    return [
        (
            "Last include found at",
            f"{len(simulation.order):,} of {total:,}",
            "Articles read by then, which only hindsight can know",
        ),
        (
            "Loss",
            f"{simulation.loss:.3f}",
            "Share of excludes read before an average include: 0 is perfect, 0.5 is chance",
        ),
        (
            "WSS@95",
            f"{simulation.wss95:.1%}",
            "Reading saved over random order once 95% of the includes are found",
        ),
        (
            "Stopping test passed at",
            f"{simulation.stop:,} of {total:,}",
            f"For a recall target of {100 * simulation.target:g}%; "
            f"{simulation.work_saved:.1%} of the articles stay unread",
        ),
        (
            "Includes found by then",
            f"{found:,} of {includes:,}",
            f"A recall of {found / includes:.1%}",
        ),
    ]
