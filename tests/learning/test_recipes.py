import subprocess
import sys

import pytest

from citesieve.learning.recipes import Recipe
from citesieve.learning.settings import FIELD_NAMES


@pytest.mark.parametrize("recipe", Recipe)
def test_every_recipe_is_defined(recipe):
    definition = recipe.definition
    assert set(definition.fields) <= set(FIELD_NAMES)
    assert ("21" in definition.methods_text.format(resamples=21)) == definition.takes_samples


def test_settings_load_no_numerical_library():
    script = (
        "import sys, citesieve; citesieve.Settings(recipe='rejection').alpha_used; "
        "assert not {'numpy', 'sklearn'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True)
