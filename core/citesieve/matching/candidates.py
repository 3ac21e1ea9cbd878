"""The pairs of records worth comparing. Their number grows in step with the records."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping
from zlib import crc32

from citesieve.matching.citation import Citation

_TITLE_END = 20
_NEIGHBOURS = 10


def _keys(record: Citation) -> Iterator[Hashable]:
    for title in filter(None, (record.title, record.other_title)):
        if title.letters:
            yield title.letters[:_TITLE_END]
            yield title.letters[-_TITLE_END:]
    yield from filter(None, (record.pmid, record.doi, record.abstract, record.registration))
    if record.first_page:
        yield record.volume, record.first_page
    if record.surnames:
        yield record.surnames[0][-1], record.year
        if len(record.surnames) > 1:
            yield record.surnames[0][-1], record.surnames[1][-1]


def key_hashes(record: Citation) -> set[int]:
    """Two records that are ever a candidate pair have one of these in common."""
    return {crc32(ascii(key).encode()) for key in _keys(record)}


def candidate_pairs(citations: Mapping[int, Citation]) -> Iterator[tuple[int, int]]:
    """Records that share a key, each pair once.

    Where very many share one, a record meets only its neighbours in order of title.
    """

    def order(record: int) -> tuple[str, int, int, int]:
        cited = citations[record]
        return cited.title.letters, cited.year, cited.volume, cited.first_page

    latest: dict[Hashable, list[int]] = defaultdict(list)
    for record in sorted(citations, key=order):
        met: set[int] = set()
        for key in set(_keys(citations[record])):
            block = latest[key]
            met.update(block[-_NEIGHBOURS:])
            block.append(record)
        for other in met:
            yield (other, record) if other < record else (record, other)
