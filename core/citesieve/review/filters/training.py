"""Training a filter on the question's decisions."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from citesieve.errors import CiteSieveError
from citesieve.evaluation.measuring import performance_of
from citesieve.files import together
from citesieve.learning.coverage import field_shares
from citesieve.learning.filterfile import write_filter
from citesieve.learning.heldout import HeldOut
from citesieve.learning.kept import Figures, KeptFilter, Provenance
from citesieve.learning.settings import Settings
from citesieve.learning.thresholds import recall_claim
from citesieve.mesh.vocabulary import MESH_YEAR
from citesieve.progress import Progress, silent
from citesieve.project.artifacts import now
from citesieve.project.project import Project
from citesieve.review.filters.keeping import keep_filter
from citesieve.state.corpus import LabelledCorpus, labelled_corpus, labels_digest, training_stage
from citesieve.state.filters import FilterSummary
from citesieve.state.protocol import protocol, questions
from citesieve.version import VERSION

STARTING_UTILITIES = (5.0, 10.0, 20.0, 50.0, 100.0)


def question_settings(project: Project) -> Settings:
    return Settings(utility=protocol(project).utility)


def train(
    project: Project,
    settings: Settings,
    name: str = "",
    progress: Progress = silent,
    save_as: Path | None = None,
) -> FilterSummary:
    """Build a filter from every decision, keep it, and score every article with it."""
    labelled = labelled_corpus(project, progress)
    kept = build_filter(project, labelled, settings, name, progress)
    labels = dict(zip(labelled.ids.tolist(), labelled.labels.tolist(), strict=True))
    with together():
        if save_as:
            write_filter(kept, save_as)
        return keep_filter(project, kept, labels_digest(labels), progress)


def build_filter(
    project: Project,
    labelled: LabelledCorpus,
    settings: Settings,
    name: str = "",
    progress: Progress = silent,
) -> KeptFilter:
    """Cross-validate on these decisions, then fit on them all. Nothing is stored."""
    # scikit-learn takes seconds to import, and the window imports this module.
    from citesieve.learning.crossval import cross_validate
    from citesieve.learning.fitting import fit

    _require_terms(labelled, settings)
    held_out = cross_validate(labelled.corpus, labelled.labels, settings, progress)
    progress("Training on every decision")
    trained = fit(labelled.corpus, labelled.labels, settings, progress)
    provenance = Provenance(
        created=now(),
        software=f"CiteSieve {VERSION}",
        mesh_year=MESH_YEAR,
        project=project.path.stem,
        question=questions(project)[project.question],
        stage=training_stage(project).value,
        ranked=int(labelled.ranked.sum()),
        field_shares=field_shares(labelled.corpus),
    )
    return KeptFilter(
        name.strip() or _default_name(settings),
        replace(trained, threshold=held_out.threshold),
        held_out,
        tuple(labelled.identities),
        provenance,
        figures_of(held_out, settings),
    )


def preview_utilities(
    project: Project,
    settings: Settings,
    utilities: Sequence[float] = STARTING_UTILITIES,
    progress: Progress = silent,
) -> dict[float, Figures]:
    """The held-out figures that training at each U_r would give."""
    from citesieve.learning.crossval import cross_validate

    labelled = labelled_corpus(project, progress)
    _require_terms(labelled, settings)
    previews: dict[float, Figures] = {}

    def report(step: str, done: int = 0, total: int = 0) -> None:
        share = (len(previews) + done / max(1, total)) / len(utilities)
        progress("Testing each starting value", round(100 * share), 100)

    for utility in utilities:
        tried = replace(settings, utility=utility, target_recall=None)
        held_out = cross_validate(labelled.corpus, labelled.labels, tried, report)
        previews[utility] = figures_of(held_out, tried)
    return previews


def figures_of(held_out: HeldOut, settings: Settings) -> Figures:
    performance = performance_of(held_out, settings)
    point = performance.at()
    claim = recall_claim(
        held_out.scores, held_out.labels, held_out.threshold, settings.target_recall
    )
    return Figures(
        claim.includes,
        point.counts.excludes,
        claim.found,
        claim.lower_bound,
        claim.more_includes,
        point.reading_load,
        point.normalized_utility,
        tuple(performance.fold_aucs),
    )


def _require_terms(labelled: LabelledCorpus, settings: Settings) -> None:
    corpus = labelled.corpus
    if len(corpus) and not any(corpus.has(field).any() for field in settings.fields_used):
        raise CiteSieveError(
            "The decided articles have nothing in the chosen fields. Choose more fields."
        )


def _default_name(settings: Settings) -> str:
    target = settings.target_recall
    aim = f"recall {100 * target:g}%" if target else f"U_r {settings.utility:g}"
    return f"{settings.recipe.capitalize()}, {aim}"
