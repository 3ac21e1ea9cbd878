"""Words in which "*" stands for any characters."""

import re

from citesieve.text.folding import fold_beyond_ascii

_WORD = re.compile(rb"[a-z0-9*\x80-\xff]+")


def words_with_wildcards(text: str) -> list[str]:
    folded = fold_beyond_ascii(re.sub(r"\*+", "*", text)).encode().lower()
    return [word.decode() for word in _WORD.findall(folded)]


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
