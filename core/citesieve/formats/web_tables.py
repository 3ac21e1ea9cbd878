"""The HTML table that CNKI and some registers save under the name .xls."""

from collections.abc import Iterator
from html.parser import HTMLParser

from citesieve.formats.delimited import Row
from citesieve.formats.source import MAX_RECORD_SIZE, Source, oversized_record

_CHUNK = 65_536


class _Cells(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.rows: list[list[list[str]]] = []
        self._cell: list[str] = []

    def handle_starttag(self, tag: str, attrs: object) -> None:
        if tag == "tr":
            self.rows.append([])
        elif tag in ("td", "th") and self.rows:
            self._cell = []
            self.rows[-1].append(self._cell)
        elif tag in ("br", "p"):
            self._cell.append("\n")

    def handle_endtag(self, tag: str) -> None:
        if tag in ("td", "th"):
            self._cell = []

    def handle_data(self, data: str) -> None:
        self._cell.append(data)


def html_rows(source: Source) -> Iterator[Row]:
    parser, number, pending, chunk = _Cells(), 0, 0, " "
    with source.text() as text:
        while chunk:
            parser.feed(chunk := text.read(_CHUNK))
            pending += len(chunk)
            whole = len(parser.rows) - bool(chunk)
            for row in parser.rows[:whole]:
                number, pending = number + 1, 0
                yield number, ["".join(cell).strip() for cell in row]
            del parser.rows[: max(whole, 0)]
            if pending > MAX_RECORD_SIZE:
                raise oversized_record(f"row {number + 1:,}")
