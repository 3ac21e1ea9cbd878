"""Labelling a project from a list of the articles known to be relevant."""

from dataclasses import dataclass, field
from pathlib import Path

from citesieve.article import Verdict
from citesieve.errors import CiteSieveError
from citesieve.formats.columns import ColumnChoice
from citesieve.formats.entries import Problem
from citesieve.formats.identifiers import read_lines
from citesieve.formats.reading import read_file
from citesieve.progress import Progress, silent
from citesieve.project.events import Origin
from citesieve.project.project import Project
from citesieve.review.screening.decisions import decide
from citesieve.review.sources.locating import Locator, describe
from citesieve.state.seat import outcomes
from citesieve.wording import counted

COMPLETENESS_WARNING = (
    "The list must be complete: a relevant article that it lacks becomes an exclude, which "
    "misleads every filter trained or tested on these labels."
)


@dataclass
class ListCheck:
    """Which listed articles the project has, and what labelling from the list would do."""

    found: list[int] = field(default_factory=list)
    missing: list[Problem] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    listed: int = 0
    overruled: int = 0
    """Listed articles that the reviewer at work had decided otherwise."""
    others: list[int] = field(default_factory=list)
    """Unlisted articles that nobody has decided, but for those a listed one might be."""
    others_kept: int = 0

    def __str__(self) -> str:
        caught = self.listed - len(self.missing)
        return (
            f"The project has {caught:,} of the {counted(self.listed, 'listed article')} "
            f"({caught / self.listed:.0%})."
        )


def check_list(
    project: Project,
    listing: Path | str,
    columns: ColumnChoice | None = None,
    progress: Progress = silent,
    encoding: str = "",
) -> ListCheck:
    """`listing` is any importable file, or pasted PMIDs and DOIs. Changes nothing."""
    if isinstance(listing, Path):
        items = read_file(listing, columns, progress, encoding=encoding)
    else:
        items = read_lines(listing.splitlines())
    locator, check = Locator(project, progress), ListCheck()
    found: set[int] = set()
    doubtful: set[int] = set()
    seen: set[object] = set()
    for item in items:
        if isinstance(item, Problem):
            check.problems.append(item)
            continue
        located = locator.locate(item.article)
        identity = located.articles or describe(item.article)
        if not located.articles and identity not in seen:
            check.missing.append(Problem(item.place, f"{identity} {located.why_not}"))
        seen.add(identity)
        found |= located.articles
        doubtful |= located.candidates
    if not seen:
        raise CiteSieveError("The list holds no PMID or DOI. Write one a line.")
    view = outcomes(project)
    check.listed, check.found = len(seen), sorted(found)
    own = (view[article].by(project.reviewer) for article in found)
    check.overruled = sum(
        bool(decision and decision.verdict != Verdict.INCLUDE) for decision in own
    )
    unlisted = [article for article in project.catalog.articles if article not in found]
    check.others = [a for a in unlisted if a not in doubtful and not view[a].decisions]
    check.others_kept = len(unlisted) - len(check.others)
    return check


def label_from_list(
    project: Project,
    listing: Path | str,
    exclude_others: bool = False,
    columns: ColumnChoice | None = None,
    progress: Progress = silent,
    encoding: str = "",
) -> ListCheck:
    """Include the listed articles, and optionally exclude the undecided rest. One undo step."""
    check = check_list(project, listing, columns, progress, encoding)
    if not check.found:
        raise CiteSieveError(
            f"None of the {check.listed:,} listed articles is in the project, so nothing was "
            "labelled. Check that the list and the articles use the same kind of identifier."
        )
    progress("Storing decisions")
    with project.action("label from a list"):
        decide(project, check.found, Verdict.INCLUDE, origin=Origin.IMPORTED)
        if exclude_others:
            decide(project, check.others, Verdict.EXCLUDE, origin=Origin.IMPORTED)
    return check
