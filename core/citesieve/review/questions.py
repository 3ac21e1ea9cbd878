"""A project's questions, and the settings that each one has."""

from collections.abc import Mapping

from citesieve.article import Stage
from citesieve.project.log import Kind, new_uuid
from citesieve.project.project import Project
from citesieve.review.team.people import give_name
from citesieve.state.corpus import STAGE_SETTING, training_stage
from citesieve.state.protocol import protocol
from citesieve.text.keywords import tidy


def add_question(project: Project, name: str) -> str:
    uuid = new_uuid()
    give_name(project, Kind.QUESTION, uuid, name)
    return uuid


def rename_question(project: Project, question: str, name: str) -> None:
    give_name(project, Kind.QUESTION, question, name)


def switch_question(project: Project, question: str) -> None:
    project.set_local("question", question)


def set_settings(
    project: Project, values: Mapping[str, object], question: str | None = None
) -> None:
    owner = project.question if question is None else question
    with project.action():
        project.append(
            *(
                project.log.replacement(Kind.SETTING, key, {"value": value}, owner)
                for key, value in values.items()
            )
        )


def change_protocol(project: Project, /, **changes: object) -> None:
    """Store those of the given `Protocol` fields that differ."""
    before = protocol(project)
    changed = {name: value for name, value in changes.items() if getattr(before, name) != value}
    if changed:
        set_settings(project, changed)


def set_training_stage(project: Project, stage: Stage) -> None:
    if stage != training_stage(project):
        set_settings(project, {STAGE_SETTING: stage})


def add_keyword(project: Project, keyword: str, *, for_including: bool) -> None:
    name = "include_keywords" if for_including else "exclude_keywords"
    change_protocol(project, **{name: tidy([*getattr(protocol(project), name), keyword])})
