"""What the current filter would exclude, and what is known of the loss."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

import numpy as np

from citesieve.errors import CiteSieveError
from citesieve.evaluation.claims import Basis, Claim, expected_outside, most_outside
from citesieve.learning.arrays import Flags, Integers
from citesieve.learning.coverage import fields_relied_on
from citesieve.learning.kept import KeptFilter
from citesieve.learning.ready.designs import Design
from citesieve.learning.ready.model import design_scores
from citesieve.progress import Progress, silent
from citesieve.project.project import Project
from citesieve.state.corpus import ProjectCorpus, project_corpus
from citesieve.state.fair_samples import fair_samples
from citesieve.state.filters import filter_summary, load_filter
from citesieve.state.outcomes import Status
from citesieve.state.ready import shipped_edition
from citesieve.state.samples import Sample, latest_sample, sample_gap
from citesieve.state.scores import READY_KIND, current_filter
from citesieve.state.seat import outcomes

_INDEXING_FIELDS = ("mesh", "publication_types")


@dataclass(frozen=True)
class Exclusion:
    """What the filter would exclude, what stays for a person, and the includes it would cost.

    `sampled` are the articles that the `loss` rests on.
    """

    filter_uuid: str
    filter_name: str
    threshold: float
    unread: int
    articles: list[int]
    without_abstract: int
    without_indexing: int
    in_sample: int
    outside_sample: int
    loss: Claim
    sampled: Sequence[int]
    caveats: list[str]


class _Below(NamedTuple):
    """The unread articles below a threshold, those that must stay, and the loss by a sample."""

    threshold: float
    ids: Integers
    no_abstract: Flags
    not_indexed: Flags
    caveats: list[str]
    loss: Callable[[Sample, int], Claim]


def _below_trained(project: Project, name: str, unread: list[int], progress: Progress) -> _Below:
    kept, whole = load_filter(project, name), project_corpus(project, progress)
    progress("Scoring the unread articles")
    rows = np.searchsorted(whole.ids, unread)
    rows = rows[~kept.filter.score(whole.corpus[rows]).predicted]
    below = whole.corpus[rows]
    no_abstract = ~below.has("abstract")
    not_indexed = np.zeros(len(rows), dtype=bool)
    for field in set(_INDEXING_FIELDS).intersection(fields_relied_on(kept)):
        not_indexed |= ~below.has(field) & ~no_abstract
    caveats, loss = list(filter_summary(project, name).warnings), partial(_loss, kept, whole)
    return _Below(kept.filter.threshold, whole.ids[rows], no_abstract, not_indexed, caveats, loss)


def _below_ready(project: Project, design: Design, unread: list[int], progress: Progress) -> _Below:
    """What it cannot judge scores above the threshold, and so is not among these."""

    def loss(sample: Sample, excluded: int) -> Claim:
        scores, _ = design_scores(design, project.read_articles(sorted(sample.includes)))
        drawn = sample.drawn(int((scores <= design.threshold).sum()))
        upper = min(most_outside(drawn), excluded)
        return Claim(excluded, Basis.SAMPLE, min(expected_outside(drawn), upper), upper, drawn)

    scores, _ = design_scores(design, project.read_articles(unread, progress))
    ids = np.array(unread, dtype=np.int64)[scores <= design.threshold]
    none = np.zeros(len(ids), dtype=bool)
    caveat = (
        f"This filter keeps {design.plural}, whatever their topic, and excludes the rest. "
        f"Use it so only if no other design is eligible. {design.weakness}"
    )
    return _Below(design.threshold, ids, none, none, [caveat], loss)


def plan_exclusion(project: Project, progress: Progress = silent) -> Exclusion:
    """Changes nothing: the reviewer sees this before `exclude_below_threshold`."""
    stored = current_filter(project)
    if stored is None:
        raise CiteSieveError("Train or load a filter first.")
    unread = outcomes(project).with_status(Status.UNSCREENED)
    if stored.kind == READY_KIND:
        below = _below_ready(project, shipped_edition(stored), unread, progress)
    else:
        below = _below_trained(project, stored.name, unread, progress)
    ids, no_abstract, not_indexed = below.ids, below.no_abstract, below.not_indexed
    latest = latest_sample(project)
    in_sample = np.isin(ids, latest.unread if latest else []) & ~no_abstract & ~not_indexed
    candidates = ids[~(no_abstract | not_indexed | in_sample)].tolist()

    # An article that a sample could not have drawn is left out, so that the figure holds.
    sample = max(
        fair_samples(project),
        key=lambda each: len(each.population.intersection(candidates)),
        default=None,
    )
    articles = [a for a in candidates if a in sample.population] if sample else []
    if sample and articles:
        loss, sampled = below.loss(sample, len(articles)), sample.articles
    else:
        gap = sample_gap(project)
        articles, loss, sampled = candidates, Claim(len(candidates), gap=gap), []
    return Exclusion(
        stored.uuid,
        stored.name,
        below.threshold,
        len(unread),
        articles,
        int(no_abstract.sum()),
        int(not_indexed.sum()),
        int(in_sample.sum()),
        len(candidates) - len(articles),
        loss,
        sampled,
        below.caveats,
    )


def _loss(kept: KeptFilter, whole: ProjectCorpus, sample: Sample, excluded: int) -> Claim:
    """From the sample's includes that are below the threshold, by scores that never saw them."""
    rows = np.searchsorted(whole.ids, sorted(sample.includes))
    trained_at = kept.training_rows([whole.identities[row] for row in rows])
    scores = kept.filter.score(whole.corpus[rows]).scores
    scores = np.where(trained_at >= 0, kept.held_out.scores[trained_at], scores)
    drawn = sample.drawn(int((scores <= kept.filter.threshold).sum()))
    upper, expected = most_outside(drawn), expected_outside(drawn)
    if kept.filter.settings.target_recall and (trained_at >= 0).any():
        # The threshold was put just under one of these, which stands for as many again.
        expected = expected_outside(replace(drawn, includes=drawn.includes + 1))
    later = np.searchsorted(whole.ids, sorted(sample.kept.difference(sample.articles)))
    if kept.has_seen([whole.identities[row] for row in later]).any():
        # Ranking finds the like of a sampled include, which then lifts its held-out score. So
        # the bound rests on all the sample's includes, wherever they scored.
        drawn = sample.drawn(len(sample.includes))
        upper = max(upper, most_outside(drawn) - len(later))
    upper = min(upper, excluded)
    return Claim(excluded, Basis.SAMPLE, min(expected, upper), upper, drawn)
