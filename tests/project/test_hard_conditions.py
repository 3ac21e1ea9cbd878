"""What the operating system can do to a project, each in a process of its own."""

import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from citesieve.project.project import Project
from citesieve.state.totals import totals
from tests import invented
from tests.shared_data import ROOT

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs fork and resource limits")

PRELUDE = """
import os, resource, sys
from pathlib import Path
from citesieve import CiteSieveError, Project, export_articles
from tests import invented
path = Path(sys.argv[1])
sys.excepthook = lambda kind, error, _: print(kind.__name__, error)
"""


def python(*arguments):
    command = [sys.executable, *map(str, arguments)]
    return subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False)


def filled(folder):
    with Project.create(folder / "review.citesieve") as project:
        invented.decide_truthfully(project, invented.add(project, invented.articles(50)))
    return project.path


def test_a_few_kills_lose_nothing():
    finished = python("-m", "tests.benchmarks.kills", 8)
    assert "8 kills: every file whole" in finished.stdout, finished.stderr


def test_a_disk_that_fills_during_an_import(tmp_path):
    path = filled(tmp_path)
    before = path.read_bytes()
    script = """
resource.setrlimit(resource.RLIMIT_FSIZE, (400_000, 400_000))
with Project(path) as project, project.action():
    invented.add(project, invented.articles(3000, first=51))
"""
    said = python("-c", PRELUDE + script, path).stdout
    assert said.startswith("CiteSieveError") and "disk may be full" in said
    assert path.read_bytes() == before
    with Project(path) as project:
        assert totals(project)["included"] == 10


def test_a_disk_that_fills_during_an_export_keeps_the_earlier_file(tmp_path):
    path = filled(tmp_path)
    (tmp_path / "out.ris").write_text("earlier")
    script = """
with Project(path) as project:
    resource.setrlimit(resource.RLIMIT_FSIZE, (500, 500))
    export_articles(project, path.with_name("out.ris"))
"""
    assert "out.ris could not be saved" in python("-c", PRELUDE + script, path).stdout
    assert (tmp_path / "out.ris").read_text() == "earlier"
    assert {each.name for each in tmp_path.iterdir()} == {"out.ris", path.name}


def test_a_read_only_folder():
    # Not under tmp_path, which an ordinary user cannot enter when root runs the tests.
    with tempfile.TemporaryDirectory() as name:
        path = filled(Path(name))
        before = path.read_bytes()
        path.parent.chmod(0o555)
        script = "os.getuid() or os.setuid(65534)\nProject(path)"
        assert "Copy it to a folder of your own" in python("-c", PRELUDE + script, path).stdout
        assert path.read_bytes() == before


def test_the_command_line_beside_an_open_project(project, tmp_path):
    invented.add(project, invented.articles(3))
    cli = ("-c", "from citesieve.cli.main import main; main()")
    assert '"articles": 3' in python(*cli, "status", project.path, "--json").stdout
    refused = python(*cli, "question", project.path, "--add", "Second")
    assert refused.returncode == 1
    assert refused.stderr.splitlines() == [
        "Error: review.citesieve is open in another CiteSieve window or command. "
        "Close it there first."
    ]
