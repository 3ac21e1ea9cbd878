"""The live order of a reviewer's unread articles, learned from their own decisions alone."""

from dataclasses import dataclass
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from citesieve.article import Verdict
from citesieve.progress import Progress, silent
from citesieve.project.project import Project
from citesieve.ranking.ranker import Hints, Ranker
from citesieve.state.protocol import protocol
from citesieve.state.scores import current_scores
from citesieve.state.seat import outcomes

_AHEAD = 500
_EXPLAINED = 2


@dataclass(frozen=True)
class _Rows:
    ranker: Ranker
    articles: list[int]
    row_of: dict[int, int]


def rank(
    project: Project, shown: int | None = None, progress: Progress = silent
) -> tuple[list[int], dict[int, list[tuple[str, float]]]]:
    """The next articles, best first, and the terms that place `shown` and the first few."""
    rows = _rows(project, progress)
    view, reviewer, rules = outcomes(project), project.reviewer, protocol(project)
    labels = {
        rows.row_of[article]: mine.verdict == Verdict.INCLUDE
        for article, outcome in view.decided.items()
        if (mine := outcome.by(reviewer)) and mine.verdict != Verdict.MAYBE
    }
    hints = Hints(
        rules.criteria, rules.include_keywords, rules.exclude_keywords, _prior(project, rows)
    )
    ranked = (rows.articles[row] for row in rows.ranker.rank(labels, hints))
    ahead = list(islice(filter(view.waits, ranked), _AHEAD))
    explained = [a for a in (shown, *ahead[:_EXPLAINED]) if a is not None and a in rows.row_of]
    return ahead, {article: rows.ranker.explain(rows.row_of[article]) for article in explained}


def _rows(project: Project, progress: Progress) -> _Rows:
    def build() -> _Rows:
        articles = project.catalog.articles
        texts = list(project.read_articles(articles, progress))
        progress("Learning the articles' words")
        return _Rows(Ranker(texts), articles, {a: row for row, a in enumerate(articles)})

    return project.memo("ranker", project.catalog, build)


def _prior(project: Project, rows: _Rows) -> NDArray[np.float64] | None:
    scores = current_scores(project)
    if scores is None:
        return None

    def build() -> NDArray[np.float64]:
        known = scores.by_article
        return np.array([known[a].score if a in known else scores.threshold for a in rows.articles])

    return project.memo("ranker prior", (scores, project.catalog), build)
