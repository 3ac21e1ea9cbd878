"""The audit trail: every search, trained filter, validation and event, in plain words."""

from collections.abc import Iterator, Mapping
from typing import Any

from citesieve.article import Article, Stage
from citesieve.evaluation.evidence import Evidence
from citesieve.progress import Progress, silent
from citesieve.project.log import Event, Kind
from citesieve.project.project import Project, chunks
from citesieve.reporting.claim_text import RULE_NAMES, loss_statement
from citesieve.state.filters import recorded_loss
from citesieve.state.outcomes import outcomes
from citesieve.state.people import reviewers
from citesieve.state.protocol import questions
from citesieve.state.queue import is_hidden
from citesieve.stored import from_json

HEADER = (
    *("Step", "Time (UTC)", "Reviewer", "Action", "Article", "Details"),
    *("State", "Stage", "PMID", "DOI", "Question"),
)
_ACTIONS = {
    Kind.REVIEWER: "Named a reviewer",
    Kind.QUESTION: "Named a question",
    Kind.SETTING: "Changed a setting",
    Kind.SEARCH: "Edited a search",
    Kind.LINK: "Merged records",
    Kind.UNLINK: "Unmerged records",
    Kind.DISTINCT: "Not duplicates",
    Kind.NOTE: "Note",
    Kind.RETRIEVAL: "Full-text retrieval",
    Kind.STUDY: "Grouped as a study",
    Kind.DRAW: "Drew a random sample",
    Kind.CUTOFF: "Excluded with a filter",
    Kind.STOP: "Stopped screening",
    Kind.HANDOVER: "Made a blind copy",
    Kind.UNDO: "Undo",
    Kind.REDO: "Redo",
}
_ARTIFACTS = {"filter": "Kept a filter", "validation": "Validated a filter"}
_STAGES = {"abstract": "Title and abstract", "full_text": "Full text"}
_ORIGINS = {
    "ranked": "in ranked order",
    "random": "in random order",
    "filter_order": "in a filter's order",
    "import_order": "in import order",
    "subset": "from a chosen list",
    "sample": "in a random sample",
    "picked": "picked by hand",
    "imported": "imported",
}
_MERGED_BY = {"pmid": "same PMID", "match": "certain match", "completion": "completed from PubMed"}
_WITHHELD = ("Hidden", "Shown once you have decided on this article.")
# Bookkeeping, or told in a column of its own.
_UNTOLD = frozenset(("stage", "study", "update_of", "pilot", "share", "among"))


class Trail:
    """Rows are worded on demand: the searches and results first, then the log, oldest first."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._names = reviewers(project) | questions(project)
        self._opening = list(self._searches_and_results())
        self._length = len(self._opening) + len(project.log.events)

    def __len__(self) -> int:
        return self._length

    def row(self, index: int) -> list[str]:
        return self._rows([index])[0]

    def rows(self, progress: Progress = silent) -> Iterator[list[str]]:
        for indexes in chunks(range(len(self))):
            progress("Writing the audit trail", indexes[0], len(self))
            yield from self._rows(indexes)

    def _rows(self, indexes: list[int]) -> list[list[str]]:
        project, first = self._project, len(self._opening)
        events = [project.log.events[index - first] for index in indexes if index >= first]
        known = project.records.id_of
        subjects = list({event.subject for event in events if event.subject in known})
        records = dict(zip(subjects, project.read_records(known[s] for s in subjects), strict=True))
        cells = [self._opening[index] for index in indexes if index < first]
        cells += [self._cells(event, records.get(event.subject)) for event in events]
        return [
            [str(index + 1), *(told.get(name, "") for name in HEADER[1:])]
            for index, told in zip(indexes, cells, strict=True)
        ]

    def _searches_and_results(self) -> Iterator[dict[str, str]]:
        for search in self._project.catalog.searches.values():
            details = search.details
            told = {name: getattr(details, name) for name in ("database", "date", "file_name")}
            told |= {"kind": details.kind, "records": search.records, "query": details.query}
            state = "Withdrawn" if details.withdrawn else "Stands"
            yield {"Action": "Added a search", "Details": self._told(told), "State": state}
        for kind, action in _ARTIFACTS.items():
            for stored in self._project.artifacts.of_kind(kind):
                yield {
                    "Time (UTC)": _time(stored.created),
                    "Action": action,
                    "Details": stored.name,
                    "State": "Stands",
                    "Question": self._names.get(stored.question, ""),
                }

    def _cells(self, event: Event, record: Article | None) -> dict[str, str]:
        log = self._project.log
        action, details = _WITHHELD if self._would_unblind(event) else self._wording(event)
        cells = {
            "Time (UTC)": _time(event.at),
            "Reviewer": self._names.get(event.reviewer, ""),
            "Action": action,
            "Details": details,
            "State": ("Stands" if log.stands(event) else "Replaced")
            if log.is_live(event)
            else "Undone",
            "Stage": _STAGES.get(event.data.get("stage", ""), ""),
            "Question": self._names.get(event.question, ""),
        }
        if record is not None:
            cells |= {"Article": record.title, "PMID": record.pmid, "DOI": record.doi}
        return cells

    def _would_unblind(self, event: Event) -> bool:
        """Whether it is someone else's word on an article that the reviewer has yet to decide."""
        project = self._project
        if event.reviewer == project.reviewer or event.kind not in (Kind.DECISION, Kind.NOTE):
            return False
        article = project.article_at(event.subject) or 0
        stages = [Stage(event.data["stage"])] if event.kind == Kind.DECISION else list(Stage)
        return any(
            is_hidden(outcomes(project, stage, event.question)[article], project.reviewer)
            for stage in stages
        )

    def _wording(self, event: Event) -> tuple[str, str]:
        data, action = event.data, _ACTIONS.get(Kind(event.kind), "")
        match event.kind:
            case Kind.DECISION | Kind.CONSENSUS:
                return _decision(event)
            case Kind.NOTE:
                return action, data["text"]
            case Kind.DRAW:
                return action, self._told({**data, "records": len(data["records"])})
            case Kind.STOP:
                then = from_json(Evidence, data["evidence"])
                rule = RULE_NAMES.get(then.rule, "no rule")
                read = f"{then.screened:,} of {then.total:,} read"
                return action, f"{read}; {data['excluded']:,} excluded; supported by {rule}"
            case Kind.CUTOFF:
                told = self._told({name: data[name] for name in ("name", "threshold", "articles")})
                return action, f"{told}. {loss_statement(recorded_loss(self._project, data))}"
            case Kind.HANDOVER if event.supersedes:
                return "Took back a share", self._told(data)
            case Kind.SETTING:
                return action, self._told({event.subject: data["value"]})
            case Kind.UNDO | Kind.REDO:
                step = self._project.log.batch(event.subject)
                first = len(self._opening)
                span = dict.fromkeys(str(first + own.id) for own in (*step[:1], *step[-1:]))
                return action, f"step {' to '.join(span)}" if step else ""
            case Kind.LINK | Kind.DISTINCT:
                other = self._project.records.id_of.get(data["other"])
                title = next(self._project.read_records([other])).title if other else ""
                why = _MERGED_BY.get(data.get("by", ""), "by a reviewer")
                return action, f"{why}; other record: {title}"
        return action, self._told(data)

    def _told(self, data: Mapping[str, Any]) -> str:
        return "; ".join(
            f"{name.replace('_', ' ')}: {self._value(value)}"
            for name, value in data.items()
            if name not in _UNTOLD and value not in ("", None, {})
        )

    def _value(self, value: object) -> str:
        if isinstance(value, dict):
            return f"({self._told(value)})"
        if isinstance(value, list):
            return ", ".join(map(self._value, value))
        if isinstance(value, bool):
            return "yes" if value else "no"
        return self._names.get(str(value), str(value))


def _time(stamp: str) -> str:
    return stamp[:19].replace("T", " ")


def _decision(event: Event) -> tuple[str, str]:
    data = event.data
    verdict = data["verdict"].capitalize() or "Cleared"
    if event.kind == Kind.CONSENSUS:
        return f"Consensus: {verdict.lower()}", data["reason"]
    if data["origin"] == "automation":
        return f"{verdict} by automation", data["detail"]
    return verdict, "; ".join(filter(None, (data["reason"], _ORIGINS.get(data["origin"]))))
