"""Where the review's keywords, and the words searched for, stand on a PDF's page."""

from collections.abc import Iterator, Sequence
from ctypes import c_int
from typing import NamedTuple

import pypdfium2 as pdfium
from PySide6.QtCore import QPointF, QRectF

from citesieve.text.keyword_search import highlights

_GRID = 10_000
_SOFT_HYPHENS = (0x02, 0xAD, 0xFFFE)


class Mark(NamedTuple):
    """Each box is a line's worth, in fractions of the page as it is shown."""

    boxes: list[QRectF]
    for_including: bool = True


class PageText:
    def __init__(self, page: pdfium.PdfPage) -> None:
        self._page, self._text = page, page.get_textpage()

    def keywords(self, include: Sequence[str], exclude: Sequence[str]) -> list[Mark]:
        if not include and not exclude:
            return []
        codes = map(self._code, range(self._text.count_chars()))
        kept = {place: code for place, code in enumerate(codes) if code not in _SOFT_HYPHENS}
        text, places = "".join(map(chr, kept.values())), list(kept)
        return [
            Mark(self._boxes(places[start], places[end - 1] + 1 - places[start]), side)
            for start, end, side in highlights(text, include, exclude)
        ]

    def _code(self, place: int) -> int:
        code = int(pdfium.raw.FPDFText_GetUnicode(self._text, place))
        return ord(" ") if 0xD800 <= code <= 0xDFFF or code > 0x10FFFF else code

    def find(self, wanted: str) -> Iterator[Mark]:
        search = self._text.search(wanted)
        while hit := search.get_next():
            yield Mark(self._boxes(*hit))

    def _boxes(self, first: int, count: int) -> list[QRectF]:
        lines = map(self._text.get_rect, range(self._text.count_rects(first, count)))
        return [
            QRectF(self._point(left, top), self._point(right, bottom)).normalized()
            for left, bottom, right, top in lines
        ]

    def _point(self, x: float, y: float) -> QPointF:
        """PDFium knows how the page is turned and cropped."""
        across, down = c_int(), c_int()
        pdfium.raw.FPDF_PageToDevice(self._page, 0, 0, _GRID, _GRID, 0, x, y, across, down)
        return QPointF(across.value / _GRID, down.value / _GRID)
