"""Where each article stands, derived from the decisions in the log."""

from collections import Counter
from collections.abc import Mapping
from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple

from citesieve.article import Stage, Verdict
from citesieve.project.log import Event, Kind, parsed
from citesieve.project.project import Project
from citesieve.state.protocol import protocol


class Origin(StrEnum):
    """How an article came up for its decision."""

    RANKED = "ranked"
    RANDOM = "random"
    FILTER_ORDER = "filter_order"
    IMPORT_ORDER = "import_order"
    SUBSET = "subset"
    SAMPLE = "sample"
    PICKED = "picked"
    IMPORTED = "imported"
    AUTOMATION = "automation"


class Status(StrEnum):
    UNSCREENED = "unscreened"
    INCLUDED = "included"
    MAYBE = "maybe"
    EXCLUDED = "excluded"
    AUTOMATED = "automated"
    """Excluded by a filter or a stop; nobody read it."""
    UNFINISHED = "unfinished"
    """Screened once where two screeners are needed."""
    CONFLICT = "conflict"


STATUS_OF = {
    Verdict.INCLUDE: Status.INCLUDED,
    Verdict.MAYBE: Status.MAYBE,
    Verdict.EXCLUDE: Status.EXCLUDED,
}


class Decision(NamedTuple):
    """`detail` names the automation: "filter" or "stop"."""

    verdict: Verdict
    reason: str
    origin: Origin
    detail: str
    event: Event


class Outcome(NamedTuple):
    """`verdict` is what people finally decided; it is None for every other status."""

    status: Status = Status.UNSCREENED
    verdict: Verdict | None = None
    reason: str = ""
    decisions: tuple[Decision, ...] = ()
    automation: tuple[Decision, ...] = ()
    consensus: Decision | None = None

    def by(self, reviewer: str) -> Decision | None:
        """This reviewer's decision; none where they decided merged duplicates differently."""
        own = [decision for decision in self.decisions if decision.event.reviewer == reviewer]
        return own[0] if own and all(other.verdict == own[0].verdict for other in own) else None


UNSCREENED = Outcome()


class Outcomes:
    """One question and stage. It catches up with the log article by article."""

    def __init__(self, project: Project, question: str, stage: Stage, screeners: int) -> None:
        self._log, self._records = project.log, project.records
        self._question, self._stage = question, stage
        self._screeners = screeners
        self._catalog = project.catalog
        self._seen = 0
        self.pilot = pilot_articles(project, question) if stage == Stage.ABSTRACT else set()
        self.decided: dict[int, Outcome] = {}
        """Every article that is not unscreened."""
        self._counts: Counter[Status] = Counter()

    def __getitem__(self, article: int) -> Outcome:
        return self.decided.get(article, UNSCREENED)

    def count(self, status: Status) -> int:
        """At the full-text stage, use `full_text.reports`, which knows what moved on."""
        if status == Status.UNSCREENED:
            return len(self._catalog.articles) - len(self.decided)
        return self._counts[status]

    def with_status(self, *statuses: Status) -> list[int]:
        """In import order."""
        if Status.UNSCREENED in statuses:
            others = {a for a, outcome in self.decided.items() if outcome.status not in statuses}
            return [article for article in self._catalog.articles if article not in others]
        return sorted(a for a, outcome in self.decided.items() if outcome.status in statuses)

    def catch_up(self) -> None:
        changes, id_of = self._log.changes, self._records.id_of
        article_of, question, stage = self._catalog.article_of, self._question, self._stage
        touched = {
            article_of.get(id_of.get(event.subject, 0))
            for event in changes[self._seen :]
            if event.kind in ("decision", "consensus")
            and event.question == question
            and parsed(event.encoded)["stage"] == stage
        }
        self._seen = len(changes)
        for article in self._catalog.article_set.intersection(touched):
            if (earlier := self.decided.pop(article, None)) is not None:
                self._counts[earlier.status] -= 1
            outcome = self._derive(article)
            if outcome is not UNSCREENED:
                self.decided[article] = outcome
                self._counts[outcome.status] += 1

    def _derive(self, article: int) -> Outcome:
        log, uuid_of = self._log, self._records.uuid_of
        human: list[Decision] = []
        automation: list[Decision] = []
        agreed: list[Decision] = []
        for record in self._catalog.members(article):
            for event in log.about(uuid_of[record]):
                if event.kind not in ("decision", "consensus") or event.question != self._question:
                    continue
                read = _read(event.encoded, self._stage)
                if read is None or not log.stands(event):
                    continue
                decision = Decision(*read, event)
                if event.kind == "consensus":
                    agreed.append(decision)
                else:
                    (automation if decision.origin == "automation" else human).append(decision)
        needed = 2 if article in self.pilot else self._screeners
        return _settle(tuple(human), tuple(automation), tuple(agreed), needed)


@lru_cache(maxsize=1024)
def _read(encoded: str, stage: Stage) -> tuple[Verdict, str, Origin, str] | None:
    data = parsed(encoded)
    if data["stage"] != stage or not data["verdict"]:
        return None
    return Verdict(data["verdict"]), data["reason"], Origin(data["origin"]), data["detail"]


def _settle(
    human: tuple[Decision, ...],
    automation: tuple[Decision, ...],
    agreed: tuple[Decision, ...],
    needed: int,
) -> Outcome:
    counting = agreed or human
    if not counting:
        return Outcome(Status.AUTOMATED, automation=automation) if automation else UNSCREENED
    first = counting[0]
    if len(counting) > 1:
        if any(decision.verdict != first.verdict for decision in counting):
            return Outcome(Status.CONFLICT, None, "", human, automation)
        # The same pick in every copy, whatever order the files were merged in.
        first = min(counting, key=lambda decision: (not decision.reason, decision.event.uuid))
    if not agreed and needed > 1:
        # A screener's stop stands in for them on what the other screener excluded.
        seats = human + automation if first.verdict == Verdict.EXCLUDE else human
        if len({decision.event.reviewer for decision in seats}) < needed:
            return Outcome(Status.UNFINISHED, None, "", human, automation)
    consensus = first if agreed else None
    return Outcome(
        STATUS_OF[first.verdict], first.verdict, first.reason, human, automation, consensus
    )


def pilot_articles(project: Project, question: str) -> set[int]:
    """The articles that two people screen even where one screener is enough."""
    handovers = project.log.standing(Kind.HANDOVER, question=question)
    found = (project.article_at(record) for event in handovers for record in event.data["pilot"])
    return {article for article in found if article is not None}


def outcomes(
    project: Project, stage: Stage = Stage.ABSTRACT, question: str | None = None
) -> Outcomes:
    """Cheap to call again: only what has changed is derived anew."""
    asked = question or project.question
    rules = protocol(project, asked)
    screeners = rules.screeners if stage == Stage.ABSTRACT else rules.full_text_screeners
    view = project.memo(
        ("outcomes", asked, stage),
        (project.catalog, screeners, project.log.revision(Kind.HANDOVER)),
        lambda: Outcomes(project, asked, stage, screeners),
    )
    view.catch_up()
    return view


def training_labels(
    project: Project, stage: Stage = Stage.ABSTRACT, question: str | None = None
) -> Mapping[int, bool]:
    """Article to "is an include", in import order.

    The consensus counts, else the verdict that all its screeners so far gave. Maybes, conflicts
    and automation stay out. At the full-text stage, what was excluded earlier is an exclude.
    """
    labels = _labels(outcomes(project, Stage.ABSTRACT, question))
    if stage == Stage.FULL_TEXT:
        earlier = {article: label for article, label in labels.items() if not label}
        labels = _labels(outcomes(project, stage, question)) | earlier
    return dict(sorted(labels.items()))


def _labels(view: Outcomes) -> dict[int, bool]:
    labels, unfinished = {}, Status.UNFINISHED
    label_of: dict[Verdict | None, bool] = {Verdict.INCLUDE: True, Verdict.EXCLUDE: False}
    for article, outcome in view.decided.items():
        verdict = outcome.decisions[0].verdict if outcome.status is unfinished else outcome.verdict
        if verdict in label_of:
            labels[article] = label_of[verdict]
    return labels
