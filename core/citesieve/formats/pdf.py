"""Opening a PDF, and the text by which it is recognised."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

import pypdfium2 as pdfium

from citesieve.errors import CiteSieveError
from citesieve.files import why_unusable
from citesieve.limits import MAX_PDF_BYTES

# Libraries and publishers put a cover sheet before the first page.
_FRONT_PAGES = 2


class Front(NamedTuple):
    """The file's name without its suffix, and the text of its first pages."""

    name: str
    pages: tuple[str, ...] = ()


def content_of(path: Path) -> bytes:
    """Read whole, so that Windows lets the file be moved or synced while it is shown."""
    try:
        if path.stat().st_size > MAX_PDF_BYTES:
            raise CiteSieveError(f"{path.name} is over {MAX_PDF_BYTES // 10**6} MB, too large.")
        return path.read_bytes()
    except OSError as error:
        raise CiteSieveError(f"{path.name} cannot be read: {why_unusable(error)}.") from error


@contextmanager
def explained(name: str) -> Iterator[None]:
    try:
        yield
    except pdfium.PdfiumError as error:
        if error.err_code in (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY):
            raise CiteSieveError(
                f"{name} is locked with a password. Open it in your own PDF program, or ask the "
                "library for an unlocked copy."
            ) from error
        raise CiteSieveError(f"{name} is damaged or is not a PDF. Download it again.") from error


def read_front(path: Path) -> Front:
    with explained(path.name), closing(pdfium.PdfDocument(content_of(path))) as document:
        pages = (document[page] for page in range(min(_FRONT_PAGES, len(document))))
        return Front(path.stem, tuple(page.get_textpage().get_text_range() for page in pages))
