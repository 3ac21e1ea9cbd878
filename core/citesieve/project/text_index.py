"""The FTS5 index of a project's records. Records never change, so it only grows."""

import itertools
import math
import re
from collections.abc import Iterable, Sequence

from sqlite_utils import Database

from citesieve.article import Article
from citesieve.errors import CiteSieveError
from citesieve.project.bulk import Rows
from citesieve.query.index import COLUMNS, KEYS, KeyRange
from citesieve.stored import decode
from citesieve.text.wildcards import expression

# Raise this when what is indexed changes, the bundled MeSH included.
VERSION = 2

_MAX_SPELLINGS = 5_000
_KEYS_PER_MATCH = 50
_TABLES = {
    "cache_words": f"fts5({', '.join(COLUMNS)}, content='', columnsize=0, tokenize=ascii)",
    "cache_keys": (
        "fts5(keys, content='', columnsize=0, detail=none, tokenize=\"ascii tokenchars '_:/'\")"
    ),
    "cache_word_list": "fts5vocab(cache_words, row)",
    "cache_key_list": "fts5vocab(cache_keys, row)",
    "cache_key_holders": "fts5vocab(cache_keys, instance)",
}


def create(db: Database) -> None:
    for table, definition in _TABLES.items():
        db.conn.execute(f"CREATE VIRTUAL TABLE IF NOT EXISTS {table} USING {definition}")


def drop(db: Database) -> None:
    for table in reversed(_TABLES):
        db.conn.execute(f"DROP TABLE IF EXISTS {table}")


def rows(records: Sequence[tuple[int, Article]]) -> Rows:
    """What indexes each record under its id. Ascending ids are the fastest."""
    columns, keys = list(COLUMNS.values()), list(KEYS.values())
    return {
        f"cache_words(rowid, {', '.join(COLUMNS)})": [
            [record, *[text(article) for text in columns]] for record, article in records
        ],
        "cache_keys(rowid, keys)": [
            (record, " ".join([of(article) for of in keys])) for record, article in records
        ],
    }


class TextIndex:
    """The `citesieve.query.index.Index` of a project. It answers with record ids."""

    def __init__(self, db: Database) -> None:
        self._db = db

    def phrase(self, columns: Sequence[str], words: Sequence[str]) -> set[int]:
        spellings = [self._spellings(word) for word in words]
        if math.prod(map(len, spellings)) > _MAX_SPELLINGS:
            raise CiteSieveError(
                f"“{' '.join(words)}” can be spelled in more than {_MAX_SPELLINGS:,} ways here. "
                "Give more letters before each *."
            )
        found: set[int] = set()
        for spelled in itertools.product(*spellings):
            found.update(self._matching(columns, " + ".join(spelled)))
        return found

    def near(self, columns: Sequence[str], words: Sequence[str], between: int) -> set[int]:
        quoted = " ".join(f'"{word}"' for word in words)
        return set(self._matching(columns, f"NEAR({quoted}, {between})"))

    def keyed(self, ranges: Iterable[KeyRange]) -> set[int]:
        found: set[int] = set()
        select = "SELECT json_group_array(doc) FROM cache_key_holders WHERE term BETWEEN ? AND ?"
        single = []
        for within in ranges:
            if within.low == within.high:
                single.append(f'"{within.low}"')
            else:
                found.update(self._numbers(select, within))
        # An exploded heading is thousands of keys, which MATCH finds 30 times faster.
        select = "SELECT json_group_array(rowid) FROM cache_keys WHERE cache_keys MATCH ?"
        for start in range(0, len(single), _KEYS_PER_MATCH):
            found.update(
                self._numbers(select, [" OR ".join(single[start : start + _KEYS_PER_MATCH])])
            )
        return found

    def keys(self, within: KeyRange, limit: int | None = None) -> list[str]:
        return self._terms("cache_key_list", within, limit)

    def _terms(self, table: str, within: KeyRange, limit: int | None = None) -> list[str]:
        select = f"SELECT term FROM {table} WHERE term BETWEEN ? AND ? LIMIT ?"
        return [term for (term,) in self._db.conn.execute(select, (*within, limit or -1))]

    def _spellings(self, word: str) -> list[str]:
        """The word in FTS5's syntax, which has a wildcard only at the end of a word."""
        start, wildcard, rest = word.partition("*")
        if start and not rest:
            return [f'"{start}"{wildcard}']
        fits = re.compile(expression(word, "$")).match
        terms = self._terms("cache_word_list", KeyRange.starting(start))
        return [f'"{term}"' for term in terms if fits(term)]

    def _matching(self, columns: Sequence[str], condition: str) -> list[int]:
        select = "SELECT json_group_array(rowid) FROM cache_words WHERE cache_words MATCH ?"
        return self._numbers(select, [f"{{{' '.join(columns)}}}: {condition}"])

    def _numbers(self, select: str, parameters: Sequence[str]) -> list[int]:
        # One JSON array crosses into Python several times faster than a row for each record.
        return decode(list[int], self._db.conn.execute(select, parameters).fetchall()[0][0])
