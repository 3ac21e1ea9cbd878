# PyInstaller's recipe for the standalone bundle. Run it through packaging/build.py.
import sys
from importlib.metadata import version
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules, copy_metadata

HERE = Path(SPECPATH)
PACKAGES = ["citesieve", "citesieve_gui", "citesieve_resources"]
ICON = str(HERE.parent / "resources/citesieve_resources/icons/citesieve.png")

analysis = Analysis(
    [str(HERE / "launcher.py")],
    pathex=[str(HERE.parent / root) for root in ("core", "gui", "resources")],
    # The public names of `citesieve` are imported by name, when first used.
    hiddenimports=[module for package in PACKAGES for module in collect_submodules(package)],
    datas=[
        *(file for package in PACKAGES for file in collect_data_files(package)),
        *collect_data_files("Bio.Entrez"),
        *collect_data_files("docx"),
        *copy_metadata("citesieve"),
    ],
    hooksconfig={"matplotlib": {"backends": ["QtAgg", "Agg", "SVG", "PDF"]}},
    excludes=["tkinter", "pytest", "hypothesis", "mypy", "PySide6.QtQml", "PySide6.QtQuick"],
)
modules = PYZ(analysis.pure)
programs = [
    EXE(
        modules,
        analysis.scripts,
        exclude_binaries=True,
        name=name,
        console=console,
        icon=None if sys.platform == "linux" else ICON,
    )
    for name, console in [("citesieve", False), ("citesieve-cli", True)]
]
folder = COLLECT(*programs, analysis.binaries, analysis.datas, name="citesieve")

if sys.platform == "darwin":
    BUNDLE(
        folder,
        name="CiteSieve.app",
        icon=ICON,
        bundle_identifier="org.citesieve.CiteSieve",
        version=version("citesieve"),
        info_plist={
            "CFBundleExecutable": "citesieve",
            "LSBackgroundOnly": False,
            "CFBundleDocumentTypes": [
                {
                    "CFBundleTypeName": "CiteSieve review",
                    "CFBundleTypeExtensions": ["citesieve"],
                    "CFBundleTypeRole": "Editor",
                }
            ],
        },
    )
