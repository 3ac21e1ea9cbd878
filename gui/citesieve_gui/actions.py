"""What the menus and the buttons that stand for them do. Pass one to `perform`.

Each imports its module when called, so that the window is on screen before any of them loads.
"""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from citesieve_gui.pages import PageName

if TYPE_CHECKING:
    from citesieve_gui.window import MainWindow


def go_to(window: MainWindow, page: PageName) -> None:
    window.session.go_to(page)


def find_articles(window: MainWindow) -> None:
    assert window.workspace is not None
    window.workspace.show_query()


def close_project(window: MainWindow) -> None:
    window.close_project()


def close_window(window: MainWindow) -> None:
    window.close()


def new_project(window: MainWindow) -> None:
    from citesieve_gui import project_files

    project_files.new_project(window)


def ask_open(window: MainWindow) -> None:
    from citesieve_gui import project_files

    project_files.ask_open(window)


def open_project(window: MainWindow, path: Path) -> None:
    from citesieve_gui import project_files

    project_files.open_project(window, path)


def take_dropped(window: MainWindow, paths: list[Path]) -> None:
    from citesieve_gui import project_files

    project_files.take_dropped(window, paths)


def open_practice(window: MainWindow) -> None:
    from citesieve_gui import project_files

    project_files.open_practice(window)


def import_files(window: MainWindow, paths: Sequence[Path] = ()) -> None:
    from citesieve_gui.importing import flow

    flow.import_files(window.session, paths)


def add_pdfs(window: MainWindow, paths: Sequence[Path] = ()) -> None:
    from citesieve_gui.full_text import matching
    from citesieve_gui.widgets.file_dialogs import ask_folder

    if paths or (paths := list(filter(None, [ask_folder(window, "The folder with the PDFs")]))):
        matching.add_pdfs(window.session, paths)


def export_articles(window: MainWindow, articles: Sequence[int] | None = None) -> None:
    from citesieve_gui.exporting import flow

    flow.export_articles(window.session, articles)


def save_copy(window: MainWindow) -> None:
    from citesieve_gui import project_files

    project_files.save_copy(window)


def restore_backup(window: MainWindow) -> None:
    from citesieve_gui import project_files

    project_files.restore_backup(window)


def undo(window: MainWindow) -> None:
    from citesieve_gui import history

    history.undo(window.session)


def redo(window: MainWindow) -> None:
    from citesieve_gui import history

    history.redo(window.session)


def search_pubmed(window: MainWindow) -> None:
    from citesieve_gui.pubmed import flow

    flow.search_pubmed(window.session)


def fetch_pmids(window: MainWindow) -> None:
    from citesieve_gui.pubmed import flow

    flow.fetch_pmids(window.session)


def complete_from_pubmed(window: MainWindow) -> None:
    from citesieve_gui.pubmed import flow

    flow.complete_from_pubmed(window.session)


def show_searches(window: MainWindow) -> None:
    from citesieve_gui.importing import searches

    searches.show_searches(window.session)


def review_duplicates(window: MainWindow) -> None:
    from citesieve_gui.duplicates import review

    review.review_duplicates(window.session)


def show_queries(window: MainWindow) -> None:
    from citesieve_gui.queries import library

    library.show_queries(window.session)


def edit_criteria(window: MainWindow) -> None:
    from citesieve_gui.protocol import criteria

    criteria.edit_criteria(window.session)


def manage_questions(window: MainWindow) -> None:
    from citesieve_gui.protocol import questions

    questions.manage_questions(window.session)


def take_over_decisions(window: MainWindow) -> None:
    from citesieve_gui.importing import flow

    flow.take_over_decisions(window.session)


def label_from_list(window: MainWindow) -> None:
    from citesieve_gui.importing import gold_standard

    gold_standard.label_from_list(window.session)


def draw_sample(window: MainWindow) -> None:
    from citesieve_gui.screen import sample

    sample.draw_sample(window.session)


def ask_to_stop(window: MainWindow) -> None:
    from citesieve_gui.screen import stop

    stop.ask_to_stop(window.session)


def simulate(window: MainWindow) -> None:
    from citesieve_gui.simulation import dialog

    dialog.simulate(window.session)


def manage_reviewers(window: MainWindow) -> None:
    from citesieve_gui.team import reviewers

    reviewers.manage_reviewers(window.session)


def share_folder(window: MainWindow) -> None:
    from citesieve_gui.team import folder

    folder.share_folder(window.session)


def join_team(window: MainWindow) -> None:
    from citesieve_gui.team import folder

    folder.join_team(window)


def sync_now(window: MainWindow) -> None:
    window.session.sync.ask()


def share_out(window: MainWindow) -> None:
    from citesieve_gui.team import sharing

    sharing.share_out(window.session)


def make_blind_copy(window: MainWindow) -> None:
    from citesieve_gui.team import handover

    handover.make_blind_copy(window.session)


def merge_colleague(window: MainWindow) -> None:
    from citesieve_gui.team import handover

    handover.merge_colleague(window.session)


def resolve_conflicts(window: MainWindow) -> None:
    from citesieve_gui.team import conflicts

    conflicts.resolve_conflicts(window.session)


def show_manual(window: MainWindow) -> None:
    from citesieve_gui.manual.window import show_manual

    show_manual(window, window.workspace.page_name if window.workspace else None)


def show_keys(window: MainWindow) -> None:
    from citesieve_gui import help

    help.show_keys(window)


def show_about(window: MainWindow) -> None:
    from citesieve_gui.about import AboutDialog

    AboutDialog(window).open()


def exclude_with_filter(window: MainWindow) -> None:
    from citesieve_gui.train import exclusion

    exclusion.offer_exclusion(window.session)
