"""How far a reviewer has come, whether it is safe to stop, and stopping."""

from dataclasses import asdict

from citesieve.article import Verdict
from citesieve.errors import CiteSieveError
from citesieve.project.log import Draft, Kind, new_uuid
from citesieve.project.project import Project
from citesieve.review.screening.decisions import exclude_by_automation
from citesieve.review.screening.undo import undo_batch
from citesieve.state.outcomes import outcomes
from citesieve.state.progress import screening_progress, stop_events
from citesieve.state.queue import waiting_test
from citesieve.wording import counted


def left_to_automation(project: Project) -> list[int]:
    """What a stop would exclude: the reviewer's unread rest, but nothing that anyone kept."""
    view = outcomes(project)
    return [
        article
        for article in filter(waiting_test(project), project.catalog.articles)
        if all(decision.verdict == Verdict.EXCLUDE for decision in view[article].decisions)
    ]


def stop_screening(project: Project) -> int:
    """Record the evidence as it stands, enough or not, and exclude the rest by automation."""
    rest = left_to_automation(project)
    if not rest:
        raise CiteSieveError("No unread articles are left to exclude.")
    data = {"evidence": asdict(screening_progress(project).evidence), "excluded": len(rest)}
    with project.action(f"stop screening with {counted(len(rest), 'article')} unread"):
        exclude_by_automation(project, rest, "stop")
        project.append(Draft(Kind.STOP, new_uuid(), data, project.question))
    return len(rest)


def resume_screening(project: Project) -> None:
    """Take back each of the reviewer's stops."""
    with project.action():
        for event in stop_events(project).get(project.reviewer, ()):
            undo_batch(project, event)
