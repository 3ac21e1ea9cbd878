"""Articles that this copy had shown as finished until a colleague's work arrived."""

from typing import NamedTuple

from citesieve.article import Stage, Verdict
from citesieve.project.project import Project
from citesieve.state.outcomes import Status
from citesieve.state.seat import outcomes

REOPENED = "reopened"
UNSETTLED = (Status.CONFLICT, Status.UNFINISHED)


class Finished(NamedTuple):
    record: str
    question: str
    stage: Stage
    verdict: Verdict
    reason: str


def reopened(project: Project, question: str) -> list[Finished]:
    """Those that are still unsettled, as they last stood."""
    stored: list[Finished] = project.local(REOPENED, list[Finished]) or []
    latest = {
        (article, each.stage): each
        for each in stored
        if each.question == question
        and (article := project.article_at(each.record))
        and outcomes(project, each.stage, question)[article].status in UNSETTLED
    }
    return list(latest.values())
