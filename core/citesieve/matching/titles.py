"""Titles without what databases add to them, and how alike two of them are."""

import html
import re
from enum import IntEnum
from typing import NamedTuple

from rapidfuzz import fuzz
from rapidfuzz.distance import OSA, Indel

from citesieve.text.folding import words

_LONGEST = 600
_MARKUP = re.compile(r"</?(?:i|b|u|em|sub|sup|inf|strong|italic|scp)>", re.IGNORECASE)
# Notes on a paper that has been corrected or discussed. They do not make it an erratum itself.
_NOTES = re.compile(
    r"[\[(](?:(?:published )?(?:erratum|correction) appears|(?:erratum|comment|retraction|update|"
    r"republished|reprint) (?:in|of|from)\b|corrected\]|see comment|retracted article).*"
    r"|\(author's transl\)|\[\d+\]\W*$|\[\d+ refs?\]|\[(?:article )?in \w+\]",
    re.IGNORECASE,
)
_LABEL_AT_END = re.compile(r"(?<=\S)[\s.]*\[(?!part\b)[a-z ,;-]{4,30}\][\s.]*$", re.IGNORECASE)
_CITATION_AT_END = re.compile(r"\s*(?:\.\.\.\s?[A-Z].*(?:19|20)\d\d.*|\(vol\.? \d+, p.*)$")
_ERRATUM = re.compile(
    r"^\W*(?:(?:author|publisher)'?s? )?(?:errat(?:um|a)|corrigend|retraction(?: note| notice)?"
    r"(?:[:.]| to\b)|addendum|expression of concern|correction(?:\W*$|\s*[:.\"“-]| to\b| for:))"
    r"|\(vol\.? \d+, p|\((?:19|20)\d\d\) ?\d+ ?[(:,]"
    r"|[-:(\[.] ?(?:erratum|correction|corrigendum)\W*$",
    re.IGNORECASE,
)
_REPLY = re.compile(
    r"^\W*(?:re:|(?:the )?(?:authors?\W?s?\W? )?(?:in )?(?:reply|replies|respond)\b|"
    r"(?:authors?\W?s?\W? |in )response\b|response(?::| to (?:the )?(?:letter|comment|[\"“]))|"
    r"comment(?:ary|s)?(?::| on\b)|letter (?:to|re))"
    r"|\b(?:reply|replies|rejoinder)\b|[-:(\[.] ?(?:authors?\W?s?\W? )?response\W*$",
    re.IGNORECASE,
)
_SPELLINGS = (("ae", "e"), ("oe", "e"), ("our", "or"), ("iz", "is"), ("yz", "ys"), ("tre", "ter"))
_FILLERS = frozenset({"a", "an", "the", "and"})
_ROMAN = ["i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x"]
_SPELLED = ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"]
_DIGITS = {word: str(n) for series in (_ROMAN, _SPELLED) for n, word in enumerate(series, 1)}
_NUMBER = re.compile(r"\d+|(?<=\bpart )[a-h]\b")
_TELLING_LETTERS = 22
_SAME_RATIO = 94


class Likeness(IntEnum):
    DIFFERENT = 0
    RELATED = 1
    SIMILAR = 2
    CONTAINED = 3
    """One is the other with a subtitle or a heading added, or cut short."""
    SAME = 4
    """But for spelling, punctuation and slips of one letter."""


class Title(NamedTuple):
    """`kind` is "erratum", "reply" or empty; `letters` is `text` without its spaces."""

    text: str
    letters: str
    kind: str

    @property
    def is_telling(self) -> bool:
        """Unlike "Editorial" or "Letter to the editor", which many articles are called."""
        # In bytes, since a Chinese character says as much as three letters.
        return len(self.letters.encode()) >= _TELLING_LETTERS and self.text.count(" ") >= 2

    @property
    def numbers(self) -> list[str]:
        return _NUMBER.findall(self.text)


def read_title(title: str) -> Title:
    text = title[:_LONGEST]
    if "&" in text or "<" in text:
        text = _MARKUP.sub("", html.unescape(text))
    if "[" in text or "(" in text:
        text = _NOTES.sub("", text)
    kind = _kind(text)
    if "..." in text or "(vol" in text:
        text = _CITATION_AT_END.sub("", text)
    while "[" in text[1:] and (shorter := _LABEL_AT_END.sub("", text)) != text:
        text = shorter
    text = " ".join([_DIGITS.get(word, word) for word in words(text) if word not in _FILLERS])
    for british, american in _SPELLINGS:
        text = text.replace(british, american)
    return Title(text, text.replace(" ", ""), kind)


_HINTS = re.compile(
    r"errat|corr|retract|addend|concern|\(vol|\d\d\)|re:|repl|rejoin|respon|comment|letter"
)


def _kind(text: str) -> str:
    if not _HINTS.search(text.lower()):
        return ""
    return "erratum" if _ERRATUM.search(text) else "reply" if _REPLY.search(text) else ""


def could_be_same(first: Title, second: Title) -> bool:
    return fuzz.ratio(first.letters, second.letters, score_cutoff=_SAME_RATIO) > 0


def likeness(first: Title, second: Title) -> Likeness:
    if not first.letters or not second.letters:
        return Likeness.DIFFERENT
    if first.letters == second.letters:
        return Likeness.SAME
    shorter, longer = sorted((first.letters, second.letters), key=len)
    ratio = fuzz.ratio(shorter, longer)
    if ratio >= _SAME_RATIO and _differ_by_slips(first.text.split(), second.text.split()):
        return Likeness.SAME
    if len(shorter) >= _TELLING_LETTERS and shorter in longer:
        return Likeness.CONTAINED
    if ratio >= 85:
        return Likeness.SIMILAR
    if ratio < 30 and len(longer) < 3 * len(shorter):
        return Likeness.DIFFERENT
    if len(shorter) >= _TELLING_LETTERS and fuzz.token_set_ratio(first.text, second.text) >= 95:
        return Likeness.SIMILAR
    return Likeness.RELATED if ratio >= 65 or shorter in longer else Likeness.DIFFERENT


def differ_in_one_word(first: Title, second: Title) -> bool:
    one, other = first.text.split(), second.text.split()
    return len(one) == len(other) and sum(map(str.__ne__, one, other)) == 1


def _differ_by_slips(first: list[str], second: list[str]) -> bool:
    """Such as "paroxsmal" for "paroxysmal", but not "hypo" for "hyper" or "women" for "men"."""
    changes: list[tuple[str, str]] = []
    joined = False
    for step in Indel.opcodes(first, second):
        if step.tag != "equal":
            old, new = changes.pop() if joined else ("", "")
            old += "".join(first[step.src_start : step.src_end])
            new += "".join(second[step.dest_start : step.dest_end])
            changes.append((old, new))
        joined = step.tag != "equal"
    return all(
        old == new
        or (
            min(len(old), len(new)) >= 6
            and old[0] == new[0]
            and (old + new).isalpha()
            and OSA.distance(old, new) == 1
        )
        for old, new in changes
    )
