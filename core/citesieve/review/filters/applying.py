"""Streaming a file of records through a saved filter."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from citesieve.errors import CiteSieveError
from citesieve.formats import own_table
from citesieve.formats.entries import Entry
from citesieve.formats.reading import read_file
from citesieve.learning.coverage import lacking_fields
from citesieve.learning.filterfile import read_filter
from citesieve.learning.settings import FIELD_NAMES
from citesieve.learning.terms import count_terms
from citesieve.progress import Progress, silent
from citesieve.project.shelf import chunks
from citesieve.wording import counted

_PROBLEMS_LISTED = 5


@dataclass
class Applied:
    records: int = 0
    predicted_includes: int = 0
    unreadable: int = 0
    warnings: list[str] = field(default_factory=list)


def apply_filter(
    filter_path: Path, source: Path, target: Path, progress: Progress = silent
) -> Applied:
    """Write every record, in file order, with its score. A thousand are in memory at a time."""
    if target.resolve() in (source.resolve(), filter_path.resolve()):
        raise CiteSieveError(f"{target.name} is one of the inputs. Choose another output file.")
    kept = read_filter(filter_path)
    result, filled = Applied(), Counter[str]()

    def readable() -> Iterator[Entry]:
        for item in read_file(source, progress=progress):
            if isinstance(item, Entry):
                yield item
                continue
            result.unreadable += item.lost
            if len(result.warnings) < _PROBLEMS_LISTED:
                result.warnings.append(f"Not scored: {item}" if item.lost else str(item))

    def scored() -> Iterator[Entry]:
        for entries in chunks(readable()):
            corpus = count_terms([entry.article for entry in entries])
            filled.update({name: int(corpus.has(name).sum()) for name in FIELD_NAMES})
            columns = (column.tolist() for column in kept.filter.score(corpus))
            for entry, score, votes, predicted in zip(entries, *columns, strict=True):
                result.records += 1
                result.predicted_includes += predicted
                cells = repr(score), str(votes), "include" if predicted else "exclude"
                yield Entry(
                    entry.article,
                    entry.place,
                    dict(zip(own_table.SCORE_COLUMNS, cells, strict=True)),
                )

    notes = own_table.write(target, scored(), own_table.SCORE_COLUMNS)
    shares = {name: filled[name] / result.records for name in FIELD_NAMES}
    if result.unreadable:
        notes.append(f"{target.name} lacks {counted(result.unreadable, 'unreadable record')}.")
    result.warnings += lacking_fields(kept, shares) + notes
    return result
