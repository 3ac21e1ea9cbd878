"""Taking over the decisions, reasons and notes that a file holds."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from citesieve.article import Stage, Verdict
from citesieve.formats.columns import ColumnChoice
from citesieve.formats.entries import Problem
from citesieve.formats.labels import final_label, label_key
from citesieve.formats.reading import read_file
from citesieve.progress import Progress, silent
from citesieve.project.events import Origin, Retrieval
from citesieve.project.project import Project
from citesieve.review.questions import set_settings
from citesieve.review.screening import decisions
from citesieve.review.screening.full_text import set_retrieval
from citesieve.review.screening.sampling import state_as_sample
from citesieve.review.screening.tagging import LONGEST_TAG, set_tag
from citesieve.review.sources.label_plans import (
    AUTOMATED,
    CONSENSUS,
    OWN_PREFIXES,
    STOP_REASON,
    LabelPlan,
    Rule,
)
from citesieve.review.sources.locating import Locator, describe
from citesieve.review.team.people import reviewer_named
from citesieve.state.outcomes import Status
from citesieve.state.reports import reports
from citesieve.state.seat import notes, outcomes
from citesieve.wording import counted

_Slot = tuple[int, Stage, str]
"""An article, a stage and a reviewer's name."""
_Ruling = tuple[Verdict, str, Origin]


@dataclass
class TakenOver:
    """`changed` counts earlier decisions of the same reviewer that the file overruled."""

    verdicts: Counter[Verdict] = field(default_factory=Counter)
    notes: int = 0
    changed: int = 0
    matched: int = 0
    unmatched: list[Problem] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)

    def __str__(self) -> str:
        counts = ", ".join(f"{self.verdicts[verdict]:,} {verdict}" for verdict in Verdict)
        text = f"Taken over: {counts}; {counted(self.notes, 'note')}."
        if self.changed:
            text += f" Replaced: {counted(self.changed, 'earlier decision')}."
        return text


class Rulings:
    """What a file says about each article, gathered while it is read and then stored at once."""

    def __init__(self, plan: LabelPlan) -> None:
        self._rules: dict[str, dict[str, Rule]] = defaultdict(dict)
        for rule in plan.rules:
            self._rules[rule.column][rule.value] = rule
        self._note_column = plan.note_column
        self._rulings: dict[_Slot, _Ruling] = {}
        self._contradicted: dict[_Slot, str] = {}
        self._notes: dict[int, list[str]] = defaultdict(list)
        self._tagged: dict[str, list[int]] = defaultdict(list)
        self._not_retrieved: list[int] = []
        self._unfinished: dict[Stage, list[int]] = defaultdict(list)

    def add(self, articles: Iterable[int], extras: Mapping[str, str], place: str) -> None:
        for article in articles:
            if note := extras.get(self._note_column, "").strip():
                self._notes[article].append(note)
            if "retrieval" in extras:
                for name in filter(None, map(str.strip, extras.get("tags", "").split(";"))):
                    self._tagged[name[:LONGEST_TAG]].append(article)
            if extras.get("retrieval") == Retrieval.NOT_RETRIEVED:
                self._not_retrieved.append(article)
            for stage, prefix in OWN_PREFIXES.items():
                if extras.get(f"{prefix}decision") == Status.UNFINISHED:
                    self._unfinished[stage].append(article)
            for column, rules in self._rules.items():
                rule = rules.get(label_key(extras.get(column, "")))
                if rule is None or rule.verdict is None or self._only_sums_up(rule, extras):
                    continue
                origin = Origin.AUTOMATION if rule.value == AUTOMATED else Origin.IMPORTED
                ruling = rule.verdict, extras.get(rule.reason_column, ""), origin
                slot = article, rule.stage, rule.reviewer
                if self._rulings.setdefault(slot, ruling)[0] != rule.verdict:
                    self._contradicted[slot] = place

    @property
    def screened(self) -> set[int]:
        """The records that a person decided."""
        return {slot[0] for slot, ruling in self._rulings.items() if ruling[2] == Origin.IMPORTED}

    def _only_sums_up(self, rule: Rule, extras: Mapping[str, str]) -> bool:
        """Our own files repeat the outcome as 1 or 0, which counts only where it was edited."""
        has_more = any("decision" in column for column in self._rules)
        return has_more and rule.column.endswith("label") and rule.value == final_label(extras)

    def store(self, project: Project, result: TakenOver) -> None:
        for slot, place in self._contradicted.items():
            del self._rulings[slot]
            reason = "contradicts another decision on the same article; neither was taken over"
            result.problems.append(Problem(place, reason))
        result.verdicts.update(verdict for verdict, _, _ in self._rulings.values())
        self._pass_abstract_stage(project)
        alike: dict[tuple[Stage, str, _Ruling], list[int]] = defaultdict(list)
        for (article, stage, name), ruling in self._rulings.items():
            alike[stage, name, ruling].append(article)
        for (stage, name, ruling), articles in alike.items():
            result.changed += _decide(project, articles, stage, name, ruling)
        for article, texts in self._notes.items():
            earlier = notes(project, article).get(project.reviewer, "")
            if new := [text for text in dict.fromkeys(texts) if text not in earlier]:
                decisions.write_note(project, article, "\n".join([earlier, *new]))
                result.notes += 1
        self._store_retrieval(project)
        for name, articles in self._tagged.items():
            set_tag(project, articles, name)
        result.problems += self._no_longer_unfinished(project)

    def _store_retrieval(self, project: Project) -> None:
        """Without it these would be back on the included list. What is known here is kept."""
        known = reports(project) if self._not_retrieved else {}
        sought = [
            article
            for article in self._not_retrieved
            if article in known and known[article].retrieval == Retrieval.SOUGHT
        ]
        set_retrieval(project, sought, Retrieval.NOT_RETRIEVED)

    def _no_longer_unfinished(self, project: Project) -> Iterator[Problem]:
        """A file does not say how many must screen, so the project's own rule applies."""
        for stage, articles in self._unfinished.items():
            view = outcomes(project, stage)
            alone = [a for a in articles if view[a].verdict and len(view[a].decisions) == 1]
            if alone:
                yield Problem(
                    f"column “{OWN_PREFIXES[stage]}decision”",
                    f"{counted(len(alone), 'article')} awaited a second screener, but this "
                    "project asks for only one. Team > Reviewers changes that",
                )

    def _pass_abstract_stage(self, project: Project) -> None:
        """An article whose full text was judged had passed on its title and abstract."""
        screened = {article for article, stage, _ in self._rulings if stage == Stage.ABSTRACT}
        screened.update(outcomes(project).decided)
        for article, _, name in list(self._rulings):
            if article not in screened:
                self._rulings[article, Stage.ABSTRACT, name] = Verdict.INCLUDE, "", Origin.IMPORTED


def _decide(project: Project, articles: list[int], stage: Stage, name: str, ruling: _Ruling) -> int:
    """Returns how many earlier decisions this overruled."""
    verdict, reason, origin = ruling
    if name == CONSENSUS:
        for article in articles:
            decisions.record_consensus(project, article, verdict, stage=stage, reason=reason)
        return 0
    reviewer = reviewer_named(project, name) if name else project.reviewer
    before = outcomes(project, stage)
    earlier = {article: before[article].by(reviewer) for article in articles}
    new = [
        article
        for article, own in earlier.items()
        if own is None
        or (origin != Origin.AUTOMATION and (own.verdict != verdict or reason not in own.reason))
    ]
    detail = ""
    if origin == Origin.AUTOMATION:
        detail, reason = "stop" if reason == STOP_REASON else "filter", ""
    decisions.decide(
        project,
        new,
        verdict,
        stage=stage,
        reason=reason,
        origin=origin,
        detail=detail,
        reviewer=reviewer,
    )
    return sum(bool((own := earlier[article]) and own.verdict != verdict) for article in new)


def take_over(
    project: Project,
    path: Path,
    plan: LabelPlan,
    columns: ColumnChoice | None = None,
    progress: Progress = silent,
    encoding: str = "",
) -> TakenOver:
    """Match the file's rows to the project's articles, which stay as they are. One undo step."""
    locator, rulings, result = Locator(project, progress), Rulings(plan), TakenOver()
    for item in read_file(path, columns, progress, encoding=encoding):
        if isinstance(item, Problem):
            result.problems.append(item)
        elif (found := locator.locate(item.article)).articles:
            result.matched += 1
            rulings.add(found.articles, item.extras, item.place)
        else:
            reason = f"{describe(item.article)} {found.why_not}"
            result.unmatched.append(Problem(item.place, reason))
    progress("Storing decisions")
    with project.action(f"take over decisions from {path.name}"):
        before = len(project.log.events)
        rulings.store(project, result)
        if plan.is_random:
            state_as_sample(project, rulings.screened)
        if len(project.log.events) > before:
            # Undo knows whose step it is by the last event, and the decisions may be others'.
            set_settings(project, {"taken_over_from": path.name})
    return result
