"""The live ranker: which unread article is likeliest to be included."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.svm import LinearSVC

from citesieve.article import Article


@dataclass(frozen=True)
class Hints:
    """What is known before any decision. It gives the first order and fades as includes are found.

    Keywords are words or phrases, with `*` for any letters. `prior_scores` has one score a row.
    """

    criteria: str = ""
    include_keywords: Sequence[str] = ()
    exclude_keywords: Sequence[str] = ()
    prior_scores: Sequence[float] | NDArray[np.float64] | None = None


NO_HINTS = Hints()


class Ranker:
    """Orders a fixed list of articles, known by their rows, from the decisions so far."""

    def __init__(self, articles: Sequence[Article], seed: int = 0) -> None:
        self._vectorizer = TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True)
        texts = [f"{article.title} {article.abstract}" for article in articles]
        self._features = self._vectorizer.fit_transform([*texts, "none"])[:-1]
        self._shuffle = np.random.default_rng(seed).permutation(len(articles))
        self._weights = np.zeros(self._features.shape[1])

    def rank(self, labels: Mapping[int, bool], hints: Hints = NO_HINTS) -> NDArray[np.intp]:
        """The rows without a label, best first. A label is True for an include."""
        rows = sorted(labels)
        verdicts = np.array([labels[row] for row in rows], dtype=bool)
        includes = int(verdicts.sum())
        if 0 < includes < len(rows):
            weights = np.where(verdicts, 1.0, includes / (9.8 * (len(rows) - includes)))
            model = LinearSVC(C=0.11, dual=False)
            model.fit(self._features[rows], verdicts, weights / weights.mean())
            self._weights = model.coef_[0]
        else:
            wanted = re.sub(r"\*", "", " ".join([hints.criteria, *hints.include_keywords]))
            self._weights = self._vectorizer.transform([wanted]).toarray()[0]
            self._weights += self._features[rows].T @ np.where(verdicts, 1.0, -1.0)
        scores = self._features @ self._weights
        unread = self._shuffle[~np.isin(self._shuffle, rows)]
        return unread[np.argsort(-scores[unread], kind="stable")]

    def explain(self, row: int) -> list[tuple[str, float]]:
        """What counted most for (above 0) and against the row in the last ranking, best first."""
        features = self._features[row]
        names = self._vectorizer.get_feature_names_out()[features.indices]
        shares = features.data * self._weights[features.indices]
        terms = sorted(zip(names, shares.tolist(), strict=True), key=lambda term: -term[1])
        return [t for t in terms[:6] if t[1] > 0] + [t for t in terms[-6:] if t[1] < 0]
