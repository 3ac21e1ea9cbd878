"""The table of everything in the menus."""

from typing import NamedTuple


class Command(NamedTuple):
    """`target` is a method of the window, or "module:function" called with the session
    (in `project_files` and `help`, with the window).

    Modules are named rather than imported, so that the window is on screen before they load.
    """

    title: str
    target: str
    shortcut: str = ""
    needs_project: bool = True


# Each page's class, and its icon as an SVG path.
PAGES = {
    "Articles": ("articles.page:ArticlesPage", "M3 5h1M7 5h10M3 10h1M7 10h10M3 15h1M7 15h10"),
    "Screen": ("screen.page:ScreenPage", "M9 17H3V3h14v7M6 7h8M6 10h5M11.5 15l2 2 4-4"),
    "Train": ("train.page:TrainPage", "M3 4h14l-5.5 6.5V17l-3-2v-4.5z"),
    "Evaluate": ("evaluate.page:EvaluatePage", "M3 3v14h14M6 14C6 8 9 5 17 5"),
    "Full text": ("full_text.page:FullTextPage", "M10 6Q7 3 2 4v11q5-1 8 2q3-3 8-2V4q-5-1-8 2v11"),
    "Report": ("report.page:ReportPage", "M3 3h8v4H3zM3 13h8v4H3zM7 7v6M7 10h7M14 8h4v4h-4z"),
}

MENUS: dict[str, list[Command | None]] = {
    "&File": [
        Command("&New project…", "project_files:new_project", "Ctrl+N", needs_project=False),
        Command("&Open project…", "project_files:ask_open", "Ctrl+O", needs_project=False),
        Command("Open the &practice review", "project_files:open_practice", needs_project=False),
        None,
        Command("&Import files…", "importing.flow:import_files", "Ctrl+I"),
        Command("&Export articles…", "exporting.flow:export_articles", "Ctrl+E"),
        None,
        Command("Save a &copy…", "project_files:save_copy", "Ctrl+Shift+S"),
        Command("Restore a &backup…", "project_files:restore_backup", needs_project=False),
        None,
        Command("C&lose project", "close_project", "Ctrl+W"),
        Command("&Quit", "close", "Ctrl+Q", needs_project=False),
    ],
    "&Edit": [
        Command("&Undo", "history:undo", "Ctrl+Z"),
        Command("&Redo", "history:redo", "Ctrl+Shift+Z"),
        None,
        Command("&Find articles", "find_articles", "Ctrl+F"),
    ],
    "&Searches": [
        Command("Search &PubMed…", "pubmed.flow:search_pubmed"),
        Command("&Fetch a PMID list…", "pubmed.flow:fetch_pmids"),
        Command("&Complete from PubMed…", "pubmed.flow:complete_from_pubmed"),
        None,
        Command("&Searches in this project…", "importing.searches:show_searches"),
        Command("&Duplicates…", "duplicates.review:review_duplicates", "Ctrl+D"),
        Command("Clinical Queries and saved &queries…", "queries.library:show_queries"),
    ],
    "&Review": [
        Command("&Criteria, keywords and reasons…", "protocol.criteria:edit_criteria"),
        Command("&Questions…", "protocol.questions:manage_questions"),
        None,
        Command("&Take over decisions from a file…", "importing.flow:take_over_decisions"),
        Command("&Label from a list of papers…", "importing.gold_standard:label_from_list"),
        None,
        Command("Draw a &random sample…", "screen.sample:draw_sample"),
        Command("&Stop screening…", "screen.stop:ask_to_stop"),
        Command("Si&mulate the screening…", "simulation.dialog:simulate"),
    ],
    "&Team": [
        Command("&Reviewers…", "team.reviewers:manage_reviewers"),
        Command("Make a &blind copy for a colleague…", "team.handover:make_blind_copy"),
        Command("&Merge a colleague's file…", "team.handover:merge_colleague"),
        Command("&Agreement and conflicts…", "team.conflicts:resolve_conflicts"),
    ],
    "&View": [],
    "&Help": [
        Command("&Keys", "help:show_keys", "F1", needs_project=False),
        Command("&About CiteSieve", "help:show_about", needs_project=False),
    ],
}
