"""Whether a decision is made blind, and each reviewer's own vote before they saw the others'."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from citesieve.article import Stage, Verdict
from citesieve.project.events import Consensus, Origin, ReviewerNamed, Ruling, Setting, Vote
from citesieve.project.log import Event
from citesieve.project.project import Project
from citesieve.state.assignments import SCREENERS
from citesieve.state.ledger import Ledger
from citesieve.state.seat import outcomes

SEATED_SINCE = "seated since"
MERGES = "merges"


class OwnVote(NamedTuple):
    """`is_blind` is False where the project cannot tell, as for an imported decision."""

    verdict: Verdict
    is_blind: bool


def merges(project: Project) -> list[tuple[int, int]]:
    """The first and last event of each merge that may have brought an assignment."""
    return project.local(MERGES, list[tuple[int, int]]) or []


def unseen(project: Project, articles: Sequence[int], stage: Stage) -> set[int]:
    """Those on which the reviewer cannot have seen another's decision.

    Those that the action under way has itself brought in, from one file, were not in sight.
    """
    before = project.events_before_action
    if len(project.log.all(ReviewerNamed)) == 1:
        return set(articles)
    reviewer, view = project.reviewer, outcomes(project, stage)
    ledger, found = Ledger(project, project.question), set()
    spans = merges(project)
    seated = project.local(f"{SEATED_SINCE}:{reviewer}", int) or 0
    for article in set(articles) - view.assigned.seen:
        rulings = [e for e in ledger.events(Ruling, article) if e.payload.stage == stage]
        arrived = _first_of_others(rulings, reviewer)
        if arrived > before:
            found.add(article)
            continue
        # What came in one merge with its assignment was never in sight without it.
        arrived = _end_of_merge(spans, arrived)
        # Even a decision that was taken back since, or a stop, has lifted the blind for a while.
        own = (event for event in rulings if event.reviewer == reviewer)
        if view.withholds(article) and all(project.log.undone_at(event) < arrived for event in own):
            given = (view.assigned.mine.get(article), view.assigned.everything_since)
            was_hidden = max(arrived, seated) >= (
                _hidden_since(project, article, stage, *given) or 0
            )
            finished = _finished_by_others(project, rulings, reviewer, stage)
            named = min((event for event in given if event is not None), default=math.inf)
            if was_hidden and max(finished, seated) >= named:
                found.add(article)
    return found


def seen_here(project: Project, colleague: str, articles: Sequence[int], stage: Stage) -> list[int]:
    """Those on which a colleague who has sat at this copy may have seen another's decision."""
    seated = project.local(f"{SEATED_SINCE}:{colleague}", int)
    if seated is None:
        return []
    ledger, found = Ledger(project, project.question), []
    for article in articles:
        rulings = [e for e in ledger.events(Ruling, article) if e.payload.stage == stage]
        hidden_since = _hidden_since(project, article, stage) or math.inf
        was_finished = _finished_by_others(project, rulings, colleague, stage) < math.inf
        if was_finished or max(_first_of_others(rulings, colleague), seated) < hidden_since:
            found.append(article)
    return found


def _end_of_merge(spans: Iterable[tuple[int, int]], event: float) -> float:
    return next((last for first, last in spans if first <= event <= last), event)


def _finished_by_others(
    project: Project, rulings: Iterable[Event[Ruling]], reviewer: str, stage: Stage
) -> float:
    """When two or more others had screened it as often as was asked, which lifts the blind."""
    screeners: set[str] = set()
    for event in sorted(rulings, key=lambda event: event.id):
        if event.reviewer != reviewer and _is_a_verdict(event):
            screeners.add(event.reviewer)
            is_consensus = isinstance(event.payload, Consensus)
            if is_consensus or len(screeners) > 1:
                at = _end_of_merge(merges(project), event.id)
                settings = project.log.all(Setting, SCREENERS[stage])
                asked = [
                    e.payload.value
                    for e in settings
                    if e.id <= at and e.question == project.question
                ]
                if is_consensus or len(screeners) >= (asked or [1])[-1]:
                    return at
    return math.inf


def _first_of_others(rulings: Iterable[Event[Ruling]], reviewer: str) -> float:
    others = (event.id for event in rulings if event.reviewer != reviewer and _is_a_verdict(event))
    return min(others, default=math.inf)


def _is_a_verdict(event: Event[Ruling]) -> bool:
    return bool(event.payload.given) and event.payload.origin != Origin.AUTOMATION


def _hidden_since(project: Project, article: int, stage: Stage, *given: int | None) -> int | None:
    """The id of the first event that asked for a second decision; `given` are assignments."""
    assigned = outcomes(project, stage).assigned
    causes = [*given, assigned.doubled.get(article)]
    if assigned.screeners > 1:
        settings = project.log.all(Setting, SCREENERS[stage])
        own = [event for event in settings if event.question == project.question]
        lowered = max((event.id for event in own if event.payload.value == 1), default=0)
        causes.append(min((event.id for event in own if event.id > lowered), default=lowered))
    return min((cause for cause in causes if cause is not None), default=None)


def own_votes(project: Project, stage: Stage) -> dict[int, dict[str, OwnVote]]:
    """For each article in sight that several have screened: by reviewer, the last vote that was
    not made in sight of the others'. Format 1 did not record that, so there it is the first."""
    ledger, found = Ledger(project, project.question), {}
    for article, outcome in outcomes(project, stage).decided.items():
        if len(outcome.decisions) < 2:
            continue
        screeners = {decision.event.reviewer for decision in outcome.decisions}
        votes: dict[str, Event[Vote]] = {}
        # An undone vote counts if no live one was blind, or Undo would wipe out disagreements.
        undone: dict[str, Event[Vote]] = {}
        for event in sorted(ledger.events(Vote, article), key=_turn):
            vote = event.payload
            if event.reviewer not in screeners or vote.stage != stage or vote.blind is False:
                continue
            if not project.log.is_live(event):
                if vote.blind and _is_a_verdict(event):
                    undone[event.reviewer] = event
            elif _is_a_verdict(event) and (event.number or event.reviewer not in votes):
                votes[event.reviewer] = event
        found[article] = {
            reviewer: OwnVote(Verdict(event.payload.given), bool(event.payload.blind))
            for reviewer, event in (undone | votes).items()
        }
    return found


def _turn(event: Event[Vote]) -> tuple[int, int, str]:
    return event.number, len(event.supersedes), event.uuid
