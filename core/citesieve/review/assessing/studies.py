"""The method studies, on the question's own decisions."""

from dataclasses import replace

from citesieve.evaluation.results import Study, StudyKind
from citesieve.learning.settings import Settings
from citesieve.progress import Progress, silent
from citesieve.project.project import Project
from citesieve.reporting.claim_text import NOT_A_FAIR_SAMPLE
from citesieve.state.corpus import labelled_corpus
from citesieve.state.fair_samples import are_fair


def study(
    project: Project, kind: StudyKind, settings: Settings, progress: Progress = silent
) -> Study:
    # scikit-learn takes seconds to import, and the window imports this module.
    from citesieve.evaluation.studies import run_study

    labelled = labelled_corpus(project, progress)
    result = run_study(kind, labelled.corpus, labelled.labels, settings, progress)
    if are_fair(project, labelled.ids.tolist()):
        return result
    return replace(result, caveats=(*result.caveats, NOT_A_FAIR_SAMPLE))
