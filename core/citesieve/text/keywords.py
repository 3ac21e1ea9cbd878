"""A reviewer's keywords as they are stored."""

import re
from collections.abc import Iterable


def tidy(keywords: Iterable[str]) -> tuple[str, ...]:
    """Without quotes, blanks and repeats."""
    cleaned = (" ".join(keyword.strip().strip('"“”.,;:').split()) for keyword in keywords)
    return tuple({word.casefold(): word for word in cleaned if re.search(r"\w", word)}.values())
