"""Which of the colleagues' work is kept from the reviewer until they have had their own say."""

from citesieve.article import Stage
from citesieve.project.project import Project
from citesieve.state.notes import notes
from citesieve.state.outcomes import outcomes
from citesieve.state.queue import is_hidden


def hidden_articles(project: Project, *stages: Stage) -> set[int]:
    reviewer = project.reviewer
    return {
        article
        for stage in stages
        for article, outcome in outcomes(project, stage).decided.items()
        if is_hidden(outcome, reviewer)
    }


def visible_notes(project: Project, article: int) -> dict[str, str]:
    """A note often tells the decision, so it is hidden along with it."""
    written = notes(project, article)
    own = {who: text for who, text in written.items() if who == project.reviewer}
    if own != written and any(
        is_hidden(outcomes(project, stage)[article], project.reviewer) for stage in Stage
    ):
        return own
    return written
