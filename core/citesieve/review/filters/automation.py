"""Letting the current filter exclude the unread articles below its threshold."""

from dataclasses import asdict, replace

from citesieve.errors import CiteSieveError
from citesieve.progress import Progress, silent
from citesieve.project.log import Draft, Kind, new_uuid
from citesieve.project.project import Project
from citesieve.review.screening.decisions import exclude_by_automation
from citesieve.state.exclusion import Exclusion
from citesieve.state.outcomes import Status, outcomes
from citesieve.state.samples import is_kept
from citesieve.state.scores import current_filter


def exclude_below_threshold(project: Project, plan: Exclusion, progress: Progress = silent) -> int:
    """One undoable step, which leaves alone whatever was decided after the plan was shown."""
    progress("Recording the exclusions")
    with project.action("exclude articles with a filter"):
        stored, view = current_filter(project), outcomes(project)
        if stored is None or stored.uuid != plan.filter_uuid:
            raise CiteSieveError("Another filter is in use now. Look at its count and loss first.")
        articles = [a for a in plan.articles if view[a].status == Status.UNSCREENED]
        if not articles:
            raise CiteSieveError("No unread article is left for this filter to exclude.")
        step = {
            "filter": plan.filter_uuid,
            "name": plan.filter_name,
            "threshold": plan.threshold,
            "articles": len(articles),
            "loss": asdict(replace(plan.loss, unread=len(articles))),
            "sampled": [project.records.uuid_of[article] for article in plan.sampled],
            "sample_kept": sum(is_kept(view[article]) for article in plan.sampled),
        }
        project.append(Draft(Kind.CUTOFF, new_uuid(), step, project.question))
        exclude_by_automation(project, articles, "filter")
    return len(articles)
