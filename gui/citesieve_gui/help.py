"""The Help menu's dialogs."""

from PySide6.QtWidgets import QMessageBox, QWidget

from citesieve_gui.keys import with_native_keys

_KEYS = {
    "I, M, E": "Include, maybe, exclude",
    "1 to 9": "Exclude for that reason",
    "N": "Write a note; Enter returns to the article",
    "T": "Tag: then the tag's number, or 0 for a new one",
    "← and →": "Step back and forward through what you have decided",
    "↑, ↓ and Space": "Scroll the abstract; Space also scrolls a PDF",
    "K, Shift+K": "Make the selected words an include or an exclude keyword",
    "H": "Hide scores, authors and journal",
    "D": "Show or hide the hint at the study design",
    "+ and −": "Larger and smaller text",
    "Del": "Clear your decision, in the Articles and Full text tables",
    "R, Shift+R, S": "A full text is retrieved, not retrieved, or still sought",
    "L, O": "Link a PDF, open it in its own program",
    "F, A": "Find in the PDF; switch between it and the abstract",
    "C": "Show the criteria in place of the full text, and back",
    "M, N": "Among possible duplicates: merge, not duplicates",
    "F5": "Sync with the team's folder now",
    "G, Shift+G": "Group reports as one study, ungroup them",
    "Ctrl+Z, Ctrl+Shift+Z": "Undo, redo",
    "Ctrl+1 to Ctrl+7": "Go to a page",
    "Ctrl+F": "Find articles; ↓ goes on to the list",
    "Ctrl+I, Ctrl+E": "Import, export",
    "Ctrl+D, Ctrl+T": "Go through duplicates; train, on the Train page",
}


def show_keys(window: QWidget) -> None:
    rows = "".join(f"<tr><td><b>{key}</b></td><td>{use}</td></tr>" for key, use in _KEYS.items())
    QMessageBox.about(window, "Keys", with_native_keys(f"<table cellpadding='4'>{rows}</table>"))
