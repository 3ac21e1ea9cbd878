"""The articles that moved on to full text."""

from dataclasses import dataclass
from enum import StrEnum

from citesieve.article import Stage
from citesieve.project.log import Event, Kind
from citesieve.project.project import Project
from citesieve.state.outcomes import Outcome, Status, outcomes

HANDED_OVER = "full text handed over"
"""The local list of what a blind copy is to assess, since it holds no earlier decisions."""


class Retrieval(StrEnum):
    SOUGHT = "sought"
    RETRIEVED = "retrieved"
    NOT_RETRIEVED = "not_retrieved"


@dataclass(frozen=True)
class Report:
    """An article that moved on. `study` is a uuid that the reports of one study share."""

    retrieval: Retrieval
    pdf: str
    outcome: Outcome
    study: str
    study_name: str


def reports(project: Project) -> dict[int, Report]:
    """The includes and maybes, in import order. One that was assessed counts as retrieved."""
    moved_on = set(outcomes(project).with_status(Status.INCLUDED, Status.MAYBE))
    handed_over = project.local(HANDED_OVER, {}).get(project.question, ())
    moved_on.update(filter(None, map(project.article_at, handed_over)))
    view = outcomes(project, Stage.FULL_TEXT)
    return {article: report_of(project, article, view[article]) for article in sorted(moved_on)}


def _current(project: Project, kind: Kind, article: int, question: str = "") -> Event | None:
    found = (project.log.current(kind, uuid, question) for uuid in project.record_uuids(article))
    return max(filter(None, found), key=lambda event: event.uuid, default=None)


def report_of(project: Project, article: int, outcome: Outcome) -> Report:
    fetched = _current(project, Kind.RETRIEVAL, article)
    grouped = _current(project, Kind.STUDY, article, project.question)
    retrieval = Retrieval(fetched.data["state"]) if fetched else Retrieval.SOUGHT
    return Report(
        retrieval if outcome.status == Status.UNSCREENED else Retrieval.RETRIEVED,
        fetched.data["pdf"] if fetched else "",
        outcome,
        (grouped and grouped.data["study"]) or project.records.uuid_of[article],
        grouped.data["name"] if grouped else "",
    )
