"""Whether articles have the fields that a filter learned from."""

from collections.abc import Mapping

from citesieve.learning.kept import KeptFilter
from citesieve.learning.settings import FIELD_NAMES
from citesieve.learning.terms import Corpus

_NOTABLE_GAP = 0.2


def field_shares(corpus: Corpus) -> dict[str, float]:
    return {name: float(corpus.has(name).sum()) / max(1, len(corpus)) for name in FIELD_NAMES}


def fields_relied_on(kept: KeptFilter) -> list[str]:
    """Those that gave the filter at least one term."""
    return [name for block in kept.filter.features.blocks if block.terms for name in block.fields]


def lacking_fields(kept: KeptFilter, shares: Mapping[str, float]) -> list[str]:
    """A warning for each field that these records have much less often than the training ones."""
    trained = kept.provenance.field_shares
    return [
        f"{1 - shares[name]:.0%} of these records have no {FIELD_NAMES[name]}, against "
        f"{1 - trained[name]:.0%} of those that trained the filter. Their scores are less "
        "reliable than its held-out figures suggest."
        for name in fields_relied_on(kept)
        if trained.get(name, 0) - shares[name] > _NOTABLE_GAP
    ]
