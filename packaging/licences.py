"""Gather the licence of everything that PyInstaller has put in a bundle."""

import re
import subprocess
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from importlib.metadata import Distribution, distributions
from pathlib import Path

from environment import ROOT

Texts = Iterator[tuple[str, str]]

# Qt's wheels lack the LGPL, so citesieve_resources has it; the commercial terms do not apply.
_QT = {"pyside6_essentials", "shiboken6"}
_LICENCE_PATH = re.compile(r"licen[cs]e|copying|notice", re.IGNORECASE)
_APACHE = ROOT / "resources/citesieve_resources/ranking/LICENSE-Apache-2.0.txt"
_SYSTEM_FOLDERS = ("/lib/", "/usr/lib/")


def write_licences(shipped: Iterable[str], folder: Path) -> list[Path]:
    """`shipped` holds the path that each bundled file was taken from."""
    sources = {Path(source) for source in shipped}
    texts = dict([*_of_python(), *of_libraries(sources), *_of_system_libraries(sources)])
    folder.mkdir(parents=True, exist_ok=True)
    for part, text in texts.items():
        (folder / f"{part}.txt").write_text(text, encoding="utf-8")
    return [folder / f"{part}.txt" for part in texts]


def of_libraries(sources: set[Path]) -> Texts:
    for library in distributions():
        paths = (Path(str(file.locate())) for file in library.files or ())
        if library.name == "citesieve" or sources.isdisjoint(paths):
            continue
        if library.name.lower().replace("-", "_") in _QT:
            text = "Part of Qt for Python, used under the LGPL version 3. See Qt in this list."
        else:
            text = _joined(library.name, _licence_files(library))
        yield f"{library.name} {library.version}", text


def _licence_files(library: Distribution) -> dict[str, Path]:
    return {
        file.as_posix(): Path(str(file.locate()))
        for file in library.files or ()
        if _LICENCE_PATH.search(file.as_posix()) and file.suffix not in (".py", ".pyc", ".pyi")
    }


def _of_python() -> Texts:
    folders = Path(sys.base_prefix), Path(sysconfig.get_path("stdlib"))
    files = {path.name: path for folder in folders for path in folder.glob("LICENSE*.txt")}
    yield f"Python {sys.version.split()[0]}", _joined("Python", files)
    yield "OpenSSL", _joined("OpenSSL", {"Copyright The OpenSSL Project Authors": _APACHE})


def _of_system_libraries(sources: set[Path]) -> Texts:
    """A Linux bundle takes libraries from the Debian or Ubuntu system that builds it."""
    taken = [path for path in sources if path.as_posix().startswith(_SYSTEM_FOLDERS)]
    if not taken:
        return
    # By name, since dpkg may know a file under /lib that is found under /usr/lib.
    patterns = [f"*/{path.parent.name}/{path.name}" for path in taken]
    found = subprocess.run(["dpkg-query", "--search", *patterns], capture_output=True, text=True)
    for package in set(re.findall(r"^([a-z0-9.+-]+)[:,]", found.stdout, re.MULTILINE)):
        notice = Path("/usr/share/doc", package, "copyright")
        cited = re.findall(r"/usr/share/common-licenses/[\w.-]*\w", notice.read_text("utf-8"))
        files = {path.name: path for path in (notice, *map(Path, cited)) if path.is_file()}
        yield package, _joined(package, files)


def _joined(part: str, files: dict[str, Path]) -> str:
    if not files:
        sys.exit(f"No licence was found for {part}, so it cannot be bundled.")
    return "\n\n".join(
        f"== {title} ==\n\n{path.read_text(encoding='utf-8', errors='replace')}"
        for title, path in files.items()
    )
