"""Cohen's kappa between two screeners, and Krippendorff's alpha among more."""

import math
from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass

from citesieve.evaluation.rates import Z_95


@dataclass(frozen=True)
class Kappa:
    """With the large-sample 95% interval of Fleiss, Cohen and Everitt (1969)."""

    value: float
    low: float
    high: float

    @property
    def has_interval(self) -> bool:
        """With no disagreement, or one verdict from one reviewer, the formula's variance is 0."""
        return self.high - self.low > 1e-6


def cohen_kappa(pairs: Sequence[tuple[Hashable, Hashable]]) -> Kappa | None:
    """None where it is undefined: no pairs, or both gave one and the same verdict throughout."""
    total = len(pairs)
    cells = {cell: count / total for cell, count in Counter(pairs).items()}
    if len({verdict for cell in cells for verdict in cell}) < 2:
        return None
    first, second = (Counter(pair[side] for pair in pairs) for side in (0, 1))
    observed = sum(share for (one, other), share in cells.items() if one == other)
    chance = sum(first[verdict] * second[verdict] for verdict in first) / total**2
    kappa = (observed - chance) / (1 - chance)
    spread = sum(
        share * ((one == other) - (second[one] + first[other]) / total * (1 - kappa)) ** 2
        for (one, other), share in cells.items()
    )
    variance = (spread - (kappa - chance * (1 - kappa)) ** 2) / (total * (1 - chance) ** 2)
    margin = Z_95 * math.sqrt(max(variance, 0))
    return Kappa(kappa, max(kappa - margin, -1), min(kappa + margin, 1))


def krippendorff_alpha(articles: Sequence[Sequence[Hashable]]) -> float | None:
    """For each article, two or more verdicts by any screeners. None if only one was ever given."""
    used = Counter(verdict for verdicts in articles for verdict in verdicts)
    if len(used) < 2:
        return None

    def differing_pairs(counts: Counter[Hashable]) -> int:
        return counts.total() ** 2 - sum(count**2 for count in counts.values())

    observed = sum(differing_pairs(Counter(given)) / (len(given) - 1) for given in articles)
    return 1 - observed * (used.total() - 1) / differing_pairs(used)
