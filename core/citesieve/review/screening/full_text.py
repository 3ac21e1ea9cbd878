"""The full-text stage: getting each report, assessing it, and grouping reports into studies."""

from collections.abc import Sequence

from citesieve.article import Stage, Verdict
from citesieve.errors import CiteSieveError
from citesieve.project.events import Fetch, Grouping, Retrieval
from citesieve.project.log import new_uuid
from citesieve.project.project import Project
from citesieve.review.screening.decisions import check_full_text_verdict, decide
from citesieve.state.outcomes import Status
from citesieve.state.reports import reports
from citesieve.state.seat import outcomes


def record_on(
    project: Project, article: int, payload: Fetch | Grouping, question: str = ""
) -> None:
    subjects = project.record_uuids(article)
    project.append(*(project.log.replacement(payload, uuid, question) for uuid in subjects))


def set_retrieval(project: Project, articles: Sequence[int], state: Retrieval) -> None:
    view = outcomes(project, Stage.FULL_TEXT)
    if state != Retrieval.RETRIEVED and any(
        view[article].status != Status.UNSCREENED for article in articles
    ):
        raise CiteSieveError(
            "This report has been assessed, so it was retrieved. To mark it otherwise, clear the "
            "decisions on it first."
        )
    with project.action(f"mark as {state.replace('_', ' ')}"):
        for article in articles:
            record_on(project, article, Fetch(Retrieval(state)))


def assess(
    project: Project, articles: Sequence[int], verdict: Verdict | None, reason: str = ""
) -> None:
    check_full_text_verdict(verdict, reason)
    decide(project, articles, verdict, stage=Stage.FULL_TEXT, reason=reason)


def group_as_study(project: Project, articles: Sequence[int], name: str) -> None:
    """Reports already grouped with any of these come along."""
    known = reports(project)
    joined = {known[article].study for article in articles}
    members = [article for article, report in known.items() if report.study in joined]
    if len(members) < 2:
        raise CiteSieveError("Select two or more reports of the same study.")
    study = Grouping(new_uuid(), name.strip())
    with project.action("group reports as one study"):
        for article in members:
            record_on(project, article, study, project.question)


def ungroup(project: Project, articles: Sequence[int]) -> None:
    with project.action("separate reports from their study"):
        for article in articles:
            record_on(project, article, Grouping(), project.question)
