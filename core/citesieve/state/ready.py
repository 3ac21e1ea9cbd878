"""The ready-made filters that a question has used."""

from dataclasses import dataclass

from citesieve.errors import CiteSieveError
from citesieve.learning.ready.designs import Design, design_named
from citesieve.project.artifacts import Artifact
from citesieve.project.project import Project
from citesieve.state.filters import FilterSummary, list_filters
from citesieve.state.scores import FILTER_KIND, READY_KIND, current_filter
from citesieve.state.seat import artifacts


@dataclass(frozen=True)
class ReadySummary:
    """`design` is as it was when it scored the articles, which a later release may outdate."""

    uuid: str
    design: Design
    is_current: bool

    @property
    def name(self) -> str:
        return self.design.name


def used_designs(project: Project) -> list[ReadySummary]:
    """Oldest first. A filter is here twice if two editions of it were used."""
    current = current_filter(project)
    return [
        ReadySummary(stored.uuid, stored.meta(Design), stored == current)
        for stored in project.artifacts.of_kind(READY_KIND, project.question)
    ]


def filters_by_name(project: Project) -> dict[str, FilterSummary | ReadySummary]:
    """The ready-made filters that were used, then the question's own."""
    used = sorted(used_designs(project), key=lambda each: each.is_current)
    return {each.name: each for each in used} | {each.name: each for each in list_filters(project)}


def design_for(project: Project, name: str) -> Design | None:
    """The shipped filter that a name stands for, unless one of the question's own has it."""
    own = (stored.name.casefold() for stored in artifacts(project, FILTER_KIND))
    return None if name.casefold() in own else design_named(name)


def shipped_edition(stored: Artifact) -> Design:
    design = design_named(stored.name)
    if design is None or design.edition != stored.meta(Design).edition:
        raise CiteSieveError(
            f"Another release of CiteSieve scored the articles with {stored.name}. "
            "Use that filter again first."
        )
    return design
