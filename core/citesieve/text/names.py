"""Authors' names in the form that MEDLINE indexes: surname and initials."""

from citesieve.text.folding import words

_SUFFIXES = frozenset({"Jr", "Jr.", "Sr", "Sr.", "2nd", "3rd", "4th", "II", "III"})


def _are_initials(part: str) -> bool:
    return part.isupper() and len(part.replace(".", "").replace("-", "")) <= 3


def _split(author: str) -> tuple[str, list[str]]:
    surname, comma, rest = author.partition(",")
    if comma:
        return surname, [part for part in rest.split() if part not in _SUFFIXES]
    parts = [part for part in author.split() if part not in _SUFFIXES]
    end = len(parts)
    while end > 1 and _are_initials(parts[end - 1]):
        end -= 1
    if end < len(parts):
        return " ".join(parts[:end]), parts[end:]
    return "".join(parts[-1:]), parts[:-1]


def surname_and_initials(author: str) -> tuple[str, str]:
    """("smith", "ja") from "Smith, John A.", "Smith JA" or "John A. Smith"."""
    surname, given = _split(author)
    initials = ""
    for part in given:
        if len(part) == 1 and part.isascii() and part.isalpha():
            initials += part.lower()
        elif _are_initials(part):
            initials += "".join(words(part))
        else:
            initials += "".join([word[0] for word in words(part)])
    return "_".join(words(surname)), initials
