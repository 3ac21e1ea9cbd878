"""Single terms that nearly settle the question, as a publication type does for a study design.

tf-idf makes such a term faint, because it is common. Lengthening it before the fit lets the SVM
neglect the text, and lose the includes that lack it. So it is added to the margin afterwards.
"""

from dataclasses import dataclass

import numpy as np

from citesieve.learning.arrays import Flags, Floats
from citesieve.learning.features import Features, chi_square
from citesieve.learning.terms import WORD_FIELDS, Corpus

_MOST_TERMS = 10
_FEWEST_ARTICLES = 10
_LEAST_CORRELATION = 0.3
_STANDARD_ERRORS = 3
_MARGIN_A_CORRELATION = 2.5


@dataclass(frozen=True)
class Decisive:
    """Adds `weight` × (1 if present, else 0, less `centre`) to every member's margin."""

    fields: tuple[str, ...]
    term: str
    spelling: str
    weight: float
    centre: float

    def margins(self, corpus: Corpus) -> Floats:
        """Nothing for an article that lacks the field: it may not have been indexed yet."""
        (column,) = corpus.vocabulary(self.fields[0]).columns([self.term])
        counts = corpus.counts(self.fields)
        is_present = np.zeros(len(corpus))
        if column >= 0:
            is_present = (counts[:, [column]].toarray()[:, 0] > 0).astype(float)
        return np.where(np.diff(counts.indptr) > 0, self.weight * (is_present - self.centre), 0.0)


def learn_decisive(corpus: Corpus, labels: Flags, features: Features) -> tuple[Decisive, ...]:
    """The terms whose correlation with the label is high even at its lower confidence limit."""
    size, includes = len(labels), int(labels.sum())
    floor = _LEAST_CORRELATION + _STANDARD_ERRORS / np.sqrt(min(includes, size - includes))
    if floor >= 1:
        return ()
    found = []
    has_words = any(block.fields == WORD_FIELDS for block in features.blocks)
    for block in features.blocks:
        if has_words and block.fields == ("title",):
            continue
        counts, vocabulary = corpus.counts(block.fields), corpus.vocabulary(block.fields[0])
        articles_with = np.bincount(counts.indices, minlength=counts.shape[1])
        includes_with = np.bincount(counts[labels].indices, minlength=counts.shape[1])
        excess = np.sqrt(chi_square(includes_with, articles_with, includes, size) / size) - floor
        for column in np.flatnonzero((excess > 0) & (articles_with >= _FEWEST_ARTICLES)).tolist():
            of_includes = includes_with[column] / includes
            of_excludes = (articles_with[column] - includes_with[column]) / (size - includes)
            weight = _MARGIN_A_CORRELATION * excess[column] * np.sign(of_includes - of_excludes)
            names = vocabulary.terms[column], vocabulary.spellings[column]
            centre = (of_includes + of_excludes) / 2
            found.append(Decisive(block.fields, *names, float(weight), float(centre)))
    return tuple(sorted(found, key=lambda each: -abs(each.weight))[:_MOST_TERMS])
