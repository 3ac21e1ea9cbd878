import sys

import pytest

from citesieve_gui import system_libraries
from citesieve_gui.system_libraries import NO_SCREEN, missing_libraries_message

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux lacks Qt's libraries")
ABSENT = {"libabsent.so.9": ("libabsent9", "absent-libs")}


def test_a_missing_library_is_named_by_its_packages(monkeypatch):
    monkeypatch.setattr(system_libraries, "FOR_X11", ABSENT)
    message = missing_libraries_message({"DISPLAY": ":0"})
    assert "apt install libabsent9\n" in message
    assert message.endswith("dnf install absent-libs")
    assert missing_libraries_message({"QT_QPA_PLATFORM": "offscreen"}) is None


def test_no_screen_is_said_plainly(monkeypatch):
    monkeypatch.setattr(system_libraries, "FOR_X11", {})
    assert missing_libraries_message({}) == NO_SCREEN
    assert missing_libraries_message({"DISPLAY": ":0"}) is None
