"""The table of everything in the menus."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from citesieve_gui import actions
from citesieve_gui.pages import PageName

if TYPE_CHECKING:
    from citesieve_gui.window import MainWindow

Action = Callable[["MainWindow"], object]


def always(_: MainWindow) -> bool:
    return True


def has_project(window: MainWindow) -> bool:
    return window.workspace is not None


def has_articles(window: MainWindow) -> bool:
    return has_project(window) and bool(window.session.project.catalog.articles)


def has_team_folder(window: MainWindow) -> bool:
    return has_project(window) and window.session.sync.is_linked


class Command(NamedTuple):
    """`enabled` is asked after every change, so it must be quick."""

    title: str
    action: Action
    shortcuts: Sequence[str] = ()
    enabled: Callable[[MainWindow], bool] = has_project
    hides: bool = False
    """Whether it is left out, and not greyed, while it cannot be used."""


MENUS: dict[str, list[Command | None]] = {
    "&File": [
        Command("&New project…", actions.new_project, ["Ctrl+N"], enabled=always),
        Command("&Open project…", actions.ask_open, ["Ctrl+O"], enabled=always),
        Command("Open the &practice review", actions.open_practice, enabled=always),
        None,
        Command("&Import files…", actions.import_files, ["Ctrl+I"]),
        Command("&Add PDFs from a folder…", actions.add_pdfs, enabled=has_articles),
        Command("&Export articles…", actions.export_articles, ["Ctrl+E"], enabled=has_articles),
        None,
        Command("Save a &copy…", actions.save_copy, ["Ctrl+Shift+S"]),
        Command("Restore a &backup…", actions.restore_backup, enabled=always),
        None,
        Command("C&lose project", actions.close_project, ["Ctrl+W"]),
        Command("&Quit", actions.close_window, ["Ctrl+Q"], enabled=always),
    ],
    "&Edit": [
        Command("&Undo", actions.undo, ["Ctrl+Z"]),
        Command("&Redo", actions.redo, ["Ctrl+Shift+Z", "Ctrl+Y"]),
        None,
        Command("&Find articles", actions.find_articles, ["Ctrl+F"]),
    ],
    "&Searches": [
        Command("Search &PubMed…", actions.search_pubmed),
        Command("&Fetch a PMID list…", actions.fetch_pmids),
        Command("&Complete from PubMed…", actions.complete_from_pubmed, enabled=has_articles),
        None,
        Command("&Searches in this project…", actions.show_searches),
        Command("&Duplicates…", actions.review_duplicates, ["Ctrl+D"], enabled=has_articles),
        Command("Clinical Queries and saved &queries…", actions.show_queries),
    ],
    "&Review": [
        Command("&Criteria, keywords and reasons…", actions.edit_criteria),
        Command("&Questions…", actions.manage_questions),
        None,
        Command("&Take over decisions from a file…", actions.take_over_decisions),
        Command("&Label from a list of papers…", actions.label_from_list),
        None,
        Command("Draw a &random sample…", actions.draw_sample, enabled=has_articles),
        Command("&Stop screening…", actions.ask_to_stop, enabled=has_articles),
        Command("Si&mulate the screening…", actions.simulate),
    ],
    "&Team": [
        Command("&Reviewers…", actions.manage_reviewers),
        Command("Share &out the articles…", actions.share_out, enabled=has_articles),
        Command("&Agreement and conflicts…", actions.resolve_conflicts),
        None,
        Command("Shared &folder…", actions.share_folder),
        Command("&Join a team…", actions.join_team, enabled=always),
        Command("&Sync now", actions.sync_now, ["F5"], enabled=has_team_folder, hides=True),
        None,
        Command(
            "Make a &blind copy for a colleague…", actions.make_blind_copy, enabled=has_articles
        ),
        Command("&Merge a colleague's file…", actions.merge_colleague),
    ],
    "&View": [
        Command(page.value, partial(actions.go_to, page=page), [f"Ctrl+{number}"])
        for number, page in enumerate(PageName, 1)
    ],
    "&Help": [
        Command("&Manual", actions.show_manual, ["F1"], enabled=always),
        Command("&Keys", actions.show_keys, ["Shift+F1"], enabled=always),
        Command("&About CiteSieve", actions.show_about, enabled=always),
    ],
}
