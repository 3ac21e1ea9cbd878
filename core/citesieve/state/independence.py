"""Whether a decision is made blind, and each reviewer's own vote before they saw the others'."""

from collections.abc import Sequence
from typing import NamedTuple

from citesieve.article import Stage, Verdict
from citesieve.project.events import Origin, ReviewerNamed, Ruling, Setting, Vote
from citesieve.project.log import Event
from citesieve.project.project import Project
from citesieve.state.assignments import SCREENERS
from citesieve.state.ledger import Ledger
from citesieve.state.seat import outcomes

SEATED_SINCE = "seated since"


class OwnVote(NamedTuple):
    """`is_blind` is False where the project cannot tell, as for an imported decision."""

    verdict: Verdict
    is_blind: bool


def unseen(project: Project, articles: Sequence[int], stage: Stage) -> set[int]:
    """Those on which the reviewer cannot have seen another's decision.

    Those that the action under way has itself brought in, from one file, were not in sight.
    """
    before = project.events_before_action
    if len(project.log.all(ReviewerNamed)) == 1:
        return set(articles)
    reviewer, view = project.reviewer, outcomes(project, stage)
    ledger, found = Ledger(project, project.question), set()
    for article in articles:
        rulings = [e for e in ledger.events(Ruling, article) if e.payload.stage == stage]
        others = [
            event.id
            for event in rulings
            if event.reviewer != reviewer and event.id <= before and _is_a_verdict(event)
        ]
        # Even a decision that was taken back, or a stop, has lifted the blind for a while.
        is_first = all(event.reviewer != reviewer for event in rulings)
        if not others or (
            is_first and view.withholds(article) and not _was_open(project, article, stage, others)
        ):
            found.add(article)
    return found


def _is_a_verdict(event: Event[Ruling]) -> bool:
    return bool(event.payload.given) and event.payload.origin != Origin.AUTOMATION


def _was_open(project: Project, article: int, stage: Stage, others: Sequence[int]) -> bool:
    """Whether they sat before these decisions at a time when nothing asked for theirs."""
    assigned = outcomes(project, stage).assigned
    causes = [assigned.mine.get(article), assigned.pilot.get(article), assigned.everything_since]
    if assigned.screeners > 1:
        settings = project.log.all(Setting, SCREENERS[stage])
        own = [event for event in settings if event.question == project.question]
        lowered = max((event.id for event in own if event.payload.value == 1), default=0)
        causes.append(min((event.id for event in own if event.id > lowered), default=lowered))
    hidden_since = min((cause for cause in causes if cause is not None), default=0)
    seated = project.local(f"{SEATED_SINCE}:{project.reviewer}", int) or 0
    return max(min(others), seated) < hidden_since


def own_votes(project: Project, stage: Stage) -> dict[int, dict[str, OwnVote]]:
    """For each article in sight that several have screened: by reviewer, the last vote that was
    not made in sight of the others'. Format 1 did not record that, so there it is the first."""
    ledger, found = Ledger(project, project.question), {}
    for article, outcome in outcomes(project, stage).decided.items():
        if len(outcome.decisions) < 2:
            continue
        screeners = {decision.event.reviewer for decision in outcome.decisions}
        votes: dict[str, Event[Vote]] = {}
        for event in sorted(ledger.events(Vote, article), key=_turn):
            vote, is_live = event.payload, project.log.is_live(event)
            if event.reviewer not in screeners or vote.stage != stage or vote.blind is False:
                continue
            if is_live and _is_a_verdict(event) and (event.number or event.reviewer not in votes):
                votes[event.reviewer] = event
        found[article] = {
            reviewer: OwnVote(Verdict(event.payload.given), bool(event.payload.blind))
            for reviewer, event in votes.items()
        }
    return found


def _turn(event: Event[Vote]) -> tuple[int, int, str]:
    return event.number, len(event.supersedes), event.uuid
