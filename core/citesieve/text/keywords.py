"""Finding a reviewer's keywords in a text."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple


class Highlight(NamedTuple):
    start: int
    end: int
    for_including: bool


def tidy(keywords: Iterable[str]) -> tuple[str, ...]:
    """Without quotes, blanks and repeats."""
    cleaned = (" ".join(keyword.strip().strip('"“”.,;:').split()) for keyword in keywords)
    return tuple({word.casefold(): word for word in cleaned if re.search(r"\w", word)}.values())


def _expression(keyword: str) -> str:
    words = re.split(r"[\s\-‐–]+", keyword)
    starred = (r"\w*".join(map(re.escape, re.split(r"\*+", word))) for word in words if word)
    return r"[\s\-‐–]+".join(starred)


@lru_cache(maxsize=8)
def _pattern(include: tuple[str, ...], exclude: tuple[str, ...]) -> re.Pattern[str]:
    # Longest first, so that "not randomized" wins over "not".
    marked = sorted(
        [(word, "i") for word in tidy(include)] + [(word, "e") for word in tidy(exclude)],
        key=lambda pair: -len(pair[0]),
    )
    choices = (f"(?P<{side}{n}>{_expression(word)})" for n, (word, side) in enumerate(marked))
    return re.compile(rf"(?<!\w)(?:{'|'.join(choices) or '(?!)'})(?!\w)", re.IGNORECASE)


def highlights(
    text: str, include: tuple[str, ...], exclude: tuple[str, ...]
) -> Iterator[Highlight]:
    """Whole words and phrases in any letter case; `*` stands for any letters."""
    for match in _pattern(include, exclude).finditer(text):
        yield Highlight(match.start(), match.end(), str(match.lastgroup).startswith("i"))
