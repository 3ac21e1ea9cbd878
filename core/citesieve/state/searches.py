"""The searches that a reviewer ran."""

from citesieve.project.project import Project
from citesieve.project.searches import Search, SearchKind


def searches(project: Project) -> list[Search]:
    """Withdrawn ones too, but not the fetches that only completed known articles."""
    known = project.catalog.searches.values()
    return [search for search in known if search.details.kind != SearchKind.COMPLETION]


def reported_searches(project: Project) -> list[Search]:
    return [
        search
        for search in project.catalog.searches.values()
        if search.is_counted and search.details.kind != SearchKind.PREVIOUS_REVIEW
    ]
