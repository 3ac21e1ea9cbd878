"""Correcting what is known about a search, and withdrawing it."""

from dataclasses import replace

from citesieve.project.events import SearchEdit
from citesieve.project.log import Draft
from citesieve.project.project import Project
from citesieve.project.searches import Search, SearchDetails


def edit_search(project: Project, search: Search, details: SearchDetails) -> None:
    with project.action("edit a search"):
        project.append(Draft(SearchEdit.between(search.details, details), search.uuid))


def withdraw_search(project: Project, search: Search, withdrawn: bool = True) -> None:
    """Its records stop counting, or count again. Decisions on them are kept."""
    with project.action(f"{'withdraw' if withdrawn else 'restore'} a search"):
        edit_search(project, search, replace(search.details, withdrawn=withdrawn))
