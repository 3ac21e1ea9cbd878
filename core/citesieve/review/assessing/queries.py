"""Searching the project in PubMed's syntax, saving queries and scoring them."""

from citesieve.errors import CiteSieveError
from citesieve.project.project import Project
from citesieve.query.evaluate import check
from citesieve.query.published import published_filters
from citesieve.review.questions import set_settings
from citesieve.state.queries import QUERY_SETTING, saved_queries

_MAX_NAME_CHARACTERS = 100


def save_query(project: Project, name: str, text: str, replacing: str = "") -> None:
    """Keep a query under a name. With `replacing`, that saved query is renamed."""
    name = " ".join(name.split())
    if not name or len(name) > _MAX_NAME_CHARACTERS:
        raise CiteSieveError(f"Give the query a name of up to {_MAX_NAME_CHARACTERS} characters.")
    if any(name in (known.name, known.title) for known in published_filters().values()):
        raise CiteSieveError(f"“{name}” is a published filter. Give your version another name.")
    if replacing not in ("", name) and name in saved_queries(project):
        raise CiteSieveError(f"There is already a query called “{name}”.")
    check(text)
    removed = {QUERY_SETTING + replacing: None} if replacing else {}
    with project.action("save a query"):
        set_settings(project, {**removed, QUERY_SETTING + name: text}, question="")


def delete_query(project: Project, name: str) -> None:
    with project.action("delete a query"):
        set_settings(project, {QUERY_SETTING + name: None}, question="")
