"""The terms that a built query may use, in PubMed's syntax."""

from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from itertools import islice

import numpy as np
from rapidfuzz.distance import Prefix

from citesieve.learning.arrays import Floats
from citesieve.learning.ready.model import shipped_model
from citesieve.learning.ready.wording import stem
from citesieve.learning.terms import WORD_FIELDS, Corpus, porter
from citesieve.mesh.vocabulary import explode_heading, headings, publication_types
from citesieve.text.stopwords import stopwords

TAGS = {WORD_FIELDS: "tiab", ("title",): "ti", ("mesh",): "mh", ("publication_types",): "pt"}
_MOST = 170
_FEWEST_ARTICLES = 5
# PubMed needs four letters before a *, but four stand for too many unrelated words.
_LETTERS_BEFORE_WILDCARD = 5
_SHORTEST_WORD = 3
_EVERYDAY_SHARE = 0.002
_UNTELLING_TYPES = ("journal_article", "english_abstract", "research_support")


@cache
def _empty_stems() -> frozenset[str]:
    listed = files("citesieve_resources") / "queries" / "empty-words.txt"
    lines = listed.read_text("utf-8").splitlines()
    empty = [word for line in lines if line[:1] != "#" for word in line.split()]
    return frozenset(map(porter(), [*empty, *stopwords()]))


@cache
def _words_of_headings() -> frozenset[str]:
    return frozenset(stem(word) for heading in headings() for word in heading.split("_"))


def _is_everyday(spelling: str) -> bool:
    """Common in abstracts on any subject, and in the name of no MeSH heading."""
    is_common = shipped_model().share_with(spelling) > _EVERYDAY_SHARE
    return is_common and stem(spelling) not in _words_of_headings()


def _word(term: str, spelling: str) -> str:
    is_plain = spelling.isascii() and spelling[0].isalpha() and len(spelling) >= _SHORTEST_WORD
    if term in _empty_stems() or not is_plain or _is_everyday(spelling):
        return ""
    start = spelling[: Prefix.similarity(term, spelling)]
    return f"{start}*" if len(start) >= _LETTERS_BEFORE_WILDCARD else spelling


def _written(fields: tuple[str, ...], term: str, spelling: str) -> list[str]:
    """A heading with others below it comes with and without them."""
    tag = TAGS[fields]
    if fields[0] in WORD_FIELDS:
        word = _word(term, spelling)
        return [f"{word}[{tag}]"] if word else []
    is_known = term in headings() and (term in publication_types()) == (tag == "pt")
    if not is_known or term.startswith(_UNTELLING_TYPES) or set(spelling) & set('"*/[]'):
        return []
    tags = [tag, "mh:noexp"] if tag == "mh" and len(explode_heading(term)) > 1 else [tag]
    return [f'"{spelling}"[{each}]' for each in tags]


def spelled_out(term: str, corpus: Corpus) -> str:
    """A truncated word with its commonest ending, as "rhinitis*" for "rhiniti*"."""
    start, wildcard, tag = term.partition("*")
    spellings = corpus.vocabulary("title").spellings if wildcard else []
    fitting = [spelling for spelling in spellings if spelling.startswith(start)]
    return f"{min(fitting, key=len)}*{tag}" if fitting else term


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
            yield from _written(fields, vocabulary.terms[column], vocabulary.spellings[column])

    return list(dict.fromkeys(islice(written(), _MOST)))
