"""A term that nearly settles the question."""

import io
import json
import random
import zipfile
from dataclasses import replace

import numpy as np
import pytest

from citesieve.article import Article
from citesieve.learning.filterfile import filter_bytes, parse_filter, read_filter
from citesieve.learning.fitting import fit
from citesieve.learning.recipes import Recipe
from citesieve.learning.settings import Settings
from citesieve.learning.terms import count_terms
from tests import invented
from tests.learning.test_filterfile import LINEAR

QUICK = Settings(utility=1, resamples=3)


def typed(count):
    """Only the publication type tells the includes."""
    chance, labels = random.Random(1), np.arange(count) % 2 == 0
    words = invented.COMMON + invented.OTHER
    articles = [
        Article(" ".join(chance.choices(words, k=9)), publication_types=("Trial" if y else "Note",))
        for y in labels
    ]
    return articles, labels


def test_it_outweighs_the_text_and_is_silent_where_its_field_is_empty():
    articles, labels = typed(200)
    trained = fit(count_terms(articles), labels, QUICK)
    signs = {term.spelling: np.sign(term.weight) for term in trained.decisive}
    assert signs == {"Trial": 1, "Note": -1}
    assert (trained.score(count_terms(articles)).predicted == labels).all()
    bare = count_terms([replace(articles[0], publication_types=())])
    assert trained.score(bare).scores == replace(trained, decisive=()).score(bare).scores


@pytest.mark.parametrize(("count", "recipe"), [(30, Recipe.WEIGHTED), (200, Recipe.REJECTION)])
def test_few_decisions_and_the_published_recipes_get_none(count, recipe):
    articles, labels = typed(count)
    assert fit(count_terms(articles), labels, replace(QUICK, recipe=recipe)).decisive == ()


def test_only_a_file_that_holds_one_is_of_version_2():
    articles, labels = typed(200)
    corpus = count_terms(articles)
    trained = fit(corpus, labels, QUICK)
    for each, version in ((trained, 2), (replace(trained, decisive=()), 1)):
        content = io.BytesIO(filter_bytes(replace(read_filter(LINEAR), filter=each)))
        assert json.loads(zipfile.ZipFile(content).read("filter.json"))["version"] == version
        again = parse_filter(content, "mine").filter
        assert again.score(corpus).scores.tolist() == each.score(corpus).scores.tolist()
