"""How well each pair of reviewers agreed, on their own decisions before any consensus."""

import math
from collections import defaultdict
from dataclasses import dataclass
from itertools import combinations

from citesieve.article import Stage, Verdict
from citesieve.evaluation.agreement import Kappa, cohen_kappa
from citesieve.project.project import Project
from citesieve.state.outcomes import outcomes
from citesieve.state.people import reviewers


@dataclass(frozen=True)
class Agreement:
    """Over the three verdicts. `both` is the number of articles that the two screened."""

    names: tuple[str, str]
    both: int
    agreed: int
    kappa: Kappa | None

    def statement(self) -> str:
        agreed = (
            f"{self.names[0]} and {self.names[1]} agreed on {self.agreed:,} of the {self.both:,} "
            f"articles that both screened ({self.agreed / self.both:.1%})"
        )
        if self.kappa is None:
            return f"{agreed}; kappa is undefined, as only one verdict was used."
        kappa = f"{agreed}; Cohen's kappa was {self.kappa.value:z.2f}"
        # With no disagreement, or one verdict from one reviewer, the formula's variance is 0.
        if math.isclose(self.kappa.low, self.kappa.high, abs_tol=1e-6):
            return f"{kappa} (too little variation for an interval)."
        return f"{kappa} (95% CI {self.kappa.low:z.2f} to {self.kappa.high:z.2f})."


def agreements(project: Project, stage: Stage = Stage.ABSTRACT) -> list[Agreement]:
    names = reviewers(project)
    pairs: dict[tuple[str, str], list[tuple[Verdict, Verdict]]] = defaultdict(list)
    for outcome in outcomes(project, stage).decided.values():
        screeners = sorted({d.event.reviewer for d in outcome.decisions}, key=names.__getitem__)
        for one, other in combinations(screeners, 2):
            first, second = outcome.by(one), outcome.by(other)
            if first and second:
                pairs[one, other].append((first.verdict, second.verdict))
    found = (
        Agreement(
            (names[one], names[other]),
            len(verdicts),
            sum(first == second for first, second in verdicts),
            cohen_kappa(verdicts),
        )
        for (one, other), verdicts in pairs.items()
    )
    return sorted(found, key=lambda agreement: agreement.names)
