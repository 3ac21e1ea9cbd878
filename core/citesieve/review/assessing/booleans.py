"""Setting the Boolean filters beside a learned filter, on the same articles."""

from collections.abc import Iterator, Sequence

import numpy as np

from citesieve.evaluation.comparison import Match, compare
from citesieve.evaluation.results import BooleanResult
from citesieve.learning.arrays import Flags, Floats
from citesieve.progress import Progress, silent
from citesieve.project.facts import Fact
from citesieve.project.project import Project
from citesieve.query.published import PublishedFilter, published_filters
from citesieve.review.questions import set_settings
from citesieve.state.protocol import questions, setting
from citesieve.state.queries import saved_queries, search

_CATEGORY_SETTING = "boolean_category"
_CATEGORY_STEMS = {
    "diagnos": "diagnosis",
    "etiolog": "etiology",
    "prognos": "prognosis",
    "predict": "prediction",
}
_MATCHED_ON = {
    "broad": (Match.SENSITIVITY,),
    "sensitive": (Match.SENSITIVITY,),
    "narrow": (Match.SPECIFICITY,),
    "precise": (Match.SPECIFICITY,),
}


def chosen_category(project: Project) -> str:
    """The Boolean filters that the question is compared with; at first, what its name suggests."""
    name = questions(project)[project.question].casefold()
    suggested = next((_CATEGORY_STEMS[stem] for stem in _CATEGORY_STEMS if stem in name), "therapy")
    return str(setting(project, _CATEGORY_SETTING, suggested))


def choose_category(project: Project, category: str) -> None:
    if category != chosen_category(project):
        set_settings(project, {_CATEGORY_SETTING: category})


def boolean_results(
    project: Project,
    articles: Sequence[int],
    included: Flags,
    scores: Floats,
    progress: Progress = silent,
) -> tuple[BooleanResult, ...]:
    """A broad filter is matched on sensitivity, a narrow one on specificity, any other on both."""
    rivals = list(_rivals(project))
    results = []
    for done, (rival, category, matches) in enumerate(rivals):
        progress("Running the Boolean filters", done, len(rivals))
        found = search(project, rival.text).articles
        selected = np.array([article in found for article in articles], dtype=bool)
        results.append(
            BooleanResult(
                rival.name,
                rival.title,
                category,
                rival.purpose,
                is_clinical_query=bool(rival.category),
                comparisons=tuple(compare(match, included, scores, selected) for match in matches),
                warnings=tuple(_missing_indexing(project, rival, articles)),
            )
        )
    return tuple(results)


def _rivals(project: Project) -> Iterator[tuple[PublishedFilter, str, tuple[Match, ...]]]:
    for published in published_filters().values():
        category, _, variant = published.name.partition("-")
        yield published, category, _MATCHED_ON.get(variant, tuple(Match))
    for name, text in saved_queries(project).items():
        yield PublishedFilter(name, name, text, source="", purpose=""), "saved", tuple(Match)


def _missing_indexing(
    project: Project, rival: PublishedFilter, articles: Sequence[int]
) -> Iterator[str]:
    needs = (
        (rival.needs_mesh, Fact.HAS_MESH, "MeSH headings"),
        (rival.needs_publication_types, Fact.HAS_PUBLICATION_TYPES, "publication types"),
    )
    for is_needed, fact, name in needs:
        having = project.facts(fact)
        if is_needed and (lacking := sum(article not in having for article in articles)):
            yield (
                f"{lacking:,} of {len(articles):,} articles have no {name}, so Boolean terms "
                "that need them can miss articles here that they would find in PubMed."
            )
