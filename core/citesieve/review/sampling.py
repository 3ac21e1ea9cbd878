"""A random sample of the unread articles: the one set of decisions that describes the rest."""

import random
import secrets
from dataclasses import dataclass

from citesieve.errors import CiteSieveError
from citesieve.project.log import Draft, Kind, new_uuid
from citesieve.project.project import Project
from citesieve.review.outcomes import Status, outcomes, training_labels


@dataclass(frozen=True)
class Sample:
    """`articles` are in the order drawn; `labels` holds those included or excluded so far."""

    articles: list[int]
    labels: dict[int, bool]
    unread: list[int]

    @property
    def prevalence(self) -> float | None:
        return sum(self.labels.values()) / len(self.labels) if self.labels else None


def draw_sample(project: Project, size: int, seed: int | None = None) -> Sample:
    unread = outcomes(project).with_status(Status.UNSCREENED)
    if not unread:
        raise CiteSieveError("Every article has been screened, so there is nothing to sample.")
    seed = secrets.randbits(32) if seed is None else seed
    drawn = random.Random(seed).sample(unread, min(size, len(unread)))
    records = [project.records.uuid_of[article] for article in drawn]
    data = {"records": records, "population": len(unread), "seed": seed}
    with project.action("draw a random sample"):
        project.append(Draft(Kind.DRAW, new_uuid(), data, project.question))
    return Sample(drawn, {}, drawn)


def latest_sample(project: Project, question: str | None = None) -> Sample | None:
    draws = project.log.standing(Kind.DRAW, question=question or project.question)
    if not draws:
        return None
    found = dict.fromkeys(map(project.article_at, draws[-1].data["records"]))
    articles = [article for article in found if article is not None]
    labels, view = training_labels(project, question=question), outcomes(project, question=question)
    return Sample(
        articles,
        {article: labels[article] for article in articles if article in labels},
        [article for article in articles if not view[article].decisions],
    )
