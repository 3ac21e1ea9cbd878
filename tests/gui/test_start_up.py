import subprocess
import sys

import pytest


@pytest.mark.parametrize(
    ("modules", "spared"),
    [
        (["main", "window"], ["numpy", "matplotlib", "sklearn", "citesieve.project"]),
        (["project_files", "report.page"], ["matplotlib", "sklearn"]),
        (["main", "tasks.worker", "tasks.deferred"], ["PySide6", "numpy"]),
    ],
)
def test_slow_libraries_load_only_where_they_are_needed(modules, spared):
    imports = "".join(f"import citesieve_gui.{module}; " for module in modules)
    command = [sys.executable, "-c", f"{imports}import sys; print(*sys.modules)"]
    loaded = subprocess.run(command, capture_output=True, text=True, check=True).stdout.split()
    assert not set(spared) & set(loaded)
