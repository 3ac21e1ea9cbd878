"""Saving articles with their decisions, notes and scores."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from pathlib import Path

from citesieve.article import Stage, Verdict
from citesieve.formats.entries import Entry
from citesieve.formats.labels import final_label
from citesieve.formats.own_table import SCORE_COLUMNS
from citesieve.formats.writing import PMID_LIST, output_format, write_file
from citesieve.progress import Progress, silent, tracked
from citesieve.project.project import Project
from citesieve.review.sources.label_plans import AUTOMATED, OWN_PREFIXES, STOP_REASON
from citesieve.state.outcomes import Outcome, Status
from citesieve.state.people import reviewers
from citesieve.state.scores import current_scores
from citesieve.state.seat import hidden_articles, notes, outcomes
from citesieve.wording import counted


class Which(StrEnum):
    INCLUDED = "included"
    EXCLUDED = "excluded"
    MAYBE = "maybe"
    UNSCREENED = "unscreened"
    ALL = "all"


_GROUP_OF = {
    Status.INCLUDED: Which.INCLUDED,
    Status.EXCLUDED: Which.EXCLUDED,
    Status.AUTOMATED: Which.EXCLUDED,
    Status.MAYBE: Which.MAYBE,
}


@dataclass(frozen=True)
class ExportSummary:
    path: Path
    articles: int
    remarks: list[str]

    def __str__(self) -> str:
        return f"Saved {counted(self.articles, 'article')} in {self.path.name}."


def groups(project: Project) -> dict[Which, list[int]]:
    """Articles by their latest stage's outcome, in import order.

    Conflicts and articles that await a second screener count as unscreened.
    """
    abstract, full_text = outcomes(project).decided, outcomes(project, Stage.FULL_TEXT).decided
    group_of = {
        a: _GROUP_OF.get(outcome.status, Which.UNSCREENED) for a, outcome in abstract.items()
    }
    for article, outcome in full_text.items():
        moved_on = group_of.get(article) in (Which.INCLUDED, Which.MAYBE)
        if moved_on and outcome.verdict in (Verdict.INCLUDE, Verdict.EXCLUDE):
            group_of[article] = _GROUP_OF[outcome.status]
    grouped: dict[Which, list[int]] = {which: [] for which in Which}
    grouped[Which.ALL] = project.catalog.in_order(project.catalog.articles)
    for article in grouped[Which.ALL]:
        grouped[group_of.get(article, Which.UNSCREENED)].append(article)
    return grouped


class _ReviewColumns:
    """What the review adds to each citation. A team's single decisions get columns of their own."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._names = reviewers(project)
        self._views = {stage: outcomes(project, stage) for stage in Stage}
        self._scores = current_scores(project)
        self._teams: dict[Stage, list[str]] = {}
        for stage, view in self._views.items():
            deciders = {
                decision.event.reviewer
                for outcome in view.decided.values()
                for decision in outcome.decisions + outcome.automation
            }
            team = [uuid for uuid in self._names if uuid in deciders]
            is_open = view.count(Status.UNFINISHED)
            self._teams[stage] = team if len(team) > 1 or is_open else []
        decided = [name for stage in Stage for name in self._decisions(stage, Outcome())]
        self.names = ["label", *decided, "note", *SCORE_COLUMNS]

    def of(self, article: int) -> dict[str, str]:
        cells: dict[str, str] = {}
        for stage, view in self._views.items():
            cells |= self._decisions(stage, view[article])
        written = notes(self._project, article)
        cells["note"] = "\n".join(
            text if len(written) == 1 else f"{self._names.get(uuid, 'Reviewer')}: {text}"
            for uuid, text in written.items()
        )
        if self._scores and (score := self._scores.by_article.get(article)):
            predicted = Verdict.INCLUDE if score.predicted else Verdict.EXCLUDE
            texts = (f"{score.score:.6f}", str(score.votes), predicted.value)
            cells |= zip(SCORE_COLUMNS, texts, strict=True)
        return {"label": final_label(cells), **cells}

    def _decisions(self, stage: Stage, outcome: Outcome) -> dict[str, str]:
        undecided = "" if outcome.status == Status.UNSCREENED else outcome.status.value
        cells = {"decision": outcome.verdict or undecided, "reason": outcome.reason}
        stopped = {d.event.reviewer for d in outcome.automation if d.detail == "stop"}
        if stopped and outcome.status == Status.AUTOMATED:
            cells["reason"] = STOP_REASON
        for uuid in self._teams[stage]:
            own, name = outcome.by(uuid), self._names[uuid]
            automated = any(decision.event.reviewer == uuid for decision in outcome.automation)
            cells[f"decision: {name}"] = own.verdict if own else AUTOMATED * automated
            cells[f"reason: {name}"] = own.reason if own else STOP_REASON * (uuid in stopped)
        if self._teams[stage]:
            cells["consensus"] = outcome.consensus.verdict if outcome.consensus else ""
        return {OWN_PREFIXES[stage] + name: str(text) for name, text in cells.items()}


def export_articles(
    project: Project,
    path: Path,
    which: Which | Sequence[int] = Which.INCLUDED,
    progress: Progress = silent,
) -> ExportSummary:
    """Save a group, or the given articles in their order, in the format of `path`'s extension."""
    kind = output_format(path)
    ids = groups(project)[Which(which)] if isinstance(which, str) else which
    columns, withheld = _ReviewColumns(project), hidden_articles(project)
    without_pmid, view = 0, outcomes(project)

    def entries() -> Iterator[Entry]:
        nonlocal without_pmid
        read = tracked(project.read_articles(ids), progress, f"Saving {path.name}", len(ids))
        for done, article in enumerate(read):
            without_pmid += not article.pmid
            is_handed = view.assigned.is_mine(ids[done]) and view.waits(ids[done])
            if is_handed or ids[done] in withheld:
                # Other tools keep their decisions in a record's notes.
                article = replace(article, source_notes=())
            yield Entry(article, f"article {done + 1}", columns.of(ids[done]))

    remarks = write_file(path, entries(), columns.names)
    left_out = without_pmid if kind == PMID_LIST else 0
    if left_out:
        remarks.append(f"Left out for lack of a PMID: {counted(left_out, 'article')}.")
    if not kind.drops and (hidden := withheld.intersection(ids)):
        remarks.append(
            f"Left out until you have had your own say: other reviewers' decisions and notes on "
            f"{counted(len(hidden), 'article')}."
        )
    if not ids:
        remarks.append("There were no such articles, so the file lists none.")
    return ExportSummary(path, len(ids) - left_out, remarks)
