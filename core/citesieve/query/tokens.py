"""Cuts a query into operators, parentheses, references to lines and terms."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from citesieve.mesh.vocabulary import qualifiers
from citesieve.query.strategy import Line
from citesieve.query.syntax import QueryError, Term
from citesieve.query.tags import DATE_FIELDS, field_of, tagged
from citesieve.text.folding import name_key, words

_WORD = r"""[^\s()\[\]"“”„&|]"""
_PIECES = re.compile(
    rf"""
      (?P<quoted>["“”„][^"“”„]*["“”„])
    | (?P<tag>\[[^\[\]]*\])
    | (?P<parenthesis>[()])
    | (?P<operator>(?:AND|OR|NOT)(?!{_WORD})|&+|\|+)
    | (?P<reference>\#[ ]?[0-9]{{1,6}}(?!{_WORD}))
    | (?P<word>10\.[0-9]{{4,9}}/(?:{_WORD}|\({_WORD}+\))+|{_WORD}+)
    | (?P<stray>\S)
    """,
    re.VERBOSE,
)
_OPERATORS = {"&": "AND", "|": "OR"}
_OVID_WILDCARD = re.compile(r"(?<=[a-z]{3})\$\d?(?!\w)")
_STRAYS = {"[": "This [ is never closed.", "]": "This ] has no [ before it."}


class Token(NamedTuple):
    """`kind` is "operator", "parenthesis" or "reference" once the terms are put together."""

    kind: str
    text: str
    position: int


def _pieces(query: str, start: int, end: int, warnings: list[str]) -> Iterator[Token]:
    for match in _PIECES.finditer(query, start, end):
        kind, text = str(match.lastgroup), match[0]
        if kind == "stray":
            raise QueryError(_STRAYS.get(text, "This quotation is never closed."), match.start())
        if kind == "word" and re.match("#[0-9]", text):
            raise QueryError(f"Write the lines of “{text}” out, as #1 OR #2.", match.start())
        if kind in ("word", "quoted") and _OVID_WILDCARD.search(text):
            warnings.append(f"The $ in {text} is Ovid's wildcard, and was read as *.")
            text = _OVID_WILDCARD.sub("*", text)
        yield Token(kind, text, match.start())


def _is_inside_name(pieces: list[Token], place: int) -> bool:
    """Whether the & at `place` belongs to a subheading or a journal's title."""
    before, after = pieces[place - 1 : place], pieces[place + 1 : place + 12]
    if pieces[place].text != "&" or not before or not after or before[0].kind != "word":
        return False
    ending = next((piece for piece in after if piece.kind != "word" and piece.text != "&"), None)
    if ending and ending.kind == "tag" and field_of(ending.text[1:-1]) in ("ta", "cn"):
        return True
    pair = name_key(f"{before[0].text.rpartition('/')[2]} & {after[0].text}")
    return pair.count("_") == 2 and any(name.startswith(pair) for name in qualifiers())


class _Terms:
    """Gathers runs of words, with the tag that follows them, into terms."""

    def __init__(self, warnings: list[str]) -> None:
        self.found: list[Token | Term] = []
        self._run: list[Token] = []
        self._warnings = warnings

    def add(self, piece: Token) -> None:
        if piece.kind == "tag":
            self._add_tag(piece)
        elif piece.kind == "word":
            if self._run and self._run[-1].kind == "quoted" and piece.text[0] not in ":/":
                self.end_run()
            self._run.append(piece)
        elif piece.kind == "quoted":
            if self._run and self._run[-1].text[-1] not in ":/":
                self.end_run()
            self._run.append(piece._replace(text=piece.text[1:-1] or " "))
        else:
            self.end_run(more_follows=piece.text == "(" or piece.kind == "reference")
            self.found.append(piece._replace(text=_OPERATORS.get(piece.text[0], piece.text)))

    def end_run(self, more_follows: bool = True) -> None:
        self._take_operator()
        ends_in_operator = len(self._run) > 1 and _is_lower_case_operator(self._run[-1])
        operator = [self._run.pop()] if ends_in_operator and more_follows else []
        # Punctuation between terms, such as a comma, means nothing.
        if any(words(piece.text) or piece.kind == "quoted" for piece in self._run):
            self.found.append(self._term())
        self._run = operator
        self._take_operator()
        self._run = []

    def _take_operator(self) -> None:
        """A lower-case operator that joins whole terms cannot be meant as a word."""
        if not (self._run and self.found and _is_lower_case_operator(self._run[0])):
            return
        before = self.found[-1]
        if isinstance(before, Term) or before.kind == "reference" or before.text == ")":
            word = self._run.pop(0)
            self.found.append(Token("operator", word.text.upper(), word.position))
            self._warnings.append(
                f"“{word.text}” was read as {word.text.upper()}. PubMed needs it in capitals."
            )

    def _term(self) -> Term:
        first = self._run[0]
        text = " ".join(piece.text for piece in self._run)
        return Term(text, first.position, quoted=first.kind == "quoted")

    def _add_tag(self, tag: Token) -> None:
        self._take_operator()
        if not self._run:
            raise QueryError(
                f"{tag.text} has no words before it. Put a tag straight after each term, "
                "not after parentheses or another tag.",
                tag.position,
            )
        term = tagged(self._term(), tag.text[1:-1], tag.position)
        self._run = []
        before = self.found[-1] if self.found else None
        # PubMed's own search builder writes a range as "2001"[dp] : "2005"[dp].
        if (
            term.text.startswith(":")
            and term.field in (*DATE_FIELDS, "pmid")
            and isinstance(before, Term)
            and before.field == term.field
        ):
            self.found[-1] = replace(before, text=before.text + term.text)
        else:
            self.found.append(term)


def _is_lower_case_operator(piece: Token) -> bool:
    return piece.kind == "word" and piece.text.lower() in ("and", "or", "not")


def _with_bare_references(pieces: list[Token]) -> list[Token]:
    """A line such as "1 OR 2" combines earlier lines."""
    plain = [
        p for p in pieces if p.kind in ("word", "quoted", "tag") and not _is_lower_case_operator(p)
    ]
    if not all(piece.kind == "word" and re.fullmatch("[0-9]{1,3}", piece.text) for piece in plain):
        return pieces
    numbers = set(plain)
    return [Token("reference", f"#{p.text}", p.position) if p in numbers else p for p in pieces]


def tokens(query: str, line: Line, warnings: list[str]) -> list[Token | Term]:
    pieces = list(_pieces(query, line.start, line.end, warnings))
    if line.number:
        pieces = _with_bare_references(pieces)
    gathered = _Terms(warnings)
    for place, piece in enumerate(pieces):
        gathered.add(piece._replace(kind="word") if _is_inside_name(pieces, place) else piece)
    gathered.end_run(more_follows=False)
    return gathered.found
