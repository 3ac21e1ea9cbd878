"""Wrap the Windows bundle in dist/citesieve in an installer. build.py does this on Windows.

With Debian's `nsis` package it also runs on Linux: python packaging/installer.py
"""

import os
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

from environment import ROOT

# NSIS for Windows builds only 32-bit installers, which install a 64-bit program as well.
PROCESSOR = "x86" if sys.platform == "win32" else "amd64"


def find_compiler() -> str:
    """NSIS's own installer does not put it on the path."""
    folders = [*os.get_exec_path(), os.path.expandvars(r"%ProgramFiles(x86)%\NSIS")]
    return shutil.which("makensis", path=os.pathsep.join(folders)) or sys.exit(
        "The installer is built with NSIS 3. Install it from https://nsis.sourceforge.io"
    )


def build_installer(bundle: Path) -> Path:
    version = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["version"]
    output = bundle.with_name(f"citesieve-{version}-setup.exe")
    values = {"BUNDLE": bundle, "OUTPUT": output, "VERSION": version, "PROCESSOR": PROCESSOR}
    defines = [f"-D{name}={value}" for name, value in values.items()]
    script = ROOT / "packaging/windows/installer.nsi"
    subprocess.run([find_compiler(), "-V2", "-WX", *defines, script], check=True)
    return output


if __name__ == "__main__":
    print("Built", build_installer(ROOT / "dist/citesieve"))
