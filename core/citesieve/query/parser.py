"""Reads PubMed's query syntax, as one expression or as a strategy of numbered lines."""

import re
from collections import deque
from typing import cast

from citesieve.limits import MAX_QUERY_CHARACTERS, MAX_QUERY_NESTING
from citesieve.query.strategy import filter_kind, lines_of, refuse_other_syntax
from citesieve.query.syntax import Chain, Node, Operator, Query, QueryError, Term, terms
from citesieve.query.tokens import Token, tokens

_MAX_WILDCARDS = 256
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
    refuse_other_syntax(query)
    for line in lines_of(query, warnings):
        if line.number in lines:
            raise QueryError(f"There are two lines numbered {line.number}.", line.start)
        found = _without_itself(tokens(query, line, warnings), line.number, warnings)
        root = lines[line.number] = _limited(_Line(found, lines, line.start).read(), line.limits)
    used = set(terms(root))
    unused = [f"#{number}" for number, line in lines.items() if _first_term(line) not in used]
    if unused:
        warnings.append(
            f"The last line, #{line.number}, is the result, and it does not use "
            f"{', '.join(unused)}."
        )
    return Query(root, tuple(dict.fromkeys(warnings)))


def _first_term(node: Node) -> Term:
    while isinstance(node, Chain):
        node = node.first
    return node


def _without_itself(
    found: list[Token | Term], number: int, warnings: list[str]
) -> list[Token | Term]:
    """Printed strategies have slips such as "#9 #7 OR #8 OR #9", which can mean only one thing."""
    ending = [token.text for token in found if token.text != ")"][-2:]
    if not number or ending != ["OR", f"#{number}"]:
        return found
    warnings.append(f"Line #{number} names itself, which was left out.")
    at = max(place for place, token in enumerate(found) if token.text == ending[1])
    return found[: at - 1] + found[at + 1 :]


def _limited(node: Node, limits: tuple[Term, ...]) -> Node:
    """As in PubMed, ticked filters of one kind are alternatives, and each kind must be met."""
    kinds: dict[str, list[Term]] = {}
    for limit in limits:
        kinds.setdefault(filter_kind(limit), []).append(limit)
    groups = [
        Chain(first, tuple(("OR", other) for other in rest), 0) for first, *rest in kinds.values()
    ]
    depth = node.depth + 1 if isinstance(node, Chain) else 1
    return Chain(node, tuple(("AND", group) for group in groups), depth) if groups else node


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
