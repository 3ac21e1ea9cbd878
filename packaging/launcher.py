"""Where both programs of the standalone bundle start. The program's name says which it is."""

import multiprocessing
import os
import sys
from pathlib import Path

from platformdirs import user_cache_path

if __name__ == "__main__":
    # Its list of fonts is slow to make, and here the uninstaller finds it.
    os.environ["MPLCONFIGDIR"] = str(user_cache_path("CiteSieve", appauthor=False) / "matplotlib")
    multiprocessing.freeze_support()
    if Path(sys.executable).stem == "citesieve-cli":
        from citesieve.cli.main import main as command_line

        command_line()
    else:
        from citesieve_gui.main import main as window

        window()
