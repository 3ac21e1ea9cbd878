"""The checkout's private environment. This runs before anything is installed."""

import hashlib
import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
OLDEST_PYTHON = (3, 11)


def prepare(root: Path = ROOT, *, developer: bool = False) -> Path:
    """Install the project into `root`/.venv unless that is done, and return its command folder."""
    if sys.version_info < OLDEST_PYTHON:
        sys.exit("CiteSieve needs Python 3.11 or newer, from https://www.python.org/downloads/")
    folder = root / ".venv"
    commands = folder / ("Scripts" if os.name == "nt" else "bin")
    python = commands / ("python.exe" if os.name == "nt" else "python")
    # An environment breaks when its checkout moves, and is outdated when the requirements change.
    home = _stamp(folder, os.fsencode(root))
    requirements = (root / "pyproject.toml").read_bytes()
    installed = _stamp(folder, requirements + (b"developer" if developer else b""))

    if not (home.exists() and python.exists()):
        _run(
            f"Step 1 of 2: making a private Python environment in {folder}",
            [sys.executable, "-m", "venv", "--clear", str(folder)],
            "Check that the folder can be written to. "
            "On Debian and Ubuntu, also run: sudo apt install python3-venv",
        )
        home.touch()
    if not installed.exists():
        target = f"{root}[dev]" if developer else str(root)
        _run(
            "Step 2 of 2: installing CiteSieve's libraries. This takes a few minutes, once.",
            [str(python), "-m", "pip", "install", "--disable-pip-version-check", "-e", target],
            "Check the internet connection and the free disk space, then run the command again.",
        )
        for stamp in set(folder.glob("*.ready")) - {home}:
            stamp.unlink()
        installed.touch()
        _stamp(folder, requirements).touch()
        print("Set-up is finished.", flush=True)
    return commands


def _stamp(folder: Path, state: bytes) -> Path:
    return folder / f"{hashlib.sha256(state).hexdigest()[:16]}.ready"


def _run(step: str, command: "list[str]", advice: str) -> None:
    print(step, flush=True)
    if subprocess.call(command):
        sys.exit(f"Set-up did not finish. {advice}")
