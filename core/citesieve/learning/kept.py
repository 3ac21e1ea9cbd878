"""A filter with what a reviewer needs to defend it: its origin and its held-out scores."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from citesieve.article import Article
from citesieve.learning.arrays import Flags
from citesieve.learning.filter import Filter
from citesieve.learning.heldout import HeldOut


class Identity(NamedTuple):
    """What recognises a training article again, in this project or another."""

    records: tuple[str, ...]
    pmid: str
    doi: str
    title_key: str


def identify(article: Article, records: Iterable[str] = ()) -> Identity:
    title_key = "".join(filter(str.isalnum, article.title.casefold()))
    return Identity(tuple(records), article.pmid, article.doi, title_key)


@dataclass(frozen=True)
class Provenance:
    """`ranked` counts the training decisions that were made in a model's order."""

    created: str
    software: str
    mesh_year: int
    project: str
    question: str
    stage: str
    ranked: int
    field_shares: dict[str, float]


@dataclass(frozen=True, eq=False)
class KeptFilter:
    """`trained_on` is in the order of `held_out`."""

    name: str
    filter: Filter
    held_out: HeldOut
    trained_on: tuple[Identity, ...]
    provenance: Provenance

    @cached_property
    def _keys(self) -> set[str]:
        return {key for identity in self.trained_on for key in _keys(identity)}

    def has_seen(self, identities: Sequence[Identity]) -> Flags:
        """Which articles trained it. In doubt one counts as seen, which only shrinks a test."""
        return np.array([not self._keys.isdisjoint(_keys(one)) for one in identities], dtype=bool)


def _keys(identity: Identity) -> list[str]:
    named = {"pmid": identity.pmid, "doi": identity.doi, "title": identity.title_key}
    return [*identity.records, *(f"{kind}:{value}" for kind, value in named.items() if value)]
