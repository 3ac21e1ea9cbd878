"""Linking PDFs to reports, and finding them again. The files stay where they are."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from citesieve.errors import CiteSieveError
from citesieve.project.events import Fetch, Retrieval
from citesieve.project.project import Project
from citesieve.review.screening.full_text import record_on
from citesieve.state.reports import Report
from citesieve.state.team_folder import team_folder
from citesieve.wording import counted


def link_to(project: Project, pdf: Path) -> Fetch:
    """Also from the project's folder and the team's, so that the link outlives a move."""
    folder, team, near = project.path.parent, team_folder(project), ""
    # There is no way from one Windows drive to another.
    with suppress(ValueError):
        near = Path(os.path.relpath(pdf, folder)).as_posix()
    shared = team.resolve() if team else None
    in_team = pdf.relative_to(shared).as_posix() if shared and pdf.is_relative_to(shared) else ""
    if pdf.is_relative_to(folder):
        return Fetch(Retrieval.RETRIEVED, near, "", in_team)
    return Fetch(Retrieval.RETRIEVED, pdf.as_posix(), near, in_team)


def link_pdfs(project: Project, files: Mapping[int, Path]) -> None:
    links = {article: link_to(project, first_pdf([path])) for article, path in files.items()}
    with project.action(f"link {counted(len(links), 'PDF')}"):
        for article, link in links.items():
            record_on(project, article, link)


def places(project: Project, report: Report) -> list[Path]:
    """Where its PDF may be, the likeliest first. Nothing on disk is touched."""
    folder, team = project.path.parent, team_folder(project)

    def of(link: Fetch) -> Iterator[Path]:
        if team and link.in_team:
            yield team / link.in_team
        yield from (folder / stored for stored in (link.pdf, link.near) if stored)

    def is_safe(path: Path) -> bool:
        # Merely looking at a network path makes Windows contact that server.
        is_share = path.drive.startswith(("\\", "/"))
        return not is_share or path.drive in (folder.drive, team and team.drive)

    return [path for link in report.pdfs for path in of(link) if is_safe(path)]


def first_pdf(paths: Sequence[Path]) -> Path:
    """A stored path may come from someone else, so only a true PDF reaches the system."""
    if not paths:
        raise CiteSieveError("That PDF is on a network share. Copy it here and link it again.")
    for path in paths:
        with suppress(OSError, ValueError, RuntimeError):
            real = path.resolve(strict=True)
            if real.suffix.lower() == ".pdf" and real.is_file():
                with real.open("rb") as file:
                    if file.read(1024).lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"%PDF-"):
                        return real
            raise CiteSieveError(f"{path.name} is not a PDF, so CiteSieve will not open it.")
    raise CiteSieveError(
        f"{paths[0].name} cannot be found in {paths[0].parent}. That folder may be offline. If "
        "the PDF has moved, or is on a colleague's computer, add it again."
    )
