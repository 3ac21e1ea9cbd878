"""The one decoder of stored JSON. A missing key gets its default; an unknown one is passed over.

What does not fit its type raises a ValueError.
"""

from typing import Any, TypeVar

import msgspec

T = TypeVar("T")


def decode(kind: type[T], text: str | bytes) -> T:
    return msgspec.json.decode(text, type=kind)


def from_json(kind: type[T], value: Any) -> T:
    """The same for a value that has already been parsed."""
    return msgspec.convert(value, kind, strict=False)


def encode(value: object) -> str:
    return msgspec.json.encode(value, enc_hook=_plain).decode()


def _plain(value: Any) -> Any:
    """NumPy's numbers."""
    return value.item()
