"""The terms that a built query may use, in PubMed's syntax."""

from collections.abc import Iterator
from functools import cache
from importlib.resources import files

import numpy as np
from rapidfuzz.distance import Prefix

from citesieve.learning.arrays import Floats
from citesieve.learning.terms import WORD_FIELDS, Corpus, stem
from citesieve.mesh.vocabulary import headings, publication_types

TAGS = {WORD_FIELDS: "tiab", ("title",): "ti", ("mesh",): "mh:noexp", ("publication_types",): "pt"}
_MOST = 150
_FEWEST_ARTICLES = 5
# PubMed needs four letters before a *, but four stand for too many unrelated words.
_LETTERS_BEFORE_WILDCARD = 5
_SHORTEST_WORD = 3
_UNTELLING_TYPES = ("journal_article", "english_abstract", "research_support")


@cache
def _empty_stems() -> frozenset[str]:
    listed = files("citesieve_resources") / "queries" / "empty-words.txt"
    lines = listed.read_text("utf-8").splitlines()
    return frozenset(stem(word) for line in lines if line[:1] != "#" for word in line.split())


def _words(term: str, spelling: str) -> list[str]:
    if term in _empty_stems() or len(spelling) < _SHORTEST_WORD:
        return []
    if not (spelling.isascii() and spelling[0].isalpha()):
        return []
    start = spelling[: Prefix.similarity(term, spelling)]
    if len(start) >= _LETTERS_BEFORE_WILDCARD:
        return [f"{start}*"]
    return [spelling]


def _written(fields: tuple[str, ...], term: str, spelling: str) -> list[str]:
    if fields[0] in WORD_FIELDS:
        return _words(term, spelling)
    is_type = term in publication_types()
    if term not in headings() or is_type != (fields == ("publication_types",)):
        return []
    is_usable = not term.startswith(_UNTELLING_TYPES) and not set(spelling) & set('"*/[]')
    return [f'"{spelling}"'] if is_usable else []


def candidate_terms(corpus: Corpus, worth: Floats, used: tuple[str, ...]) -> list[str]:
    """Those that go most with an article's worth, in the fields used, best first."""
    size, ranked = len(corpus), []
    for fields in (fields for fields in TAGS if set(fields) <= set(used)):
        present = corpus.counts(fields).sign()
        holders = np.bincount(present.indices, minlength=present.shape[1])
        strength = (worth - worth.mean()) @ present / np.sqrt(holders * (1 - holders / size) + 1)
        strength[holders < min(_FEWEST_ARTICLES, size // 10 + 2)] = 0
        best = np.argsort(-strength, kind="stable")[: 3 * _MOST].tolist()
        ranked += [(strength[column], fields, column) for column in best if strength[column] > 0]

    def written() -> Iterator[str]:
        for _, fields, column in sorted(ranked, key=lambda entry: -entry[0]):
            vocabulary = corpus.vocabulary(fields[0])
            for text in _written(fields, vocabulary.terms[column], vocabulary.spellings[column]):
                yield f"{text}[{TAGS[fields]}]"

    return list(dict.fromkeys(written()))[:_MOST]
