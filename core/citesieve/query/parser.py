"""Reads PubMed's query syntax, as one expression or as a strategy of numbered lines."""

import re
from collections import deque
from typing import cast

from citesieve.limits import MAX_QUERY_CHARACTERS, MAX_QUERY_NESTING
from citesieve.query.syntax import Chain, Node, Operator, Query, QueryError, Term, terms
from citesieve.query.tokens import Token, tokens

_MAX_WILDCARDS = 256
_LINE_NUMBER = re.compile(
    r"(?:^|(?<=[\r\u2028\u2029]))[ \t]*#?([0-9]{1,3})[.:)]?[ \t]++(?!(?:AND|OR|NOT)\b)(?=\S)",
    re.MULTILINE,
)
_TOO_DEEP = f"The query is nested more than {MAX_QUERY_NESTING} levels deep."


def parse(query: str) -> Query:
    if len(query) > MAX_QUERY_CHARACTERS:
        raise QueryError(
            f"The query is longer than {MAX_QUERY_CHARACTERS:,} characters.", MAX_QUERY_CHARACTERS
        )
    wildcards = [match.start() for match in re.finditer(r"\*+", query)]
    if len(wildcards) > _MAX_WILDCARDS:
        raise QueryError(
            f"PubMed allows at most {_MAX_WILDCARDS} wildcards in a query.",
            wildcards[_MAX_WILDCARDS],
        )
    warnings: list[str] = []
    lines: dict[int, Node] = {}
    for number, start, end in _lines(query):
        if number in lines:
            raise QueryError(f"There are two lines numbered {number}.", start)
        root = _Line(tokens(query, start, end, warnings), lines, start).read()
        lines[number] = root
    used = set(terms(root))
    unused = [f"#{number}" for number, line in lines.items() if _first_term(line) not in used]
    if unused:
        warnings.append(f"The last line is the result, and it does not use {', '.join(unused)}.")
    return Query(root, tuple(dict.fromkeys(warnings)))


def _first_term(node: Node) -> Term:
    while isinstance(node, Chain):
        node = node.first
    return node


def _lines(query: str) -> list[tuple[int, int, int]]:
    """Each line's number, start and end. A query without numbered lines is one line."""
    labels = list(_LINE_NUMBER.finditer(query))
    if (
        not labels
        or query[: labels[0].start()].strip()
        or (len(labels) < 2 and "#" not in labels[0][0])
    ):
        return [(0, 0, len(query))]
    ends = [label.start() for label in labels[1:]] + [len(query)]
    return [(int(label[1]), label.end(), end) for label, end in zip(labels, ends, strict=True)]


class _Line:
    def __init__(self, found: list[Token | Term], earlier: dict[int, Node], start: int) -> None:
        self._waiting = deque(found)
        self._earlier = earlier
        self._start = start

    def read(self) -> Node:
        if not self._waiting:
            raise QueryError("There is nothing to search for.", self._start)
        node = self._chain(None, 0)
        if self._waiting:
            raise QueryError("This ) has no ( before it.", self._waiting[0].position)
        return node

    def _chain(self, opening: Token | None, nesting: int) -> Node:
        position = self._waiting[0].position if self._waiting else self._start
        first = self._operand(opening, nesting)
        rest: list[tuple[Operator, Node]] = []
        while self._waiting and not self._next_is(")"):
            written = self._take_operator()
            operator = cast(Operator, written.text) if written else "AND"
            if operator == "AND" and self._next_is("NOT"):
                written, operator = self._take_operator(), "NOT"
            rest.append((operator, self._operand(written, nesting)))
        if not rest:
            return first
        operands = [first, *(operand for _, operand in rest)]
        depth = max((node.depth + 1 for node in operands if isinstance(node, Chain)), default=0)
        if depth > MAX_QUERY_NESTING:
            raise QueryError(_TOO_DEEP, position)
        return Chain(first, tuple(rest), depth)

    def _next_is(self, *texts: str) -> bool:
        upcoming = self._waiting[0] if self._waiting else None
        return isinstance(upcoming, Token) and upcoming.text in texts

    def _take_operator(self) -> Token | None:
        return cast(Token, self._waiting.popleft()) if self._next_is("AND", "OR", "NOT") else None

    def _operand(self, after: Token | None, nesting: int) -> Node:
        if after and (not self._waiting or self._next_is(")")):
            raise QueryError(f"A term is missing after {after.text}.", after.position)
        token = self._waiting.popleft()
        if isinstance(token, Term):
            return token
        if token.kind == "reference":
            return self._line(token)
        if token.text == "(":
            return self._group(token, nesting + 1)
        if token.text == ")":
            raise QueryError("This ) has no ( before it.", token.position)
        hint = " For everything else, write all[sb] NOT …" if token.text == "NOT" else ""
        raise QueryError(f"A term is missing before {token.text}.{hint}", token.position)

    def _line(self, reference: Token) -> Node:
        number = int(reference.text[1:])
        if number not in self._earlier:
            raise QueryError(
                f"{reference.text} is not an earlier line. PubMed's search history is not "
                "available offline: paste the whole strategy, one numbered line for each search.",
                reference.position,
            )
        return self._earlier[number]

    def _group(self, opening: Token, nesting: int) -> Node:
        if nesting > MAX_QUERY_NESTING:
            raise QueryError(_TOO_DEEP, opening.position)
        node = self._chain(opening, nesting)
        if not self._waiting:
            raise QueryError("This ( is never closed.", opening.position)
        self._waiting.popleft()
        return node
