"""Opening a file, packed or not, as bytes or lines within the size limits."""

import gzip
import io
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import Any, BinaryIO, cast

import charset_normalizer

from citesieve import limits
from citesieve.formats.entries import UnreadableFile

SAMPLE_BYTES = 4_000_000
_PROBE_BYTES = 16_384
_MAX_BLANK_LINES = 1_100_000  # more than a spreadsheet has rows
HEAD_CHARACTERS = 300_000
MAX_RECORD_SIZE = 10 * limits.MAX_FIELD_CHARACTERS
BYTE_ORDER_MARK = "\ufeff"
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]


def check_unpacked_size(size: int, limit: int) -> None:
    if size > limit:
        raise UnreadableFile(f"it unpacks to more than {limit:,} bytes. Export it in parts.")


def oversized_record(place: str) -> UnreadableFile:
    return UnreadableFile(
        f"the record at {place} is over {MAX_RECORD_SIZE:,} characters long, which no citation is."
    )


class _Unpacked(gzip.GzipFile):
    def read(self, size: int | None = -1) -> bytes:
        check_unpacked_size(self.tell(), limits.MAX_UNPACKED_BYTES)
        return super().read(size)

    def read1(self, size: Any = -1) -> bytes:
        check_unpacked_size(self.tell(), limits.MAX_UNPACKED_BYTES)
        return super().read1(size)


def _growth(opening: bytes) -> float:
    """How many times larger the opening of a gzip file is when unpacked."""
    unpacked = 0
    with gzip.open(io.BytesIO(opening)) as probe, suppress(EOFError):
        while chunk := probe.read1(SAMPLE_BYTES):
            unpacked += len(chunk)
    return unpacked / len(opening)


class Source:
    """An open file. Each view of it starts from its beginning."""

    def __init__(self, file: BinaryIO, size: int) -> None:
        self._file = file
        self._size = size
        opening = file.read(_PROBE_BYTES)
        file.seek(0)
        self._content = file
        if opening.startswith(b"\x1f\x8b"):
            self._content = cast(BinaryIO, _Unpacked(fileobj=file))
            if 2 * size * _growth(opening) > limits.MAX_UNPACKED_BYTES:
                # Unpacking alone takes seconds; parsing up to the limit would take minutes.
                while self._content.read(SAMPLE_BYTES):
                    pass
                self._content.seek(0)
        self.sample = self._content.read(SAMPLE_BYTES)
        self._sampled_share = file.tell() / max(size, 1)
        if len(self.sample) == SAMPLE_BYTES:
            self.sample = self.sample.rpartition(b"\n")[0] or self.sample

    @property
    def position(self) -> tuple[int, int]:
        """Bytes read and bytes in all, as stored."""
        return self._file.tell(), self._size

    def binary(self) -> BinaryIO:
        self._content.seek(0)
        return self._content

    def may_hold(self, mark: bytes, times: int) -> bool:
        """Whether `mark` is common enough in the opening to occur that often in all."""
        return 2 * self.sample.count(mark) > times * self._sampled_share

    def count(self, mark: bytes) -> int:
        """Never too many: one that straddles two reads is missed."""
        content = self.binary()
        return sum(chunk.count(mark) for chunk in iter(lambda: content.read(SAMPLE_BYTES), b""))

    @cached_property
    def _encoding(self) -> str:
        # Judged by what decodes, not by how tidy it looks: abstracts are full of odd symbols.
        matches = charset_normalizer.from_bytes(self.sample, cp_isolation=_ENCODINGS, threshold=1e9)
        if not matches:
            raise UnreadableFile("it is not text in a known encoding. Export it as UTF-8.")
        return min((match.encoding for match in matches), key=_ENCODINGS.index)

    @cached_property
    def head(self) -> str:
        """The opening text, by which the format is recognised."""
        text = self.sample.decode(self._encoding)[:HEAD_CHARACTERS]
        return io.StringIO(text.lstrip(BYTE_ORDER_MARK), newline=None).read()

    def lines(self) -> Iterator[str]:
        text = io.TextIOWrapper(self.binary(), self._encoding)
        blank = 0
        try:
            for number, line in enumerate(iter(lambda: text.readline(MAX_RECORD_SIZE), ""), 1):
                if len(line) == MAX_RECORD_SIZE:
                    raise oversized_record(f"line {number:,}")
                blank = 0 if line.strip(",;\t \n") else blank + 1
                if blank > _MAX_BLANK_LINES:
                    raise UnreadableFile(f"it has over {_MAX_BLANK_LINES:,} empty lines in a row.")
                # Joined exports carry a byte order mark in their middle.
                yield line.replace(BYTE_ORDER_MARK, "")
        finally:
            if not text.closed:
                text.detach()


@contextmanager
def opened(path: Path) -> Iterator[Source]:
    """Open `path`. Whatever goes wrong while it is read is told with the file's name."""
    try:
        size = path.stat().st_size
        if size > limits.MAX_FILE_BYTES:
            raise UnreadableFile(f"it is over {limits.MAX_FILE_BYTES:,} bytes. Export it in parts.")
        with path.open("rb") as file:
            yield Source(file, size)
    except UnreadableFile as error:
        error.args = (f"{path.name} cannot be read: {error}",)
        raise
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise UnreadableFile(
            f"{path.name} is damaged or cut short. Download or export it again."
        ) from error
    except UnicodeError as error:
        raise UnreadableFile(
            f"{path.name} mixes text encodings. Export it again as UTF-8."
        ) from error
    except OSError as error:
        raise UnreadableFile(f"{path.name} cannot be read: {error.strerror or error}.") from error
