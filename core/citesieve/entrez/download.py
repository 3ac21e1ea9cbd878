"""Fetching records in batches that are kept on disk, so that a stopped download can go on."""

import gzip
import hashlib
import io
import time
import uuid
import zlib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from citesieve.article import Article
from citesieve.entrez.client import Client, TryAgain
from citesieve.errors import CiteSieveError
from citesieve.files import replacing
from citesieve.formats.entries import UnreadableFile
from citesieve.formats.pubmed_xml import parse_pubmed_xml

BATCH = 400
# Long enough to go on after a weekend; an older batch could hide a retraction.
KEPT_SECONDS = 3 * 24 * 3600


class Download:
    """The records of one job, such as a query. Jobs may share a folder."""

    def __init__(self, folder: Path, job: str) -> None:
        self._folder = folder
        self._job = hashlib.sha256(job.encode(errors="replace")).hexdigest()[:16]
        self._batches: list[Path] = []
        self._received: set[str] = set()
        self.missing: list[str] = []
        """The PMIDs for which PubMed, asked twice, gave no record."""

    def __len__(self) -> int:
        return len(self._received)

    def fetch(self, client: Client, pmids: Sequence[str]) -> None:
        """Get those of `pmids` that an earlier try has not left on disk."""
        wanted = set(pmids)
        self._resume(wanted)
        for step in ("Downloading from PubMed", "Asking again for records that were left out"):
            absent = [pmid for pmid in pmids if pmid not in self._received]
            for start in range(0, len(absent), BATCH):
                client.progress(step, len(self), len(wanted))
                body, held = client.efetch(absent[start : start + BATCH], _read_batch)
                if held & wanted:
                    self._keep(body)
                    self._received |= held & wanted
        self.missing = [pmid for pmid in pmids if pmid not in self._received]

    def articles(self) -> Iterator[Article]:
        """Each record that was asked for and received, once, without holding them in memory."""
        remaining = set(self._received)
        for batch in self._batches:
            body = _stored(batch)
            if not body:
                raise CiteSieveError("Part of the download was deleted meanwhile. Start it again.")
            for article in parse_pubmed_xml(io.BytesIO(body)):
                if article.pmid in remaining:
                    remaining.remove(article.pmid)
                    yield article

    def discard(self) -> None:
        """Clear up once the records are safely stored. A leftover does no harm."""
        with suppress(OSError):
            for batch in self._batches:
                batch.unlink()
            self._folder.rmdir()

    def _resume(self, wanted: set[str]) -> None:
        for batch in sorted(self._folder.glob("*.gz")):
            with suppress(OSError):
                if time.time() - batch.stat().st_mtime > KEPT_SECONDS:
                    batch.unlink()
                elif batch.name.startswith(self._job):
                    try:
                        self._received |= _read_batch(_stored(batch))[1] & wanted
                        self._batches.append(batch)
                    except TryAgain:
                        batch.unlink()

    def _keep(self, body: bytes) -> None:
        name = f"{self._job}-{len(self._batches):05}-{uuid.uuid4().hex[:8]}.xml.gz"
        # `replacing` explains a folder that cannot be written.
        with suppress(OSError):
            self._folder.mkdir(exist_ok=True)
        with replacing(self._folder / name) as draft:
            draft.write_bytes(gzip.compress(body, compresslevel=1))
        self._batches.append(self._folder / name)


def _stored(batch: Path) -> bytes:
    """Nothing, if the batch is gone or damaged."""
    try:
        return gzip.decompress(batch.read_bytes())
    except (OSError, EOFError, zlib.error):
        return b""


def _read_batch(body: bytes) -> tuple[bytes, set[str]]:
    if b"<PubmedArticleSet" not in body:
        raise TryAgain("its answer held no records")
    try:
        return body, {article.pmid for article in parse_pubmed_xml(io.BytesIO(body))}
    except UnreadableFile:
        raise TryAgain("its answer was cut short") from None
