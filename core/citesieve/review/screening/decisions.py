"""Deciding on articles, and writing notes on them."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from citesieve.article import Stage, Verdict
from citesieve.errors import CiteSieveError
from citesieve.project.log import Draft, Event, Kind
from citesieve.project.project import Project
from citesieve.state.notes import notes
from citesieve.state.outcomes import Origin, outcomes
from citesieve.wording import counted


def decide(
    project: Project,
    articles: Sequence[int],
    verdict: Verdict | None,
    *,
    stage: Stage = Stage.ABSTRACT,
    reason: str = "",
    origin: Origin = Origin.PICKED,
    detail: str = "",
    reviewer: str = "",
) -> None:
    """Replace one reviewer's decisions, by default those of the one at work. None clears them."""
    who = reviewer or project.reviewer
    if unknown := set(articles).difference(project.catalog.article_of):
        raise CiteSieveError(f"There is no article number {min(unknown)} in this project.")
    data = _data(verdict, stage, reason, origin, detail) | {"pool": project.catalog.pool}
    label = f"{verdict or 'clear'} {counted(len(articles), 'article')}"
    with project.action(label):
        project.append(*_replacements(project, Kind.DECISION, articles, data, who, of_all=False))


def record_consensus(
    project: Project,
    article: int,
    verdict: Verdict | None,
    *,
    stage: Stage = Stage.ABSTRACT,
    reason: str = "",
) -> None:
    """Settle an article for everyone; each screener's own decision is kept."""
    if stage == Stage.FULL_TEXT:
        given = (decision.reason for decision in outcomes(project, stage)[article].decisions)
        reasons = set(filter(None, given))
        reason = reason or (reasons.pop() if len(reasons) == 1 else "")
        check_full_text_verdict(verdict, reason)
    data = _data(verdict, stage, reason, Origin.PICKED, "")
    with project.action("record the consensus" if verdict else "clear the consensus"):
        project.append(
            *_replacements(project, Kind.CONSENSUS, [article], data, project.reviewer, of_all=True)
        )


def check_full_text_verdict(verdict: Verdict | None, reason: str) -> None:
    if verdict == Verdict.MAYBE:
        raise CiteSieveError("A full text is either included or excluded.")
    if verdict == Verdict.EXCLUDE and not reason.strip():
        raise CiteSieveError("Choose a reason: PRISMA asks for one for each full text excluded.")


def exclude_by_automation(project: Project, articles: Sequence[int], automation: str) -> None:
    """`automation` is "filter" or "stop". Any person's decision overrules it."""
    with project.action(f"exclude {counted(len(articles), 'article')} by automation"):
        decide(project, articles, Verdict.EXCLUDE, origin=Origin.AUTOMATION, detail=automation)


def _data(
    verdict: Verdict | None, stage: Stage, reason: str, origin: Origin, detail: str
) -> dict[str, object]:
    return {
        "stage": Stage(stage),
        "verdict": Verdict(verdict) if verdict else "",
        "reason": reason.strip() if verdict == Verdict.EXCLUDE else "",
        "origin": Origin(origin),
        "detail": detail,
    }


def _replacements(
    project: Project,
    kind: Kind,
    articles: Iterable[int],
    data: Mapping[str, object],
    reviewer: str,
    *,
    of_all: bool,
) -> Iterator[Draft]:
    """One event for each record that had a decision, so that none is lost if they are unmerged."""
    question, log = project.question, project.log
    catalog, uuid_of = project.catalog, project.records.uuid_of

    def in_slot(event: Event) -> bool:
        return (
            event.question == question
            and (of_all or event.reviewer == reviewer)
            and event.data.get("stage") == data.get("stage")
        )

    for article in articles:
        members = catalog.members(catalog.article_of[article])
        # A first decision goes to a record that counts, so that unmerging leaves it in sight.
        members = sorted(members, key=lambda record: not catalog.search_of(record).is_counted)
        subjects = [uuid_of[record] for record in members]
        earlier = {subject: list(filter(in_slot, log.all(kind, subject))) for subject in subjects}
        for subject in [subject for subject in subjects if earlier[subject]] or subjects[:1]:
            yield Draft(kind, subject, data, question, earlier[subject], reviewer)


def write_note(project: Project, article: int, text: str, reviewer: str = "") -> None:
    who = reviewer or project.reviewer
    with project.action():
        if text.strip() != notes(project, article).get(who, ""):
            data = {"text": text.strip()}
            project.append(*_replacements(project, Kind.NOTE, [article], data, who, of_all=False))
