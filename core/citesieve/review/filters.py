"""The filters that a question keeps: listing, using, renaming, saving and loading them."""

import io
from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from citesieve.article import Stage
from citesieve.errors import CiteSieveError
from citesieve.learning.arrays import Integers
from citesieve.learning.coverage import field_shares, lacking_fields
from citesieve.learning.filter import Choice, Scored, Term
from citesieve.learning.filterfile import filter_bytes, parse_filter, read_filter, write_filter
from citesieve.learning.kept import Figures, KeptFilter, Provenance
from citesieve.learning.settings import Settings
from citesieve.learning.stored import from_json
from citesieve.progress import Progress, silent
from citesieve.project.artifacts import Artifact
from citesieve.project.log import Kind
from citesieve.project.project import Project
from citesieve.reporting.claim_text import NOT_A_FAIR_SAMPLE
from citesieve.review.corpus import project_corpus, tally
from citesieve.review.outcomes import outcomes
from citesieve.review.sampling import UNREAD
from citesieve.review.scores import FILTER_KIND, clear_scores, current_filter, store_scores
from citesieve.wording import unused_name

IMPORTED_CAVEAT = (
    "The filter was tested on another project's articles, so these figures describe those alone."
)


@dataclass(frozen=True)
class Details:
    """All that can be shown of a filter without unpacking it."""

    settings: Settings
    provenance: Provenance
    figures: Figures
    threshold: float
    choice: Choice | None
    fold_choices: tuple[Choice, ...]
    terms_for: tuple[Term, ...]
    terms_against: tuple[Term, ...]
    warnings: tuple[str, ...]
    labels_digest: str
    articles: int = 0
    """How many the project held at the time."""


@dataclass(frozen=True, kw_only=True)
class FilterSummary(Details):
    name: str
    is_current: bool
    is_fair: bool
    """Whether the held-out figures also describe the project's unread articles, if it has any."""

    @property
    def imported(self) -> bool:
        return not self.labels_digest

    @property
    def caveat(self) -> str:
        """Why the held-out figures may not describe this project's unread articles, if so."""
        if self.imported:
            return IMPORTED_CAVEAT
        return "" if self.is_fair else NOT_A_FAIR_SAMPLE


def list_filters(project: Project) -> list[FilterSummary]:
    """The current question's, oldest first."""
    current = current_filter(project)
    view = outcomes(project)
    is_all_read = not any(map(view.count, UNREAD))
    summaries = []
    for stored in _stored(project):
        details = from_json(Details, stored.meta)
        was_fair = details.provenance.is_fair and bool(details.labels_digest)
        if is_all_read:
            is_fair = was_fair or _is_up_to_date(project, details)
        else:
            # Articles added or decided since have made the unread ones other articles.
            is_same = details.articles == len(project.catalog.articles)
            is_fair = was_fair and is_same and _is_up_to_date(project, details)
        summaries.append(
            FilterSummary(
                **vars(details), name=stored.name, is_current=stored == current, is_fair=is_fair
            )
        )
    return summaries


def filter_summary(project: Project, name: str) -> FilterSummary:
    exact = _named(project, name).name
    return next(summary for summary in list_filters(project) if summary.name == exact)


def current_filter_name(project: Project) -> str | None:
    current = current_filter(project)
    return current.name if current else None


def load_filter(project: Project, name: str) -> KeptFilter:
    stored = _named(project, name)

    def unpack() -> KeptFilter:
        return parse_filter(io.BytesIO(project.artifacts.content(stored.uuid)), stored.name)

    return replace(project.memo("filter", stored.uuid, unpack), name=stored.name)


def is_outdated(project: Project, summary: FilterSummary) -> bool:
    """Whether decisions have changed since they trained the filter."""
    return not summary.imported and not _is_up_to_date(project, summary)


def _is_up_to_date(project: Project, details: Details) -> bool:
    return tally(project, Stage(details.provenance.stage)).digest == details.labels_digest


def free_name(project: Project, wanted: str) -> str:
    taken = {stored.name.casefold() for stored in _stored(project)}
    return unused_name(wanted, lambda name: name.casefold() in taken)


def keep_filter(
    project: Project, kept: KeptFilter, digest: str, progress: Progress = silent
) -> FilterSummary:
    """Store it under a free name and score every article. `digest` is empty for an outsider."""
    whole = project_corpus(project, progress)
    progress("Scoring every article")
    scored = kept.filter.score(whole.corpus)
    terms_for, terms_against = kept.filter.strongest_terms()
    details = Details(
        kept.filter.settings,
        kept.provenance,
        kept.figures,
        kept.filter.threshold,
        kept.filter.choice,
        kept.held_out.choices,
        tuple(terms_for),
        tuple(terms_against),
        tuple(lacking_fields(kept, field_shares(whole.corpus)) if len(whole.ids) else ()),
        digest,
        len(whole.ids),
    )
    name = free_name(project, " ".join(kept.name.split()) or "Filter")
    content = filter_bytes(replace(kept, name=name))
    with project.action():
        added = project.artifacts.add(FILTER_KIND, project.question, name, asdict(details), content)
        _store(project, added, kept, whole.ids, scored)
    return filter_summary(project, name)


def use_filter(project: Project, name: str, progress: Progress = silent) -> None:
    """Make it the current filter, and score every article with it."""
    kept = load_filter(project, name)
    whole = project_corpus(project, progress)
    progress("Scoring every article")
    _store(project, _named(project, name), kept, whole.ids, kept.filter.score(whole.corpus))


def score_articles(project: Project, progress: Progress = silent) -> None:
    """Bring the current filter's scores up to date, if there is a filter."""
    if name := current_filter_name(project):
        use_filter(project, name, progress)


def rename_filter(project: Project, name: str, new_name: str) -> None:
    stored, new_name = _named(project, name), " ".join(new_name.split())
    if not new_name:
        raise CiteSieveError("A filter needs a name.")
    if new_name.casefold() != stored.name.casefold() and free_name(project, new_name) != new_name:
        raise CiteSieveError(f"There is already a filter called {new_name}.")
    project.artifacts.rename(stored.uuid, new_name)


def exclusions(project: Project) -> list[Mapping[str, Any]]:
    """What is on record about each exclusion by a filter that stands, a colleague's too."""
    return [event.data for event in project.log.standing(Kind.CUTOFF, question=project.question)]


def delete_filter(project: Project, name: str) -> None:
    stored = _named(project, name)
    if any(step["filter"] == stored.uuid for step in exclusions(project)):
        raise CiteSieveError(
            f"{stored.name} has excluded articles, and the report must describe it. "
            "Undo that exclusion first."
        )
    with project.action():
        if stored == current_filter(project):
            clear_scores(project)
        project.artifacts.delete(stored.uuid)


def export_filter(project: Project, name: str, path: Path, progress: Progress = silent) -> None:
    progress("Saving the filter")
    save_filter(project, load_filter(project, name), path)


def save_filter(project: Project, kept: KeptFilter, path: Path) -> None:
    if path.exists() and path.samefile(project.path):
        raise CiteSieveError("That is the project itself. Choose another name for the filter.")
    write_filter(kept, path)


def import_filter(project: Project, path: Path, progress: Progress = silent) -> FilterSummary:
    return keep_filter(project, read_filter(path), "", progress)


def _stored(project: Project) -> list[Artifact]:
    return project.artifacts.of_kind(FILTER_KIND, project.question)


def _named(project: Project, name: str) -> Artifact:
    filters = _stored(project)
    for stored in filters:
        if stored.name.casefold() == name.casefold():
            return stored
    known = ", ".join(stored.name for stored in filters) or "none yet"
    raise CiteSieveError(f"There is no filter called {name}. This question has: {known}.")


def _store(
    project: Project, stored: Artifact, kept: KeptFilter, ids: Integers, scored: Scored
) -> None:
    scores, votes = scored.scores.tolist(), scored.votes.tolist()
    store_scores(project, stored.uuid, kept.filter.members, ids.tolist(), scores, votes)
