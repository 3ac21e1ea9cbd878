"""Set up the private environment, then run lint, types, import rules and tests with no screen."""

import os
import subprocess
import sys

from environment import ROOT, prepare

CHECKS = {
    "Lint": ["ruff", "check"],
    "Format": ["ruff", "format", "--check"],
    "Types": ["mypy"],
    "Import rules": ["lint-imports"],
    "System libraries": ["python", "-m", "citesieve_gui.system_libraries"],
    "Tests": ["pytest", "-n", "2"],
}
SETTINGS = {"QT_QPA_PLATFORM": "offscreen", "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}


def main() -> None:
    commands = prepare(developer=True)
    failed = []
    for name, (tool, *arguments) in CHECKS.items():
        print(f"\n== {name}", flush=True)
        if name == "Tests" and "System libraries" in failed:
            print("The tests need the libraries named above.")
        elif subprocess.call([commands / tool, *arguments], cwd=ROOT, env=os.environ | SETTINGS):
            failed.append(name)
    if failed:
        sys.exit(f"\nFailed: {', '.join(failed)}")
    print("\nAll checks passed.")


if __name__ == "__main__":
    main()
