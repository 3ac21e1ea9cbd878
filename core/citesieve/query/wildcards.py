"""Words in which "*" stands for any characters."""

import re

from citesieve.mesh.folding import words

# A letter, so that folding keeps it, and one that no search will need.
_STAND_IN = "ǂ"


def words_with_wildcards(text: str) -> list[str]:
    marked = re.sub(r"\*+", _STAND_IN, text.replace(_STAND_IN, " "))
    return [word.replace(_STAND_IN, "*") for word in words(marked)]


def expression(word: str, end: str) -> str:
    """A regular expression for the word followed by `end`.

    The inner parts are atomic: their first fit is always the best, and trying the others would
    take exponential time.
    """
    first, *rest = map(re.escape, word.split("*"))
    if not rest:
        return first + end
    inner = "".join(f"(?>[^ ]*?{part})" for part in rest[:-1])
    return f"{first}{inner}[^ ]*{rest[-1]}{end}"
