"""The licences and terms of what ships with CiteSieve."""

from importlib.metadata import distribution
from pathlib import Path

_HERE = Path(__file__).parent
BUNDLED = _HERE / "licences" / "bundled"
"""In a standalone bundle, one text for each library in it; see packaging/licences.py."""

_FILES = {
    "MeSH (NLM)": ["vocabulary/NOTICE.txt"],
    "Ready-made filters (NLM)": ["ready/NOTICE.txt"],
    "Word vectors": ["ranking/NOTICE.txt", "ranking/LICENSE-Apache-2.0.txt"],
    "Qt": ["licences/Qt.txt", "licences/LGPL-3.0.txt", "licences/GPL-3.0.txt"],
}


def notices() -> dict[str, str]:
    """Each text, by the name of the part that it covers."""
    files = {part: [_HERE / name for name in names] for part, names in _FILES.items()}
    for path in sorted(BUNDLED.glob("*.txt"), key=lambda path: path.name.lower()):
        files[path.stem] = [path]
    return {"CiteSieve": distribution("citesieve").read_text("licenses/LICENSE") or ""} | {
        part: "\n\n".join(path.read_text(encoding="utf-8") for path in paths)
        for part, paths in files.items()
    }
