from math import inf, nan

import pytest

from citesieve.errors import CiteSieveError
from citesieve.learning.recipes import Recipe
from citesieve.learning.settings import Settings


@pytest.mark.parametrize(
    ("name", "values", "message"),
    [
        ("utility", (0, -1, nan, inf), "U_r"),
        ("prevalence", (0, 1, 5, nan), "prevalence"),
        ("alpha", (0, 1.5), "α"),
        ("resamples", (0, 20, 103), "odd"),
        ("fields", ((), ("title", "author")), "field"),
        ("seed", (-1, 2**31), "seed"),
        ("target_recall", (0, 1, 95), "target recall"),
        ("recipe", ("forest",), "recipe"),
    ],
)
def test_a_value_out_of_range_is_named(name, values, message):
    for value in values:
        with pytest.raises(CiteSieveError, match=message):
            Settings(**{name: value})


def test_only_the_rejection_recipe_selects_terms_by_default():
    assert [Settings(recipe).alpha_used for recipe in Recipe] == [1, 0.05, 1]


def test_the_order_of_the_fields_makes_no_difference():
    assert Settings(fields=("abstract", "title", "title")) == Settings(fields=("title", "abstract"))
