"""Putting tags on articles, and taking them off."""

from collections.abc import Sequence

from citesieve.errors import CiteSieveError
from citesieve.project.events import Tag
from citesieve.project.log import Draft
from citesieve.project.project import Project
from citesieve.state.seat import may_see
from citesieve.state.tags import tagged
from citesieve.wording import counted

LONGEST_TAG = 60


def set_tag(project: Project, articles: Sequence[int], name: str, is_set: bool = True) -> None:
    """Taking one off leaves a colleague's that is still hidden."""
    name = " ".join(name.split())
    if not name or ";" in name or len(name) > LONGEST_TAG:
        raise CiteSieveError(f"A tag is 1 to {LONGEST_TAG} characters, without a semicolon.")
    has_it, tag, drafts = tagged(project, name), Tag(name, is_set), []
    changing = [article for article in articles if (article in has_it) != is_set]
    for article in changing:
        subjects = project.record_uuids(article)
        for subject in subjects[:1] if is_set else subjects:
            earlier = [
                event
                for event in project.log.all(Tag, subject)
                if event.question == project.question
                and event.payload.name.casefold() == name.casefold()
                and may_see(project, event)
            ]
            if is_set or earlier:
                drafts.append(Draft(tag, subject, project.question, earlier))
    with project.action(f"{'tag' if is_set else 'untag'} {counted(len(changing), 'article')}"):
        project.append(*drafts)
