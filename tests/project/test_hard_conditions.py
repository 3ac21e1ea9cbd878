"""What the operating system can do to a project, each in a process of its own."""

import platform
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest
from click.testing import CliRunner

from citesieve.cli.main import cli
from citesieve.project.project import Project
from tests import invented
from tests.project.full_disk import JOBS
from tests.shared_data import ROOT

on_unix = pytest.mark.skipif(sys.platform == "win32", reason="needs fork, setuid or setrlimit")

CLI = ("-c", "from citesieve.cli.main import main; main()")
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


@on_unix
def test_a_few_kills_lose_nothing():
    finished = python("-m", "tests.benchmarks.kills", 8)
    assert "8 kills: every file whole" in finished.stdout, finished.stderr


@on_unix
@pytest.mark.parametrize("job", JOBS)
def test_a_write_on_a_full_disk_is_whole_or_absent(tmp_path, job):
    finished = python("-m", "tests.project.full_disk", tmp_path, job)
    assert (finished.stdout, finished.stderr) == ("Refused some\n", "")


@on_unix
def test_two_programs_creating_one_project_lose_nothing(tmp_path):
    script = """
from click.testing import CliRunner
from citesieve.cli.main import cli
from citesieve import totals
def run(project, pmid):
    source = path / f"{pmid}.ris"
    source.write_text(f"TY  - JOUR\\nTI  - Paper {pmid}\\nAN  - {pmid}\\nER  - \\n")
    return CliRunner().invoke(cli, ["import", str(project), str(source)]).exit_code
run(path / "warm.citesieve", 1)
for turn in range(20):
    project, children = path / f"{turn}.citesieve", []
    for pmid in (1, 2, 3):
        children.append(os.fork() or os._exit(run(project, pmid)))
    succeeded = sum(os.waitpid(child, 0)[1] == 0 for child in children)
    with Project(project) as made:
        print(totals(made)["identified"] == succeeded > 0)
"""
    assert python("-c", PRELUDE + script, tmp_path).stdout.split() == ["True"] * 20


@on_unix
def test_a_file_that_was_read_only_for_a_while():
    script = """
from citesieve import Verdict, decide, totals
with Project(path) as project:
    pass
if not os.getuid():
    os.chown(path, 65534, 65534)
    os.setuid(65534)
path.chmod(0o444)
with Project(path) as project:
    print(totals(project)["included"])
    try:
        decide(project, [1], Verdict.INCLUDE)
    except CiteSieveError as error:
        print("cannot be written" in str(error))
path.chmod(0o644)
for ending in ("wal", "shm"):
    path.with_name(f"{path.name}-{ending}").touch(0o444)
with Project(path) as project:
    decide(project, [1], Verdict.INCLUDE)
    print(totals(project)["included"])
"""
    with tempfile.TemporaryDirectory() as name:
        Path(name).chmod(0o777)
        assert python("-c", PRELUDE + script, filled(Path(name))).stdout.split() == [
            "10",
            "True",
            "11",
        ]


@on_unix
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
    assert '"articles": 3' in python(*CLI, "status", project.path, "--json").stdout
    refused = python(*CLI, "question", project.path, "--add", "Second")
    assert refused.returncode == 1
    (line,) = refused.stderr.splitlines()
    assert "is open in another CiteSieve window or command (" in line
    assert f" on {platform.node()}, since " in line


@pytest.mark.skipif(sys.platform != "linux", reason="other systems' dialogs leave locks alone")
def test_a_file_dialog_s_glance_unlocks_nothing(project):
    invented.add(project, invented.articles(3))
    files = sorted(project.path.parent.iterdir())
    for path in files:
        path.open("rb").close()
    assert "is open in another" in python(*CLI, "question", project.path, "--add", "B").stderr
    assert python(*CLI, "status", project.path).returncode == 0
    assert sorted(project.path.parent.iterdir()) == files


def test_the_command_line_takes_a_relative_path(tmp_path, monkeypatch):
    monkeypatch.chdir(filled(tmp_path).parent)
    assert "articles: 50" in CliRunner().invoke(cli, ["status", "review.citesieve"]).output
