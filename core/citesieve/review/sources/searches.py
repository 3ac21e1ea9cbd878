"""Correcting what is known about a search, and withdrawing it."""

from dataclasses import asdict, replace

from citesieve.project.catalog import Search, SearchDetails
from citesieve.project.log import Kind
from citesieve.project.project import Project


def edit_search(project: Project, search: Search, details: SearchDetails) -> None:
    with project.action("edit a search"):
        project.append(project.log.replacement(Kind.SEARCH, search.uuid, asdict(details)))


def withdraw_search(project: Project, search: Search, withdrawn: bool = True) -> None:
    """Its records stop counting, or count again. Decisions on them are kept."""
    with project.action(f"{'withdraw' if withdrawn else 'restore'} a search"):
        edit_search(project, search, replace(search.details, withdrawn=withdrawn))
