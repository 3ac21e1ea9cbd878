"""Open CiteSieve from a checkout. The first run sets up a private environment in .venv."""

import subprocess
import sys
from pathlib import Path

if __name__ == "__main__":
    # The folder is no package, since a library that matplotlib needs has the same name.
    sys.path.insert(0, str(Path(__file__).resolve().parent / "packaging"))
    import environment

    launcher = environment.prepare() / "citesieve"
    try:
        sys.exit(subprocess.call([str(launcher), *sys.argv[1:]]))
    except KeyboardInterrupt:
        sys.exit(130)
