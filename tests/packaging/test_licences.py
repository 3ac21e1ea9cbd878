import importlib
from importlib.metadata import version

import pypdfium2
import PySide6
import pytest

from tests.shared_data import ROOT


@pytest.fixture
def licences(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "packaging")
    return importlib.import_module("licences")


def test_what_is_shipped_has_its_licence_and_nothing_else_has(licences, tmp_path):
    written = licences.write_licences([pypdfium2.__file__, PySide6.__file__], tmp_path)
    texts = {path.stem.split()[0].lower(): path.read_text("utf-8") for path in written}
    assert set(texts) == {"python", "openssl", "pypdfium2", "pyside6_essentials"}
    assert (tmp_path / f"pypdfium2 {version('pypdfium2')}.txt").exists()
    assert "The PDFium Authors" in texts["pypdfium2"]
    assert "PYTHON SOFTWARE FOUNDATION LICENSE" in texts["python"]
    assert "LGPL" in texts["pyside6_essentials"]


def test_a_library_without_a_licence_stops_the_build(licences, tmp_path, monkeypatch):
    details = tmp_path / "bare-1.dist-info"
    details.mkdir()
    (details / "METADATA").write_text("Name: bare\nVersion: 1\n")
    (details / "RECORD").write_text("bare.py,,\n")
    (tmp_path / "bare.py").touch()
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(SystemExit, match="No licence was found for bare"):
        licences.write_licences([str(tmp_path / "bare.py")], tmp_path / "out")
