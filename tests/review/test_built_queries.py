"""A Boolean query from decisions."""

import json
import re
from dataclasses import replace

import numpy as np
import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

from citesieve.article import Article, Heading, Verdict
from citesieve.cli.main import cli
from citesieve.errors import CiteSieveError
from citesieve.learning.boolean.blocks import MOST_TERMS, choose_blocks
from citesieve.learning.boolean.candidates import candidate_terms
from citesieve.learning.settings import Settings
from citesieve.learning.terms import count_terms
from citesieve.review.filters.query_building import build_query
from citesieve.review.screening.decisions import decide
from citesieve.state.queries import search
from tests import invented


def test_it_finds_an_and_of_ors():
    matches = np.random.default_rng(0).random((600, 30)) < 0.3
    wanted = matches[:, [3, 4]].any(axis=1) & matches[:, [7, 8]].any(axis=1)
    blocks = choose_blocks(matches, np.where(wanted, 1.0, -1.0), 0.5)
    assert sorted(map(sorted, blocks)) == [[3, 4], [7, 8]]


@given(st.integers(0, 1000), st.sampled_from([-3, 0, 1, 3]))
def test_there_is_always_a_short_query(seed, lean):
    chance = np.random.default_rng(seed)
    blocks = choose_blocks(chance.random((200, 80)) < 0.02, chance.normal(lean, 1, 200), 0)
    assert all(blocks) and 1 <= sum(map(len, blocks)) <= MOST_TERMS


def test_candidates_are_pubmed_s_and_mean_something():
    telling = Article(
        "Randomised footbaths",
        "RESULTS: significantly fewer, of 120, in 2nd µg. Rats.",
        mesh=(Heading("Baths"), Heading("Sleep"), Heading("No Such Heading")),
        publication_types=("Journal Article", "Research Support, Non-U.S. Gov't", "Clinical Trial"),
    )
    corpus = count_terms([telling] * 10 + [Article("Desks")] * 10)
    terms = candidate_terms(corpus, np.repeat([1.0, -1.0], 10), Settings().fields_used)
    assert set(terms) == {
        *("randomis*[tiab]", "randomis*[ti]", "footbath*[tiab]", "footbath*[ti]", "rats[tiab]"),
        *('"Baths"[mh]', '"Sleep"[mh]', '"Sleep"[mh:noexp]', '"Clinical Trial"[pt]'),
    }


def test_the_command_gives_a_query_that_search_accepts(project, tmp_path):
    invented.add(project, invented.articles(120))
    invented.decide_truthfully(project, range(1, 101))
    arguments = ["build-query", str(project.path), "--utility", "4", "--words-only", "--json"]
    result = json.loads(CliRunner().invoke(cli, [*arguments, "--plot", tmp_path / "q.csv"]).stdout)
    found = search(project, result["query"])
    assert not found.warnings and set(re.findall(r"\[(\w+)", result["query"])) <= {"ti", "tiab"}
    missed = {n for n in range(1, 101) if invented.is_relevant(n)} - found.articles
    assert {row["article"] for row in result["missed_includes"]} == missed
    assert (
        result["normalized_utility"]
        == (result["true_positives"] - result["false_positives"] / 4) / 20
    )
    assert result["normalized_utility"] > 0.5 and "first search" in result["warnings"][0]
    assert "Built queries, cross-validated" in (tmp_path / "q.csv").read_text("utf-8")


def test_the_figures_come_from_articles_that_chose_no_term(project):
    """With labels by chance, the query fits its own decisions and no others."""
    chance = np.random.default_rng(3)
    words = [f"zeta{a}{b}x" for a in "bcdfghjklm" for b in "bcdfghjklmnp"]
    texts = (" ".join(chance.choice(words, 12)) for _ in range(300))
    invented.add(
        project,
        [replace(a, title="", abstract=next(texts), mesh=()) for a in invented.articles(300)],
    )
    invented.decide_truthfully(project, range(1, 301))
    built = build_query(project, 4)
    found = search(project, built.query).articles
    fitted = sum(1 if invented.is_relevant(article) else -1 / 4 for article in found) / 60
    assert fitted > 0.3 > 0.15 > built.held_out.normalized_utility(4)


def test_too_few_decisions_are_refused(project):
    invented.add(project, invented.articles(20))
    decide(project, [5], Verdict.INCLUDE)
    with pytest.raises(CiteSieveError, match="4 more includes"):
        build_query(project)
