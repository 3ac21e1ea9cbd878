"""Writing a file so that a failure leaves the earlier one in place."""

import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from citesieve.errors import CiteSieveError


@contextmanager
def replacing(target: Path) -> Iterator[Path]:
    """Yield a draft beside `target` that takes its place once the block has succeeded."""
    draft = target.with_name(f".{uuid.uuid4().hex[:8]}-draft{target.suffix}")
    try:
        draft.touch()
        yield draft
        with draft.open("rb+") as written:
            os.fsync(written.fileno())
        draft.replace(target)
    except OSError as error:
        raise CiteSieveError(
            f"{target.name} could not be saved: {error.strerror or error}. Nothing was changed."
        ) from error
    finally:
        with suppress(OSError):
            draft.unlink()
