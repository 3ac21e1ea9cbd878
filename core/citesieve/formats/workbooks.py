"""Finding the table of articles in an Excel workbook."""

import datetime
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from citesieve.formats.delimited import Row
from citesieve.formats.entries import Problem, UnreadableFile
from citesieve.formats.source import Source, check_unpacked_size
from citesieve.formats.tables import MAX_COLUMNS, Table, header_rank, table_from

LAST_SHEET_ROW = 1_048_576
MAX_UNPACKED_BYTES = 500_000_000
"""Lower than for other files, since a workbook's text is held in memory."""


@contextmanager
def _as_workbook() -> Iterator[None]:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # about styles and extensions, which are not read
            yield
    except UnreadableFile:
        raise
    except Exception as error:  # openpyxl lets whatever its parts raise through
        raise UnreadableFile(
            "it is a damaged workbook or archive. Save it again as .xlsx or .csv."
        ) from error


def workbook_table(source: Source) -> tuple[Table, list[Problem]]:
    """The first sheet with titles, and a word on the other sheets that have articles."""
    from openpyxl import load_workbook

    with _as_workbook():
        with zipfile.ZipFile(source.binary()) as archive:
            size = sum(member.file_size for member in archive.infolist())
            check_unpacked_size(size, MAX_UNPACKED_BYTES)
            if not any(name.startswith("xl/") for name in archive.namelist()):
                raise UnreadableFile(
                    "it is an archive or a document, not an Excel workbook. Unpack an archive "
                    "and import the RIS or CSV file in it; save a spreadsheet as .xlsx or .csv."
                )
        workbook = load_workbook(source.binary(), read_only=True, data_only=True, keep_links=False)
        sheets = sorted(workbook.worksheets, key=lambda sheet: sheet.sheet_state != "visible")
        tables = {sheet.title: table_from(_rows(sheet), "row") for sheet in sheets}
        best = max(tables, key=lambda name: _merit(tables[name]))
    return tables[best], [
        Problem(f"sheet “{name}”", f"was not read, only “{best}”; save it as a file of its own")
        for name, table in tables.items()
        if name != best and table.sample and header_rank(table.header)
    ]


def _merit(table: Table) -> tuple[bool, bool, bool]:
    return bool(table.sample), "title" in table.guess(), header_rank(table.header) > 1


def _rows(sheet: Any) -> Iterator[Row]:
    sheet.reset_dimensions()  # other programs often state them wrongly
    rows = sheet.iter_rows(values_only=True)
    for number in range(1, LAST_SHEET_ROW + 1):
        with _as_workbook():
            cells = next(rows, None)
        if cells is None:
            return
        texts = [_text(cell) for cell in cells[:MAX_COLUMNS]]
        while texts and not texts[-1]:
            texts.pop()
        yield number, texts


def _text(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, datetime.datetime):
        return value.date().isoformat()
    return "" if value is None else str(value).replace("_x000D_", "")
