"""How far a reviewer has come, whether it is safe to stop, and stopping."""

from citesieve.errors import CiteSieveError
from citesieve.project.events import Stop
from citesieve.project.log import Draft, new_uuid
from citesieve.project.project import Project
from citesieve.review.screening.decisions import exclude_by_automation
from citesieve.review.screening.undo import undo_batch
from citesieve.state.progress import screening_progress, stop_events
from citesieve.state.seat import outcomes
from citesieve.wording import counted


def left_to_automation(project: Project) -> list[int]:
    """What a stop would exclude. Those that a colleague kept come back to the reviewer after it."""
    view = outcomes(project)
    return [
        article
        for article in filter(view.waits, project.catalog.articles)
        if all(d.event.reviewer != project.reviewer for d in view[article].automation)
    ]


def stop_screening(project: Project) -> int:
    """Record the evidence as it stands, enough or not, and exclude the rest by automation."""
    rest = left_to_automation(project)
    if not rest:
        raise CiteSieveError("No unread articles are left to exclude.")
    stop = Stop(screening_progress(project).evidence, len(rest))
    with project.action(f"stop screening with {counted(len(rest), 'article')} unread"):
        exclude_by_automation(project, rest, "stop")
        project.append(Draft(stop, new_uuid(), project.question))
    return len(rest)


def resume_screening(project: Project) -> None:
    """Take back each of the reviewer's stops."""
    with project.action():
        for event in stop_events(project).get(project.reviewer, ()):
            undo_batch(project, event)
