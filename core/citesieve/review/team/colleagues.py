"""Handing a colleague a blind copy, and merging their file back."""

import random
from collections.abc import Collection
from dataclasses import dataclass, fields, replace
from enum import StrEnum
from itertools import groupby
from pathlib import Path

from citesieve.article import Stage
from citesieve.errors import CiteSieveError
from citesieve.files import replacing
from citesieve.progress import Progress, silent, tracked
from citesieve.project.log import Draft, Event, Kind, new_uuid
from citesieve.project.project import Project
from citesieve.review.questions import change_protocol
from citesieve.review.sources.duplicates import merge_certain, part_disputed
from citesieve.review.team.people import reviewer_named
from citesieve.state.outcomes import Status, outcomes
from citesieve.state.protocol import Protocol, questions
from citesieve.state.queue import shared_out
from citesieve.state.reports import HANDED_OVER, reports


class Portion(StrEnum):
    ALL = "all"
    """Everything is screened by two people."""
    SHARE = "share"
    """A random share of the unscreened articles, which the colleague screens in your place."""
    PILOT = "pilot"
    """A random sample that both screen."""


@dataclass(frozen=True)
class Handover:
    colleague: str
    portion: Portion = Portion.ALL
    size: int = 0
    stage: Stage = Stage.ABSTRACT


@dataclass(frozen=True)
class Merged:
    decisions: int
    records: int
    events: int
    conflicts: int


def make_blind_copy(
    project: Project, target: Path, handover: Handover, progress: Progress = silent
) -> int:
    """Built fresh, so no trace of a decision, note or filter is in it. Gives its article count."""
    if target.exists():
        raise CiteSieveError(f"{target.name} already exists and may hold decisions. Rename it.")
    articles = _portion(project, handover)
    subjects = [project.records.uuid_of[article] for article in articles]
    with replacing(target) as draft, project.action():
        colleague = reviewer_named(project, handover.colleague)
        if colleague == project.reviewer:
            raise CiteSieveError("That is your own name. Give your colleague's.")
        _record(project, handover, colleague, subjects)
        draft.unlink()
        with Project.create(draft, blank=True) as copy, copy.action():
            records = sorted(r for article in articles for r in project.catalog.members(article))
            _copy_records(project, copy, records, progress, blind=True)
            copy.add_events(_neutral_events(project, copy.records.id_of))
            seat = {"uuid": project.uuid, "reviewer": colleague, "question": project.question}
            for key, value in seat.items():
                copy.set_local(key, value)
            if handover.stage == Stage.FULL_TEXT:
                copy.set_local(HANDED_OVER, {project.question: subjects})
    return len(articles)


def _portion(project: Project, handover: Handover) -> list[int]:
    if handover.stage == Stage.FULL_TEXT:
        articles = list(reports(project))
    elif handover.portion == Portion.SHARE:
        taken = shared_out(project)
        articles = [a for a in outcomes(project).with_status(Status.UNSCREENED) if a not in taken]
    else:
        articles = project.catalog.articles
    if handover.stage == Stage.ABSTRACT and handover.portion != Portion.ALL:
        articles = sorted(random.sample(articles, min(handover.size, len(articles))))
    if not articles:
        raise CiteSieveError("There are no such articles to hand over.")
    return articles


def _record(project: Project, handover: Handover, colleague: str, subjects: list[str]) -> None:
    portion = Portion.ALL if handover.stage == Stage.FULL_TEXT else handover.portion
    data = {
        "colleague": colleague,
        "stage": handover.stage,
        "portion": portion,
        "articles": len(subjects),
        "pilot": subjects if portion == Portion.PILOT else [],
        "share": subjects if portion == Portion.SHARE else [],
    }
    project.append(Draft(Kind.HANDOVER, new_uuid(), data, project.question))
    if handover.stage == Stage.FULL_TEXT:
        change_protocol(project, full_text_screeners=2)
    elif portion == Portion.ALL:
        change_protocol(project, screeners=2)


def take_back_shares(project: Project) -> None:
    """Whatever colleagues have not returned waits for the reviewer again."""
    with project.action("take back the shared articles"):
        for event in project.log.standing(Kind.HANDOVER, question=project.question):
            if event.data["share"] and event.data["colleague"] != project.reviewer:
                data = {**event.data, "share": []}
                project.append(
                    project.log.replacement(Kind.HANDOVER, event.subject, data, event.question)
                )


def _neutral_events(project: Project, records: Collection[str]) -> list[Event]:
    """What a screener needs to know, and nothing that tells of a decision."""
    rules = {field.name for field in fields(Protocol)}

    def is_neutral(event: Event) -> bool:
        if event.kind in (Kind.LINK, Kind.UNLINK, Kind.DISTINCT):
            return event.subject in records
        if event.kind == Kind.SETTING:
            return event.subject in rules
        return event.kind in (Kind.REVIEWER, Kind.QUESTION, Kind.SEARCH)

    neutral = list(filter(is_neutral, project.log.events))
    batches = {event.batch for event in neutral}
    steps = [*project.log.all(Kind.UNDO), *project.log.all(Kind.REDO)]
    return sorted(neutral + [step for step in steps if step.subject in batches])


def _copy_records(
    source: Project, target: Project, records: list[int], progress: Progress, *, blind: bool
) -> None:
    known = {search.uuid: search.id for search in target.catalog.searches.values()}
    for search in source.catalog.searches.values():
        if search.uuid not in known:
            known[search.uuid] = target.add_search(search.details, search.uuid)
    first = len(target.records)
    for search, run in groupby(records, source.catalog.search_of):
        ids, done = list(run), len(target.records) - first
        read = tracked(source.read_records(ids), progress, "Copying records", len(records), done)
        # Other tools keep their decisions in a record's notes.
        texts = (replace(record, source_notes=()) for record in read) if blind else read
        target.add_records(known[search.uuid], texts, map(source.records.uuid_of.__getitem__, ids))


def merge_colleague(project: Project, path: Path, progress: Progress = silent) -> Merged:
    """The union of both files' searches, records and events. Their file is left as it is."""
    if path.resolve() == project.path:
        raise CiteSieveError("That is the open project itself. Choose your colleague's file.")
    with Project(path, lock=False) as theirs, project.action():
        if theirs.uuid != project.uuid:
            raise CiteSieveError(
                f"{path.name} is a different project, not a copy of this one. To use its "
                "decisions, export them there and use Review > Take over decisions here."
            )
        try:
            return _merge(project, theirs, progress)
        except (ValueError, LookupError, TypeError) as error:
            raise CiteSieveError(f"{path.name} is damaged, so nothing was merged.") from error


def _merge(project: Project, theirs: Project, progress: Progress) -> Merged:
    first = len(project.records) + 1
    records = [r for r, uuid in theirs.records.uuid_of.items() if uuid not in project.records.id_of]
    _copy_records(theirs, project, records, progress, blind=False)
    known = {event.uuid for event in project.log.events}
    events = [event for event in theirs.log.events if event.uuid not in known]
    progress("Merging decisions")
    project.add_events(events)
    part_disputed(project)
    if records:
        merge_certain(project, range(first, first + len(records)), progress)
    # Deriving every view before the commit also proves that the new events can be read.
    conflicts = sum(
        outcomes(project, stage, question).count(Status.CONFLICT)
        for question in questions(project)
        for stage in Stage
    )
    decisions = sum(e.kind == Kind.DECISION and project.log.stands(e) for e in events)
    return Merged(decisions, len(records), len(events), conflicts)
