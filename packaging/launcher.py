"""Where both programs of the standalone bundle start. The program's name says which it is."""

import multiprocessing
import sys
from pathlib import Path

if __name__ == "__main__":
    multiprocessing.freeze_support()
    if Path(sys.executable).stem == "citesieve-cli":
        from citesieve.cli.main import main as command_line

        command_line()
    else:
        from citesieve_gui.main import main as window

        window()
