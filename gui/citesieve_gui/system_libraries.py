"""Qt aborts on a Linux system that lacks its libraries, so look for them first."""

import ctypes
import os
import sys
from collections.abc import Mapping

# Library: its package on Debian and Ubuntu, and on Fedora.
ALWAYS = {
    "libEGL.so.1": ("libegl1", "libglvnd-egl"),
    "libGL.so.1": ("libgl1", "libglvnd-glx"),
    "libX11.so.6": ("libx11-6", "libX11"),
    "libdbus-1.so.3": ("libdbus-1-3", "dbus-libs"),
    "libfontconfig.so.1": ("libfontconfig1", "fontconfig"),
    "libglib-2.0.so.0": ("libglib2.0-0", "glib2"),
    "libxkbcommon.so.0": ("libxkbcommon0", "libxkbcommon"),
}
FOR_X11 = {
    "libX11-xcb.so.1": ("libx11-xcb1", "libX11-xcb"),
    "libxcb-cursor.so.0": ("libxcb-cursor0", "xcb-util-cursor"),
    "libxcb-icccm.so.4": ("libxcb-icccm4", "xcb-util-wm"),
    "libxcb-image.so.0": ("libxcb-image0", "xcb-util-image"),
    "libxcb-keysyms.so.1": ("libxcb-keysyms1", "xcb-util-keysyms"),
    "libxcb-randr.so.0": ("libxcb-randr0", "libxcb"),
    "libxcb-render-util.so.0": ("libxcb-render-util0", "xcb-util-renderutil"),
    "libxcb-shape.so.0": ("libxcb-shape0", "libxcb"),
    "libxcb-sync.so.1": ("libxcb-sync1", "libxcb"),
    "libxcb-xfixes.so.0": ("libxcb-xfixes0", "libxcb"),
    "libxcb-xkb.so.1": ("libxcb-xkb1", "libxcb"),
    "libxkbcommon-x11.so.0": ("libxkbcommon-x11-0", "libxkbcommon-x11"),
}
FOR_WAYLAND = {
    "libwayland-client.so.0": ("libwayland-client0", "libwayland-client"),
    "libwayland-cursor.so.0": ("libwayland-cursor0", "libwayland-cursor"),
}
NO_SCREEN = (
    "CiteSieve found no screen to open its window on. Start it from a desktop session, "
    "or use citesieve-cli, which needs none."
)


def missing_libraries_message(environment: Mapping[str, str] = os.environ) -> str | None:
    """Why the window cannot open and what to install, or None if nothing is in the way."""
    if not sys.platform.startswith("linux"):
        return None
    chosen = environment.get("QT_QPA_PLATFORM")
    platform = chosen or ("wayland" if environment.get("WAYLAND_DISPLAY") else "xcb")
    needed = ALWAYS | (FOR_X11 if platform.startswith("xcb") else {})
    needed |= FOR_WAYLAND if platform.startswith("wayland") else {}
    missing = [packages for library, packages in needed.items() if not _loads(library)]
    if missing:
        debian, fedora = (" ".join(sorted(set(names))) for names in zip(*missing, strict=True))
        return (
            "CiteSieve's window needs system libraries that are not installed.\n"
            f"  Debian, Ubuntu:  sudo apt install {debian}\n"
            f"  Fedora:          sudo dnf install {fedora}"
        )
    return NO_SCREEN if platform == "xcb" and not environment.get("DISPLAY") else None


def _loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


if __name__ == "__main__":
    sys.exit(missing_libraries_message())
