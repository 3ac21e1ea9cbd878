"""The filters of study design that ship with the program."""

import csv
import gzip
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import roc_auc_score

from citesieve.article import Article
from citesieve.learning.ready.designs import FOLDER, design_named, designs
from citesieve.learning.ready.model import design_scores, likely_design, shipped_model
from citesieve.learning.ready.wording import Wording
from tests import invented

TRIALS = design_named("ready:trials")
GERMAN = (
    "Wir berichten über die Wirkung warmer Fußbäder auf nächtliche Krämpfe bei Seeleuten. Die "
    "Teilnehmer wurden zufällig einer von zwei Gruppen zugeteilt und zwölf Wochen lang beobachtet. "
) * 4


@pytest.mark.parametrize("design", designs(), ids=lambda design: design.key)
def test_each_keeps_its_design_and_is_the_hint_for_it(design):
    articles = [invented.of_design(each.key) for each in designs()]
    scores, is_readable = design_scores(design, articles)
    own = designs().index(design)
    assert is_readable.all() and scores.argmax() == own and scores[own] > design.threshold
    assert scores.min() < design.threshold
    assert likely_design(articles[own]) == design


@pytest.mark.parametrize(
    "changes",
    [{"abstract": ""}, {"abstract": "Rats swam."}, {"abstract": GERMAN}, {"registration": "NCT1"}],
    ids=["no abstract", "short", "German", "registration"],
)
def test_what_cannot_be_judged_is_never_excluded_and_gets_no_hint(changes):
    article = replace(invented.of_design("animal-studies"), **changes)
    for design in designs():
        (score,), (is_readable,) = design_scores(design, [article])
        assert score > design.threshold and not is_readable
    assert likely_design(article) is None


def test_a_score_depends_on_no_other_article_and_on_no_indexing():
    articles = [*invented.trials_among_rats(7), Article(""), *invented.articles(600)]
    together = design_scores(TRIALS, articles)[0]
    typed = [replace(each, publication_types=("Randomized Controlled Trial",)) for each in articles]
    assert together[:9].tolist() == [design_scores(TRIALS, [each])[0][0] for each in typed[:9]]
    assert len(design_scores(TRIALS, [])[0]) == 0


@given(st.lists(st.lists(st.sampled_from(["a", "B", "7", "unknown"]), max_size=6), max_size=4))
def test_words_and_pairs_are_found_as_by_hand(texts):
    stems, pairs = ["0", "a", "b"], [("0", "a"), ("a", "b"), ("b", "b")]
    wording = Wording(stems, np.array([stems.index(a) * 3 + stems.index(b) for a, b in pairs]))
    columns, expected = [*stems, *pairs], set()
    for row, text in enumerate(texts):
        own = [word.lower().replace("7", "0") for word in text]
        held = {*own, *pairwise(own)}
        expected |= {(row, columns.index(term)) for term in held if term in columns}
    present = wording.present(*wording.numbered(map(" ".join, texts)))
    assert list(zip(*present, strict=True)) == sorted(expected)


def test_all_five_are_small():
    assert sum(len(each.read_bytes()) for each in FOLDER.iterdir()) < 10_000_000
    assert len(shipped_model().biases) == len(designs()) == 5


def test_the_stated_results_are_those_of_the_shipped_weights(shared):
    with gzip.open(shared / "designs" / "Otte_enriched.csv.gz", "rt", encoding="utf-8") as table:
        rows = list(csv.DictReader(table))
    is_trial = np.array([row["label"] == "1" for row in rows])
    scores, _ = design_scores(TRIALS, (Article(row["title"], row["abstract"]) for row in rows))
    stated = next(test for test in TRIALS.tests if test.name == "Otte")
    assert (scores[is_trial] > TRIALS.threshold).sum() == stated.found
    assert (scores[~is_trial] <= TRIALS.threshold).sum() == stated.removed
    assert roc_auc_score(is_trial, scores) == pytest.approx(stated.auc, abs=1e-4)
