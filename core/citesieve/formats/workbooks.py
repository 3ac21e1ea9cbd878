"""Finding the table of articles in an Excel workbook."""

import datetime
import io
import warnings
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from citesieve.formats.delimited import Row
from citesieve.formats.entries import Problem, UnreadableFile
from citesieve.formats.sheets import LAST_SHEET_ROW
from citesieve.formats.source import Source, check_unpacked_size
from citesieve.formats.tables import MAX_COLUMNS, Table, header_rank, table_from

OLD_OFFICE = b"\xd0\xcf\x11\xe0"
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
    except Exception as error:  # both libraries let whatever their parts raise through
        raise UnreadableFile(
            "it is a damaged or locked workbook, or another Office file. Save it as .xlsx or .csv."
        ) from error


def workbook_table(source: Source) -> tuple[Table, list[Problem]]:
    """The first sheet with titles, and a word on the other sheets that have articles."""
    content = source.binary().read(MAX_UNPACKED_BYTES + 1)
    check_unpacked_size(len(content), MAX_UNPACKED_BYTES)
    with _as_workbook():
        sheets = _old_sheets(content) if content.startswith(OLD_OFFICE) else _sheets(content)
        tables = {name: table_from(rows, "row") for name, rows in sheets}
        best = max(tables, key=lambda name: _merit(tables[name]))
    return tables[best], [
        Problem(f"sheet “{name}”", f"was not read, only “{best}”; save it as a file of its own")
        for name, table in tables.items()
        if name != best and table.sample and header_rank(table.header)
    ]


def _sheets(content: bytes) -> Iterator[tuple[str, Iterator[Row]]]:
    """The visible ones first."""
    from openpyxl import load_workbook

    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        check_unpacked_size(sum(each.file_size for each in archive.infolist()), MAX_UNPACKED_BYTES)
        if not any(name.startswith("xl/") for name in archive.namelist()):
            raise UnreadableFile(
                "it is a document, or an archive in an archive. Save a spreadsheet as .xlsx or "
                ".csv, and unpack an inner archive."
            )
    workbook = load_workbook(io.BytesIO(content), read_only=True, data_only=True, keep_links=False)
    for sheet in sorted(workbook.worksheets, key=lambda sheet: sheet.sheet_state != "visible"):
        sheet.reset_dimensions()  # other programs often state them wrongly
        yield sheet.title, _rows(sheet.iter_rows(values_only=True))


def _old_sheets(content: bytes) -> Iterator[tuple[str, Iterator[Row]]]:
    import xlrd

    def value(cell: Any) -> object:
        if cell.ctype == xlrd.XL_CELL_DATE:
            return xlrd.xldate_as_datetime(cell.value, workbook.datemode)
        return None if cell.ctype == xlrd.XL_CELL_ERROR else cell.value

    workbook = xlrd.open_workbook(file_contents=content, ragged_rows=True, logfile=io.StringIO())
    for sheet in sorted(workbook.sheets(), key=lambda sheet: sheet.visibility):
        yield sheet.name, _rows(list(map(value, row)) for row in sheet.get_rows())


def _merit(table: Table) -> tuple[bool, bool, bool]:
    return bool(table.sample), "title" in table.guess(), header_rank(table.header) > 1


def _rows(rows: Iterator[Sequence[object]]) -> Iterator[Row]:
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
    return (
        "" if value is None else str(value).replace("_x000D_", "").encode(errors="replace").decode()
    )
