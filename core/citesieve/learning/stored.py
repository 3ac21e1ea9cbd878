"""Stored JSON back into typed values, refusing what does not fit them."""

from math import isfinite
from types import UnionType
from typing import Any, TypeVar, get_args, get_origin, get_type_hints

T = TypeVar("T")


def from_json(kind: type[T], value: Any) -> T:
    """The value as the annotated type, or a TypeError, KeyError or ValueError."""
    typed: T = _typed(kind, value)
    return typed


def _typed(kind: Any, value: Any) -> Any:
    origin, parts = get_origin(kind), get_args(kind)
    if origin is UnionType:
        return None if value is None else _typed(parts[0], value)
    if origin is dict:
        return {key: _typed(parts[1], item) for key, item in dict(value).items()}
    if origin is not None:
        require(isinstance(value, list | tuple))
        return tuple(_typed(parts[0], item) for item in value)
    if hasattr(kind, "__match_args__"):  # a dataclass or a named tuple
        hints = get_type_hints(kind)
        given = value if isinstance(value, dict) else dict(zip(hints, value, strict=True))
        return kind(**{name: _typed(hints[name], given[name]) for name in hints if name in given})
    require(isinstance(value, str) if issubclass(kind, str) else isfinite(value))
    return kind(value)


def require(holds: bool) -> None:
    if not holds:
        raise ValueError
