import runpy
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.shared_data import ROOT

prepare = runpy.run_path(str(ROOT / "packaging" / "environment.py"))["prepare"]


class Installer:
    """Stands in for venv and pip, which take minutes and the network."""

    def __init__(self):
        self.steps, self.failing = [], ""

    def __call__(self, command):
        step = command[2] + ("[dev]" if command[-1].endswith("[dev]") else "")
        self.steps.append(step)
        if step == "venv":
            if "--clear" in command:
                shutil.rmtree(command[-1], ignore_errors=True)
            for program in ("bin/python", "Scripts/python.exe"):
                path = Path(command[-1], program)
                path.parent.mkdir(parents=True, exist_ok=True)
                path.touch()
        return int(step == self.failing)

    def steps_for(self, root, **options):
        self.steps = []
        prepare(root, **options)
        return self.steps


@pytest.fixture
def installer(monkeypatch):
    monkeypatch.setattr(subprocess, "call", Installer())
    return subprocess.call


@pytest.fixture
def checkout(tmp_path):
    (tmp_path / "checkout").mkdir()
    (tmp_path / "checkout/pyproject.toml").write_text("first")
    return tmp_path / "checkout"


def test_set_up_runs_once_and_again_after_a_change_or_a_move(installer, checkout):
    assert installer.steps_for(checkout) == ["venv", "pip"]
    assert installer.steps_for(checkout) == []
    assert installer.steps_for(checkout, developer=True) == ["pip[dev]"]
    assert installer.steps_for(checkout) == installer.steps_for(checkout, developer=True) == []
    for requirements in ("second", "first"):
        (checkout / "pyproject.toml").write_text(requirements)
        assert installer.steps_for(checkout) == ["pip"]
    assert installer.steps_for(checkout.rename(checkout.with_name("moved"))) == ["venv", "pip"]


def test_a_failed_install_gives_advice_and_is_tried_again(installer, checkout):
    installer.failing = "pip"
    with pytest.raises(SystemExit, match="internet connection"):
        prepare(checkout)
    installer.failing = ""
    assert installer.steps_for(checkout) == ["pip"]
