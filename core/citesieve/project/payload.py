"""What every kind of event declares: its fields, its place among rivals, and its words."""

from typing import ClassVar, Protocol

from msgspec import Struct


class Names(Protocol):
    """What an event's words need to know of its project."""

    def name(self, uuid: str) -> str: ...
    def title(self, record: str) -> str: ...
    def steps(self, batch: str) -> str: ...


class Payload(Struct, frozen=True):
    """A later release may add fields, so each one has a default.

    Rivals are standing events of one slot from different copies. A kind's docstring says whether
    they all count; otherwise `Log.current` takes the highest `precedence`, and then the latest.
    """

    kind: ClassVar[str]
    action: ClassVar[str]

    @property
    def precedence(self) -> int:
        return 0

    def is_neutral(self, subject: str) -> bool:
        """Whether a blinded reviewer may see it, and a blind copy hold it."""
        return False

    def words(self, subject: str, names: Names) -> tuple[str, str]:
        """Its action and details in the audit trail."""
        return self.action, ""


class Neutral(Payload, frozen=True):
    def is_neutral(self, subject: str) -> bool:
        return True


class Unknown(Payload, frozen=True):
    """A kind or a value from a later release. It is kept and passed on, and counts for nothing."""

    kind = ""
    action = "A step that only a newer CiteSieve can show"


def told(**values: object) -> str:
    return "; ".join(
        f"{name.replace('_', ' ')}: {_text(value)}"
        for name, value in values.items()
        if value not in ("", None, {})
    )


def _text(value: object) -> str:
    if isinstance(value, dict):
        return f"({told(**value)})"
    if isinstance(value, list | tuple):
        return ", ".join(map(_text, value))
    if isinstance(value, bool):
        return "yes" if value else "no"
    return str(value)
