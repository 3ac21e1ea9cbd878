"""What waits for a reviewer, in which order, and where they left off."""

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from citesieve.article import Stage, Verdict
from citesieve.errors import CiteSieveError
from citesieve.project.log import Event, Kind
from citesieve.project.project import Project
from citesieve.state.outcomes import Origin, Outcome, Status, outcomes
from citesieve.state.samples import is_read, latest_sample
from citesieve.state.scores import Scores, current_scores


class Order(StrEnum):
    RANKED = "ranked"
    FILTER = "filter"
    RANDOM = "random"
    IMPORT = "import"
    SAMPLE = "sample"
    SUBSET = "subset"


ORIGIN_OF = {
    Order.RANKED: Origin.RANKED,
    Order.FILTER: Origin.FILTER_ORDER,
    Order.RANDOM: Origin.RANDOM,
    Order.IMPORT: Origin.IMPORT_ORDER,
    Order.SAMPLE: Origin.SAMPLE,
    Order.SUBSET: Origin.SUBSET,
}


@dataclass(frozen=True)
class Place:
    """`record` is the uuid of the article on screen; empty when none is."""

    order: Order = Order.RANKED
    record: str = ""


class Step(NamedTuple):
    """An article that the reviewer decided: when it first came up, and their verdict now."""

    article: int
    verdict: Verdict
    first: Event


def is_waiting(outcome: Outcome, reviewer: str) -> bool:
    if outcome.status == Status.UNSCREENED:
        return True
    if outcome.status == Status.AUTOMATED:
        return all(decision.event.reviewer != reviewer for decision in outcome.automation)
    if outcome.status != Status.UNFINISHED or outcome.by(reviewer):
        return False
    # Their own automation stands in for them, but not against someone's include.
    stood_in = any(decision.event.reviewer == reviewer for decision in outcome.automation)
    return not stood_in or outcome.decisions[0].verdict != Verdict.EXCLUDE


def is_hidden(outcome: Outcome, reviewer: str) -> bool:
    """Whether someone else has decided an article that still waits for this reviewer."""
    return outcome.status == Status.UNFINISHED and is_waiting(outcome, reviewer)


def shared_out(project: Project) -> set[int]:
    """The articles that colleagues were given to screen in the reviewer's place."""
    reviewer, log = project.reviewer, project.log

    def find() -> set[int]:
        handovers = log.standing(Kind.HANDOVER, question=project.question)
        others = (event for event in handovers if event.data["colleague"] != reviewer)
        return set(filter(None, (project.article_at(r) for e in others for r in e.data["share"])))

    version = (project.catalog, log.revision(Kind.HANDOVER))
    return project.memo(local_key(project, "shared out"), version, find)


def waiting_test(project: Project) -> Callable[[int], bool]:
    """Tells whether an article waits for the reviewer at work."""
    view, reviewer, elsewhere = outcomes(project), project.reviewer, shared_out(project)
    present = project.catalog.article_set

    def waits(article: int) -> bool:
        outcome = view[article]
        if article in elsewhere and outcome.status == Status.UNSCREENED:
            return False
        return article in present and is_waiting(outcome, reviewer)

    return waits


def sample_test(project: Project) -> Callable[[int], bool]:
    """A sample also brings up what automation excluded, or a colleague was to screen."""
    view, waits = outcomes(project), waiting_test(project)
    return lambda article: waits(article) or not is_read(view[article])


def waiting_count(project: Project) -> int:
    view, reviewer = outcomes(project), project.reviewer
    unscreened = view.count(Status.UNSCREENED) - len(shared_out(project).difference(view.decided))
    open_ = (outcome for outcome in view.decided.values() if outcome.verdict is None)
    return unscreened + sum(is_waiting(outcome, reviewer) for outcome in open_)


def is_blind(project: Project) -> bool:
    """Whether someone else has decided an article that the reviewer has yet to screen."""
    view, reviewer = outcomes(project), project.reviewer
    return view.count(Status.UNFINISHED) > 0 and any(
        is_hidden(outcome, reviewer) for outcome in view.decided.values()
    )


def visible_scores(project: Project) -> Scores | None:
    """None while blind, since the filter may have learned from the other screener."""
    return None if is_blind(project) else current_scores(project)


def history(project: Project, reviewer: str = "") -> list[Step]:
    """A reviewer's own title and abstract decisions, in the order first made."""
    log, view = project.log, outcomes(project)
    reviewer, question = reviewer or project.reviewer, project.question
    article_of, id_of = project.catalog.article_of, project.records.id_of
    first: dict[int, Event] = {}
    for event in log.all(Kind.DECISION):
        if event.reviewer != reviewer or event.question != question or not log.is_live(event):
            continue
        data, article = event.data, article_of.get(id_of.get(event.subject, 0), 0)
        if data["stage"] != Stage.ABSTRACT:
            continue
        if data["verdict"] and data["origin"] != Origin.AUTOMATION:
            first.setdefault(article, event)
        else:
            first.pop(article, None)
    own = ((article, view[article].by(reviewer), event) for article, event in first.items())
    return [Step(article, mine.verdict, event) for article, mine, event in own if mine]


def local_key(project: Project, name: str) -> str:
    return f"{name}:{project.question}:{project.reviewer}"


def saved_place(project: Project) -> Place:
    saved = project.local(local_key(project, "place"))
    return Place(Order(saved["order"]), saved["record"]) if saved else Place()


def saved_ranking(project: Project) -> list[int]:
    """The head of the last ranking, to read on from while a large project is ranked afresh."""
    return list(project.local(local_key(project, "ranking"), ()))


class Subset(NamedTuple):
    """Each article comes up until it is decided after event number `since`."""

    title: str
    articles: list[int]
    since: int


def saved_subset(project: Project) -> Subset | None:
    saved = project.local(local_key(project, "subset"))
    return Subset(**saved) if saved else None


def fixed_order(project: Project, order: Order) -> Sequence[int]:
    """Every order but the ranked one, decided articles included."""
    articles = project.catalog.articles
    if order == Order.RANDOM:
        shuffled = list(articles)
        random.Random(local_key(project, "shuffle")).shuffle(shuffled)
        return shuffled
    if order == Order.SAMPLE:
        sample = latest_sample(project)
        return sample.articles if sample else []
    if order == Order.SUBSET:
        subset = saved_subset(project)
        return [a for a in subset.articles if a in project.catalog.article_set] if subset else []
    if order == Order.FILTER:
        if is_blind(project):
            raise CiteSieveError(
                "A filter may have learned from your colleague's decisions, so it cannot order "
                "your screening until you have screened what they have."
            )
        scores = current_scores(project)
        if scores is None:
            raise CiteSieveError("There is no filter yet. Train or load one on the Train page.")
        known = scores.by_article
        return sorted(articles, key=lambda a: -known[a].score if a in known else float("-inf"))
    return articles
