"""How far a reviewer has come, whether it is safe to stop, and stopping."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from datetime import datetime
from itertools import pairwise
from statistics import median

from citesieve.article import Verdict
from citesieve.errors import CiteSieveError
from citesieve.evaluation.stopping import SIGNIFICANCE, stopping_test
from citesieve.project.log import Draft, Event, Kind, new_uuid
from citesieve.project.project import Project
from citesieve.review.decisions import exclude_by_automation
from citesieve.review.outcomes import Origin, outcomes
from citesieve.review.questions import protocol
from citesieve.review.screening import Step, history, waiting_count, waiting_test
from citesieve.review.undo import undo_batch
from citesieve.wording import counted

ASSUMPTIONS = (
    "The test (Callaghan and Müller-Hansen 2020) assumes that the ranking does no worse than "
    "chance and that your decisions are right. It counts a maybe as an include, and speaks only "
    "of title and abstract includes among the articles put before you in this project. Articles "
    "that you picked or imported count as read, but are no evidence about the rest. The evidence "
    "starts afresh when articles are added or the order is changed."
)
_OUTSIDE_WINDOWS = (Origin.PICKED, Origin.IMPORTED, Origin.SUBSET)
_PACE_DECISIONS = 50
_BREAK_SECONDS = 300


@dataclass(frozen=True)
class Evidence:
    """The stopping test as it stands. `p` is None where the order supports no claim."""

    total: int
    screened: int
    included: int
    target: float
    order: str = ""
    p: float | None = None
    more_excludes: int = 0

    @property
    def unread(self) -> int:
        return self.total - self.screened

    @property
    def passed(self) -> bool:
        return self.p is not None and self.p < SIGNIFICANCE

    @property
    def p_text(self) -> str:
        return "p < 0.001" if (self.p or 0) < 0.001 else f"p = {self.p:.3f}"

    def statement(self) -> str:
        """A sentence that the reviewer can quote."""
        read = (
            f"After {self.screened:,} of {self.total:,} articles had been screened, "
            f"with {self.included:,} included or marked maybe"
        )
        if self.p is None:
            return f"{read}, no stopping test applied, as they were not in ranked or random order."
        outcome = "was rejected" if self.passed else "could not be rejected"
        return (
            f"{read}, the hypothesis that recall was below {self.target * 100:g}% {outcome} "
            f"({self.p_text}; hypergeometric test for screening in {self.order} order, "
            "Callaghan and Müller-Hansen 2020)."
        )


@dataclass(frozen=True)
class Stop:
    evidence: Evidence
    excluded: int
    event: Event


@dataclass(frozen=True)
class ScreeningProgress:
    """`found` is True for each include or maybe, in the order read."""

    found: list[bool]
    evidence: Evidence
    seconds_each: float | None
    stop: Stop | None


def screening_progress(project: Project) -> ScreeningProgress:
    steps = history(project)
    found = [step.verdict != Verdict.EXCLUDE for step in steps]
    total = len(steps) + waiting_count(project)
    target = protocol(project).recall_target
    order, run = _latest_run(steps, project.catalog.pool)
    evidence = Evidence(total, len(steps), sum(found), target)
    if order in (Origin.RANKED, Origin.RANDOM):
        test = stopping_test(
            total, len(steps), sum(found), run, ranked=order == Origin.RANKED, target=target
        )
        evidence = Evidence(
            total, len(steps), sum(found), target, order, test.p, test.more_excludes
        )
    own = [stop for stop in stops(project) if stop.event.reviewer == project.reviewer]
    return ScreeningProgress(found, evidence, _pace(steps), own[-1] if own else None)


def _latest_run(steps: Sequence[Step], pool: Sequence[int]) -> tuple[str, list[bool]]:
    """The decisions since the order last changed or articles were last added."""
    order, run = "", []
    for step in reversed(steps):
        data = step.first.data
        if data["origin"] in _OUTSIDE_WINDOWS:
            continue
        order = order or data["origin"]
        grown = any(now > then for now, then in zip(pool, data["pool"], strict=True))
        if grown or data["origin"] != order:
            break
        pool = data["pool"]
        run.append(step.verdict != Verdict.EXCLUDE)
    return order, run[::-1]


def _pace(steps: Sequence[Step]) -> float | None:
    recent = [step.first for step in steps[-_PACE_DECISIONS:]]
    gaps = [
        (datetime.fromisoformat(later.at) - datetime.fromisoformat(earlier.at)).total_seconds()
        for earlier, later in pairwise(recent)
    ]
    reading = [gap for gap in gaps if 0 < gap < _BREAK_SECONDS]
    return median(reading) if len(reading) >= 3 else None


def left_to_automation(project: Project) -> list[int]:
    """What a stop would exclude: the reviewer's unread rest, but nothing that anyone kept."""
    view = outcomes(project)
    return [
        article
        for article in filter(waiting_test(project), project.catalog.articles)
        if all(decision.verdict == Verdict.EXCLUDE for decision in view[article].decisions)
    ]


def stop_screening(project: Project) -> int:
    """Record the test as it stands, passed or not, and exclude the rest by automation."""
    rest = left_to_automation(project)
    if not rest:
        raise CiteSieveError("No unread articles are left to exclude.")
    data = {"evidence": asdict(screening_progress(project).evidence), "excluded": len(rest)}
    with project.action(f"stop screening with {counted(len(rest), 'article')} unread"):
        exclude_by_automation(project, rest, "stop")
        project.append(Draft(Kind.STOP, new_uuid(), data, project.question))
    return len(rest)


def resume_screening(project: Project, stop: Stop) -> None:
    undo_batch(project, stop.event)


def stops(project: Project) -> list[Stop]:
    """Every reviewer's, oldest first."""
    return [
        Stop(Evidence(**event.data["evidence"]), event.data["excluded"], event)
        for event in project.log.standing(Kind.STOP, question=project.question)
    ]
