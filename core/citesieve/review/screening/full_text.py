"""The full-text stage: getting each report, assessing it, and grouping reports into studies."""

from collections.abc import Sequence
from pathlib import Path

from citesieve.article import Stage, Verdict
from citesieve.errors import CiteSieveError
from citesieve.project.events import Fetch, Grouping, Retrieval
from citesieve.project.log import new_uuid
from citesieve.project.project import Project
from citesieve.review.screening.decisions import check_full_text_verdict, decide
from citesieve.state.outcomes import Status
from citesieve.state.reports import Report, reports
from citesieve.state.seat import outcomes


def _replace(project: Project, article: int, payload: Fetch | Grouping, question: str = "") -> None:
    subjects = project.record_uuids(article)
    project.append(*(project.log.replacement(payload, uuid, question) for uuid in subjects))


def set_retrieval(project: Project, articles: Sequence[int], state: Retrieval) -> None:
    view = outcomes(project, Stage.FULL_TEXT)
    if state != Retrieval.RETRIEVED and any(
        view[article].status != Status.UNSCREENED for article in articles
    ):
        raise CiteSieveError("A report that has been assessed was retrieved. Clear its decision.")
    with project.action(f"mark as {state.replace('_', ' ')}"):
        for article in articles:
            _replace(project, article, Fetch(Retrieval(state)))


def assess(
    project: Project, articles: Sequence[int], verdict: Verdict | None, reason: str = ""
) -> None:
    check_full_text_verdict(verdict, reason)
    decide(project, articles, verdict, stage=Stage.FULL_TEXT, reason=reason)


def link_pdf(project: Project, article: int, path: Path) -> None:
    """A file in the project's folder is linked relatively, so that the folder can move."""
    pdf, folder = _checked_pdf(path), project.path.parent
    stored = (pdf.relative_to(folder) if pdf.is_relative_to(folder) else pdf).as_posix()
    with project.action("link a PDF"):
        _replace(project, article, Fetch(Retrieval.RETRIEVED, stored))


def pdf_to_open(project: Project, report: Report) -> Path:
    """The stored path may come from someone else, so only a true PDF reaches the system."""
    path = project.path.parent / report.pdf
    # Merely looking at a network path makes Windows contact that server.
    if path.drive.startswith(("\\", "/")) and path.drive != project.path.drive:
        raise CiteSieveError("That PDF is on a network share. Copy it here and link it again.")
    return _checked_pdf(path)


def _checked_pdf(path: Path) -> Path:
    try:
        real = path.resolve(strict=True)
        if real.suffix.lower() == ".pdf" and real.is_file():
            with real.open("rb") as file:
                if file.read(1024).lstrip().startswith(b"%PDF-"):
                    return real
    except (OSError, ValueError, RuntimeError) as error:
        raise CiteSieveError(f"{path} cannot be found or read. Link the PDF again.") from error
    raise CiteSieveError(f"{path.name} is not a PDF, so CiteSieve will not open it.")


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
            _replace(project, article, study, project.question)


def ungroup(project: Project, articles: Sequence[int]) -> None:
    with project.action("separate reports from their study"):
        for article in articles:
            _replace(project, article, Grouping(), project.question)
