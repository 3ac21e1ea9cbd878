"""All that is known of one reviewer's unread articles, and which rule for stopping it meets."""

from dataclasses import dataclass
from enum import StrEnum

from citesieve.evaluation.claims import SIGNIFICANCE, Basis, Claim

_NOTHING = Claim(0)


class Rule(StrEnum):
    """The strongest support for a stop comes first."""

    TEST = "test"
    SAMPLE = "sample"
    ESTIMATE = "estimate"
    NONE = "none"


@dataclass(frozen=True)
class Stretch:
    """The next `articles` in ranked order, and the includes expected among them."""

    articles: int
    includes: float

    def pays(self, utility: float) -> bool:
        return utility * self.includes > self.articles - self.includes


@dataclass(frozen=True)
class Evidence:
    """Of `total` articles, `screened` were read and `included` kept, maybes too.

    `p` is the stopping test's, or None where the order supports no claim.
    """

    total: int
    screened: int
    included: int
    target: float
    order: str = ""
    p: float | None = None
    more_excludes: int = 0
    set_aside: int = 0
    """The unread ones that a stop or a filter excluded."""
    elsewhere: int = 0
    """The project's other articles, which colleagues screen in the reviewer's place."""
    estimate: Claim = _NOTHING
    estimate_supports: bool = False
    stretch: Stretch | None = None
    sample: Claim = _NOTHING

    @property
    def unread(self) -> int:
        return self.total - self.screened

    @property
    def waiting(self) -> int:
        return self.unread - self.set_aside

    @property
    def passed(self) -> bool:
        return self.p is not None and self.p < SIGNIFICANCE

    @property
    def left(self) -> Claim:
        """The claim to show. A sample's takes the place of an estimate that it contradicts."""
        estimate, sample = self.estimate, self.sample
        if sample.basis != Basis.UNKNOWN and (estimate.upper is None or self.is_contradicted):
            return sample
        return estimate

    @property
    def is_contradicted(self) -> bool:
        return (self.sample.expected or 0) > (self.estimate.upper or 0)

    def meets(self, rule: Rule) -> bool:
        return {
            Rule.TEST: self.passed,
            Rule.SAMPLE: self.sample.supports(self.included, self.target),
            Rule.ESTIMATE: self.estimate_supports and not self.is_contradicted,
            Rule.NONE: True,
        }[rule]

    @property
    def rule(self) -> Rule:
        return next(filter(self.meets, Rule))


@dataclass(frozen=True)
class Stopped:
    """A reviewer's `stops`, each with the number it left unread and its evidence at the time.

    `now` is the evidence as it stands, for the latest stop's target; the protocol's is `target`.
    """

    stops: tuple[tuple[int, Evidence], ...]
    now: Evidence
    target: float
    first_target: float | None = None
    """The one in force when they began to screen."""

    @property
    def then(self) -> Evidence:
        return self.stops[-1][1]

    @property
    def holds(self) -> bool:
        return self.then.rule != Rule.NONE and self.now.meets(self.then.rule)
