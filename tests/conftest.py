import os

import matplotlib
import pytest
from hypothesis import HealthCheck, settings

from citesieve.project.project import Project
from tests.shared_data import SHARED

pytest_plugins = ["tests.pubmed_fixtures", "tests.team"]

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
# Without a screen, Qt finds no font on Windows, and measures text in boxes twice as wide.
os.environ.setdefault("QT_QPA_FONTDIR", f"{matplotlib.get_data_path()}/fonts/ttf")
settings.register_profile(
    "quick",
    max_examples=40,
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("quick")


@pytest.fixture(scope="session", autouse=True)
def own_user_folder(tmp_path_factory):
    """Keeps the tests from the MeSH terms and the cache of whoever runs them."""
    with pytest.MonkeyPatch.context() as patch:
        for name in ("XDG_CONFIG_HOME", "APPDATA", "CITESIEVE_CACHE"):
            patch.setenv(name, str(tmp_path_factory.mktemp("user")))
        yield


@pytest.fixture(scope="session")
def shared():
    if not SHARED.is_dir():
        pytest.skip("the outside data in ../shared is absent")
    return SHARED


@pytest.fixture
def project(tmp_path):
    """An empty project; tests/invented.py fills it."""
    with Project.create(tmp_path / "review.citesieve") as created:
        yield created
