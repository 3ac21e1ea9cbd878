"""Chooses the ranker's one setting by leaving out one review at a time.

The starting pairs are drawn afresh, and the order is renewed after each further 15% of the
decisions, for the peer's recipe too.
"""

import random
from dataclasses import astuple, replace

import numpy as np

from citesieve.evaluation.simulation import replay
from citesieve.ranking.ranker import TUNING, Ranker, Tuning
from citesieve.ranking.tables import Shares
from tests.benchmarks.screening_corpora import PeerRecipe, corpora, is_drug_class_review, ratio_text

PAIRS = 5
VIEWS = Shares(title=0.15, headings=0.1, authors=0.2, meaning=0.1, year=0.03, style=0.025)
CENTRE = Tuning(VIEWS, cost=0.25, include_weight=20, emphasis=1)


def views_times(factor):
    return replace(CENTRE, shares=Shares(*(factor * share for share in astuple(VIEWS))))


CANDIDATES = {
    "all views": CENTRE,
    "text alone": views_times(0),
    "views halved": views_times(0.5),
    "views doubled": views_times(2),
    "no word vectors": replace(CENTRE, shares=replace(VIEWS, meaning=0)),
    "no emphasis": replace(CENTRE, emphasis=0),
    "the peer's costs": replace(CENTRE, cost=0.11, include_weight=9.8),
}


def mean_loss(ranker, labels):
    chance = random.Random(7)
    classes = [[row for row, label in enumerate(labels) if label == kind] for kind in (True, False)]
    pairs = zip(*(chance.sample(rows, PAIRS) for rows in classes), strict=True)
    return np.mean([replay(ranker.rank, labels, pair, batch_share=0.15).loss for pair in pairs])


def main():
    rows, drug_class = [], []
    for name, articles, labels in corpora():
        losses = [mean_loss(Ranker(articles, tuning=t), labels) for t in CANDIDATES.values()]
        rows.append(np.array(losses) / mean_loss(PeerRecipe(articles), labels))
        drug_class.append(is_drug_class_review(name))
        print(f"{name:25}", *(f"{ratio:.2f}" for ratio in rows[-1]), flush=True)
    ratios, others = np.array(rows), ~np.array(drug_class)
    for (name, tuning), own in zip(CANDIDATES.items(), ratios.T, strict=True):
        shipped = " (shipped)" * (tuning == TUNING)
        print(f"| {name}{shipped} | {ratio_text(own)} | {ratio_text(own[others])} |")
    logs = np.log(ratios)
    picks = (logs.sum(axis=0) - logs).argmin(axis=1)
    held_out = ratios[np.arange(len(ratios)), picks]
    print(
        f"| chosen without the review | {ratio_text(held_out)} | {ratio_text(held_out[others])} |"
    )
    print("Picks:", dict(zip(CANDIDATES, np.bincount(picks).tolist(), strict=False)))


if __name__ == "__main__":
    main()
