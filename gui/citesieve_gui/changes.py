"""What an operation changed, found by comparing the project with how it was before."""

from enum import Flag, auto

from citesieve.project.log import Kind
from citesieve.project.project import Project
from citesieve.review.assessing.validation_store import KIND as VALIDATION_KIND
from citesieve.state.scores import FILTER_KIND, SCORES_KIND


class Change(Flag):
    """`NOTHING` is also what a reviewer's place, subset or saved ranking counts as."""

    NOTHING = 0
    ARTICLES = auto()
    DECISIONS = auto()
    NOTES = auto()
    PROTOCOL = auto()
    PEOPLE = auto()
    FILTERS = auto()
    OTHER = auto()
    """Any kind of event not named below, so that a new kind is never missed."""


Versions = dict[Change, object]

_KINDS = {
    Change.ARTICLES: {Kind.SEARCH, Kind.LINK, Kind.UNLINK, Kind.DISTINCT},
    Change.DECISIONS: {Kind.DECISION, Kind.CONSENSUS},
    Change.NOTES: {Kind.NOTE},
    Change.PROTOCOL: {Kind.SETTING, Kind.QUESTION},
    Change.PEOPLE: {Kind.REVIEWER, Kind.HANDOVER},
}
# An undo or redo counts as a change of whatever it takes back or restores.
_KINDS[Change.OTHER] = set(Kind).difference({Kind.UNDO, Kind.REDO}, *_KINDS.values())


def versions(project: Project) -> Versions:
    """For each subject, a value that is equal for as long as the subject is unchanged."""
    outside_log = {
        Change.ARTICLES: project.catalog,
        Change.PROTOCOL: project.question,
        Change.PEOPLE: project.reviewer,
        Change.FILTERS: [
            (stored.uuid, stored.name)
            for kind in (FILTER_KIND, SCORES_KIND, VALIDATION_KIND)
            for stored in project.artifacts.of_kind(kind, project.question)
        ],
    }
    return {
        subject: (project.log.revision(*_KINDS.get(subject, ())), outside_log.get(subject))
        for subject in Change
    }


def changes_between(before: Versions, after: Versions) -> Change:
    changes = Change.NOTHING
    for subject in Change:
        if before[subject] != after[subject]:
            changes |= subject
    return changes
