"""The one decoder of stored JSON. A missing key gets its default; an unknown one is passed over.

What does not fit its type raises a ValueError.
"""

import json
from typing import Any, TypeVar

import msgspec

T = TypeVar("T")


def decode(kind: type[T], text: str | bytes) -> T:
    if isinstance(text, str) and "\\ud" in text:
        # A file's name can hold half of a surrogate pair, which only this parser lets through.
        return from_json(kind, json.loads(text))
    return msgspec.json.decode(text, type=kind, strict=False)


def from_json(kind: type[T], value: Any) -> T:
    """The same for a value that has already been parsed."""
    return msgspec.convert(value, kind, strict=False)


def encode(value: object) -> str:
    return json.dumps(msgspec.to_builtins(value, enc_hook=_plain))


def _plain(value: Any) -> Any:
    """NumPy's numbers."""
    return value.item()
