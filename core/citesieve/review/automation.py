"""Letting the current filter exclude the unread articles below its threshold."""

from dataclasses import dataclass

import numpy as np

from citesieve.errors import CiteSieveError
from citesieve.learning.coverage import fields_relied_on
from citesieve.learning.kept import KeptFilter
from citesieve.learning.thresholds import recall_lower_bound
from citesieve.progress import Progress, silent
from citesieve.project.log import Draft, Kind, new_uuid
from citesieve.project.project import Project
from citesieve.review.corpus import project_corpus
from citesieve.review.decisions import exclude_by_automation
from citesieve.review.filters import filter_summary, load_filter
from citesieve.review.outcomes import Status, outcomes
from citesieve.review.sampling import latest_sample
from citesieve.review.scores import current_filter
from citesieve.wording import counted

_INDEXING_FIELDS = ("mesh", "publication_types")
_FEWEST_SAMPLED = 30


@dataclass(frozen=True)
class SampleCheck:
    """The filter on the screened part of the random sample, by scores that never saw its labels."""

    includes: int
    found: int
    below_threshold: int
    unread: int

    @property
    def recall_lower_bound(self) -> float:
        return recall_lower_bound(self.found, self.includes)


@dataclass(frozen=True)
class Exclusion:
    """What the filter would exclude, what stays for a person, and the includes it would cost."""

    filter_uuid: str
    filter_name: str
    threshold: float
    unread: int
    articles: list[int]
    without_abstract: int
    without_indexing: int
    in_sample: int
    expected_loss: float
    loss_upper_bound: float
    basis: str
    caveats: list[str]


def check_on_sample(project: Project, name: str, progress: Progress = silent) -> SampleCheck | None:
    sample = latest_sample(project)
    if sample is None or not sample.labels:
        return None
    kept, whole = load_filter(project, name), project_corpus(project, progress)
    rows = np.searchsorted(whole.ids, list(sample.labels))
    scores = kept.filter.score(whole.corpus[rows]).scores
    trained_at = kept.training_rows([whole.identities[row] for row in rows])
    kept_by_filter = (
        np.where(trained_at >= 0, kept.held_out.scores[trained_at], scores) > kept.filter.threshold
    )
    included = np.array(list(sample.labels.values()))
    return SampleCheck(
        int(included.sum()),
        int((included & kept_by_filter).sum()),
        int((~kept_by_filter).sum()),
        len(sample.unread),
    )


def plan_exclusion(project: Project, progress: Progress = silent) -> Exclusion:
    """Changes nothing: the reviewer sees this before `exclude_below_threshold`."""
    stored = current_filter(project)
    if stored is None:
        raise CiteSieveError("Train or load a filter first.")
    kept, whole = load_filter(project, stored.name), project_corpus(project, progress)
    unread = outcomes(project).with_status(Status.UNSCREENED)
    progress("Scoring the unread articles")
    rows = np.searchsorted(whole.ids, unread)
    rows = rows[~kept.filter.score(whole.corpus[rows]).predicted]
    below, ids = whole.corpus[rows], whole.ids[rows]

    no_abstract = ~below.has("abstract")
    not_indexed = np.zeros(len(rows), dtype=bool)
    for name in set(_INDEXING_FIELDS).intersection(fields_relied_on(kept)):
        not_indexed |= ~below.has(name) & ~no_abstract
    sample = latest_sample(project)
    sampled = np.isin(ids, sample.articles if sample else []) & ~no_abstract & ~not_indexed
    articles = ids[~(no_abstract | not_indexed | sampled)].tolist()

    # The shares describe all that is below the threshold. Its includes may all be among the
    # articles with an abstract, so those left for a person take nothing off the loss.
    share, upper_share, basis, caveats = _loss(project, kept, progress)
    return Exclusion(
        stored.uuid,
        stored.name,
        kept.filter.threshold,
        len(unread),
        articles,
        int(no_abstract.sum()),
        int(not_indexed.sum()),
        int(sampled.sum()),
        min(share * len(rows), len(articles)),
        min(upper_share * len(rows), len(articles)),
        basis,
        caveats,
    )


def exclude_below_threshold(project: Project, plan: Exclusion, progress: Progress = silent) -> int:
    """One undoable step, which leaves alone whatever was decided after the plan was shown."""
    progress("Recording the exclusions")
    with project.action("exclude articles with a filter"):
        stored = current_filter(project)
        if stored is None or stored.uuid != plan.filter_uuid:
            raise CiteSieveError("Another filter is in use now. Look at its count and loss first.")
        unread = set(outcomes(project).with_status(Status.UNSCREENED))
        articles = [article for article in plan.articles if article in unread]
        if not articles:
            raise CiteSieveError("No unread article is left for this filter to exclude.")
        step = {
            "filter": plan.filter_uuid,
            "name": plan.filter_name,
            "threshold": plan.threshold,
            "articles": len(articles),
            "expected_loss": plan.expected_loss,
        }
        project.append(Draft(Kind.CUTOFF, new_uuid(), step, project.question))
        exclude_by_automation(project, articles, "filter")
    return len(articles)


def _loss(
    project: Project, kept: KeptFilter, progress: Progress
) -> tuple[float, float, str, list[str]]:
    """The share of includes below the threshold, its upper bound, their basis, and any caveats."""
    summary = filter_summary(project, kept.name)
    caveats = list(summary.warnings)
    check = check_on_sample(project, kept.name, progress)
    if check and not check.unread and check.below_threshold >= _FEWEST_SAMPLED:
        missed, below = check.includes - check.found, check.below_threshold
        basis = (
            f"In the random sample, {counted(below, 'article')} scored below the threshold, "
            f"and you included {missed:,} of them."
        )
        return missed / below, 1 - recall_lower_bound(below - missed, below), basis, caveats

    figures, held_out = kept.figures, kept.held_out
    prevalence = kept.filter.settings.prevalence or float(held_out.labels.mean())
    rightly_below = (1 - prevalence) * float((~held_out.predicted[~held_out.labels]).mean())

    def share(recall: float) -> float:
        wrongly_below = prevalence * (1 - recall)
        return wrongly_below / (wrongly_below + rightly_below) if wrongly_below else 0.0

    basis = (
        f"Held out, the filter missed {figures.includes - figures.found:,} of "
        f"{counted(figures.includes, 'include')}. The estimate takes {prevalence:.1%} of the "
        "unread articles to be relevant."
    )
    caveats += filter(None, [summary.caveat])
    return share(figures.recall), share(figures.recall_lower_bound), basis, caveats
