"""Saving any table as CSV, TSV or XLSX, with its text kept from running as a formula."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from citesieve.errors import CiteSieveError
from citesieve.files import replacing

CELL_LIMIT = 32_767
LAST_OLD_SHEET_ROW, LAST_SHEET_ROW = 65_536, 1_048_576
CUT_MARK = " [cut]"
_FORMULA = re.compile(r"'*[=+\-@\t\r]")
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_Rows = Iterable[Sequence[object]]


def table_suffix(path: Path) -> str:
    suffix = path.suffix.lower()
    if suffix not in (".csv", ".tsv", ".xlsx"):
        raise CiteSieveError(f"{path.name}: a table is saved as .csv, .tsv or .xlsx.")
    return suffix


def write_table(path: Path, header: Sequence[str], rows: _Rows) -> list[str]:
    """Save by `path`'s extension. Numbers stay numbers, and None is an empty cell.

    Returns what the reviewer should know about what is too long for a spreadsheet.
    """
    suffix = table_suffix(path)
    overlong: list[str] = []
    remarks: list[str] = []

    def checked() -> _Rows:
        yield header
        for number, row in enumerate(rows, 1):
            if number == LAST_SHEET_ROW:
                fate = (
                    "The rest are on further sheets" if suffix == ".xlsx" else "It is saved whole"
                )
                remarks.append(f"An Excel sheet shows {LAST_SHEET_ROW:,} rows, too few. {fate}.")
            overlong.extend(
                f"{name} of row {number}"
                for name, cell in zip(header, row, strict=False)
                if isinstance(cell, str) and len(cell) > CELL_LIMIT
            )
            yield row

    with replacing(path) as draft:
        if suffix == ".xlsx":
            _write_workbook(draft, checked())
        else:
            _write_text(draft, checked(), "," if suffix == ".csv" else "\t")
    if not overlong:
        return remarks
    places = ", ".join(overlong[:5]) + (f" and {len(overlong) - 5} more" if overlong[5:] else "")
    if suffix == ".xlsx":
        return [
            *remarks,
            f"Cut to the {CELL_LIMIT:,} characters that an Excel cell holds: {places}.",
        ]
    return [
        *remarks,
        f"Saved whole, but longer than an Excel cell, so Excel would break it up: {places}.",
    ]


def unguarded(cell: str) -> str:
    """The text of a CSV cell that `write_table` saved."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def _write_text(path: Path, rows: _Rows, delimiter: str) -> None:
    # Excel needs the byte order mark to read UTF-8.
    with path.open("w", encoding="utf-8-sig", errors="replace", newline="") as file:
        csv.writer(file, delimiter=delimiter).writerows(
            [f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell for cell in row]
            for row in rows
        )


def _write_workbook(path: Path, rows: _Rows) -> None:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell

    workbook = Workbook(write_only=True)
    sheet = workbook.create_sheet("CiteSieve")
    sheet.freeze_panes = "A2"

    def as_cell(value: object) -> object:
        if not isinstance(value, str):
            return value
        if len(value) > CELL_LIMIT:
            value = value[: CELL_LIMIT - len(CUT_MARK)] + CUT_MARK
        text = _NOT_IN_XML.sub(" ", value)
        if not text.startswith(("=", "#")):
            return text or None
        cell = WriteOnlyCell(sheet, text)
        cell.data_type = "s"
        return cell

    try:
        for number, row in enumerate(rows):
            if number and number % LAST_SHEET_ROW == 0:
                sheet.close()
                sheet = workbook.create_sheet("Continued")
            sheet.append([as_cell(value) for value in row])
    finally:
        sheet.close()
    # In memory, since an archive that failed on disk fails again when Python clears it away.
    content = io.BytesIO()
    workbook.save(content)
    path.write_bytes(content.getbuffer())
