"""Handing a colleague a blind copy."""

import random
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace

from citesieve.article import Stage
from citesieve.errors import CiteSieveError
from citesieve.files import together
from citesieve.progress import Progress, silent
from citesieve.project.copying import copy_records
from citesieve.project.events import (
    Assignment,
    Fetch,
    Grouping,
    Pairing,
    Portion,
    Step,
    Unlink,
)
from citesieve.project.log import Draft, Event, new_uuid
from citesieve.project.payload import Payload
from citesieve.project.project import Project
from citesieve.review.questions import change_protocol
from citesieve.review.team.people import reviewer_named
from citesieve.state.assignments import SCREENERS
from citesieve.state.independence import seen_here
from citesieve.state.outcomes import STATUS_OF, Status
from citesieve.state.reports import reports
from citesieve.state.seat import outcomes
from citesieve.state.workload import decided_by


@dataclass(frozen=True)
class Handover:
    """Of `Portion.ALL`, finished articles are left out unless it `reopens` them."""

    colleague: str
    portion: Portion = Portion.ALL
    size: int = 0
    stage: Stage = Stage.ABSTRACT
    reopens: bool = True


def make_blind_copy(
    project: Project, target: Path, handover: Handover, progress: Progress = silent
) -> int:
    """Built fresh, so no trace of a decision, note or filter is in it. Gives its article count."""
    if target.exists():
        raise CiteSieveError(f"{target.name} already exists and may hold decisions. Rename it.")
    # The copy is whole before the assignment is committed, and goes again if that fails.
    with together(), project.action():
        colleague = reviewer_named(project, handover.colleague)
        if colleague == project.reviewer:
            raise CiteSieveError("That is your own name. Give your colleague's.")
        articles = _portion(project, handover, colleague)
        assignment = _assign(project, handover, colleague, articles)
        with Project.drafted(target) as copy, copy.action():
            records = sorted(r for article in articles for r in project.catalog.members(article))
            copy_records(project, copy, records, progress, blind=True)
            copy.add_events(_passed_on(project, copy.records.id_of, assignment, handover.stage))
            seat = {"uuid": project.uuid, "reviewer": colleague, "question": project.question}
            for key, value in seat.items():
                copy.set_local(key, value)
    return len(articles)


def finished(project: Project, stage: Stage, colleague: str | None) -> set[int]:
    """What is settled without this colleague, and would be open again if they were handed it."""
    settled = outcomes(project, stage).with_status(*STATUS_OF.values(), Status.AUTOMATED)
    return set(settled) - decided_by(project, colleague or "", stage)


def _portion(project: Project, handover: Handover, colleague: str) -> list[int]:
    view = outcomes(project, handover.stage)
    if handover.stage == Stage.FULL_TEXT:
        articles = list(reports(project))
    elif handover.portion == Portion.SHARE:
        taken = view.assigned.given_away
        articles = [a for a in view.with_status(Status.UNSCREENED) if a not in taken]
    else:
        articles = project.catalog.articles
    done = decided_by(project, colleague, handover.stage)
    if handover.portion == Portion.ALL and not handover.reopens:
        done |= finished(project, handover.stage, colleague)
    articles = [article for article in articles if article not in done]
    if handover.portion == Portion.PILOT and (piloted := view.assigned.pilot.keys() - done):
        # The whole team calibrates on one sample. Another is drawn for whoever has finished it.
        return sorted(piloted)
    if handover.stage == Stage.ABSTRACT and handover.portion != Portion.ALL:
        articles = sorted(random.sample(articles, min(handover.size, len(articles))))
    if not articles:
        raise CiteSieveError("There are no such articles to hand over.")
    return articles


def _assign(project: Project, handover: Handover, colleague: str, articles: Sequence[int]) -> str:
    # Every record, so that it stays theirs if a merged article is split.
    subjects = tuple(uuid for article in articles for uuid in project.record_uuids(article))
    stage, subject = handover.stage, new_uuid()
    portion = Portion.ALL if stage == Stage.FULL_TEXT else handover.portion
    is_everything = portion == Portion.ALL and (
        handover.reopens or not finished(project, stage, colleague)
    )
    assignment = Assignment(
        colleague,
        stage,
        portion,
        len(articles),
        pilot=subjects if portion == Portion.PILOT else (),
        share=subjects if portion == Portion.SHARE else (),
        full_texts=subjects if stage == Stage.FULL_TEXT else (),
        doubled=subjects if portion == Portion.ALL and not is_everything else (),
        seen=tuple(
            project.records.uuid_of[article]
            for article in seen_here(project, colleague, articles, stage)
        ),
    )
    project.append(Draft(assignment, subject, project.question))
    if is_everything:
        screeners = max(2, outcomes(project, stage).assigned.screeners)
        change_protocol(project, **{SCREENERS[stage]: screeners})
    return subject


def take_back_shares(project: Project) -> None:
    """Whatever colleagues have not returned waits for the reviewer again."""
    with project.action("take back the shared articles"):
        for event in project.log.standing(Assignment, question=project.question):
            if event.payload.share and event.payload.colleague != project.reviewer:
                emptied = replace(event.payload, share=())
                project.append(project.log.replacement(emptied, event.subject, event.question))


def _passed_on(
    project: Project, records: Collection[str], assignment: str, stage: Stage
) -> list[Event[Payload]]:
    """What a screener needs to know, and nothing that tells of a decision."""

    def is_wanted(event: Event[Payload]) -> bool:
        if isinstance(event.payload, Pairing | Unlink):
            return event.subject in records
        if isinstance(event.payload, Fetch | Grouping) and stage == Stage.FULL_TEXT:
            return event.subject in records and event.question in ("", project.question)
        is_step = isinstance(event.payload, Step)
        return event.subject == assignment or (bool(event.is_neutral) and not is_step)

    wanted = list(filter(is_wanted, project.log.events))
    batches = {event.batch for event in wanted}
    steps = [e for e in project.log.events if isinstance(e.payload, Step) and e.subject in batches]
    return sorted(wanted + steps, key=lambda event: event.id)
