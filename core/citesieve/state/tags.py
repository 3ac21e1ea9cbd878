"""The team's own labels for articles, as far as the reviewer at work may see them."""

from citesieve.project.events import Tag
from citesieve.project.project import Project
from citesieve.state.seat import decisions_revision, may_see, outcomes


def tags(project: Project) -> dict[int, list[str]]:
    """For each tagged article, in alphabetical order. A tag keeps the spelling it first had."""

    def gather() -> dict[int, list[str]]:
        spelling: dict[str, str] = {}
        found: dict[int, set[str]] = {}
        for event in project.log.standing(Tag, question=project.question):
            name, article = event.payload.name, project.article_at(event.subject)
            if event.payload.is_set and article and may_see(project, event):
                found.setdefault(article, set()).add(spelling.setdefault(name.casefold(), name))
        return {article: sorted(names, key=str.casefold) for article, names in found.items()}

    # Only a colleague's tags come and go with the decisions.
    revision = project.log.revision(Tag)
    has_others = project.memo(
        "others' tags",
        (revision, project.reviewer),
        lambda: any(event.reviewer != project.reviewer for event in project.log.all(Tag)),
    )
    version = revision, outcomes(project), has_others and decisions_revision(project)
    return project.memo("tags", version, gather)


def tag_names(project: Project) -> list[str]:
    return sorted({name for names in tags(project).values() for name in names}, key=str.casefold)


def tagged(project: Project, name: str) -> set[int]:
    wanted = name.casefold()
    return {article for article, own in tags(project).items() if wanted in map(str.casefold, own)}
