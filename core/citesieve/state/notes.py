"""Reviewers' notes on an article."""

from citesieve.project.log import Kind
from citesieve.project.project import Project


def notes(project: Project, article: int) -> dict[str, str]:
    """Reviewer's uuid to their note; those on merged duplicates are joined."""
    texts: dict[str, dict[str, None]] = {}
    for subject in project.record_uuids(article):
        for event in project.log.standing(Kind.NOTE, subject, project.question):
            if event.data["text"]:
                texts.setdefault(event.reviewer, {})[event.data["text"]] = None
    return {reviewer: "\n".join(own) for reviewer, own in texts.items()}
