"""Disjoint sets of records, some of which must stay apart."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

Pair = tuple[int, int]


class Groups:
    """Disjoint sets of record numbers. `apart` names records that must never be joined."""

    def __init__(self, together: Iterable[Sequence[int]] = (), apart: Iterable[Pair] = ()) -> None:
        self._members: dict[int, list[int]] = {}
        self._barred: dict[int, set[int]] = defaultdict(set)
        for first, second in apart:
            self._barred[first].add(second)
            self._barred[second].add(first)
        for group in together:
            for record in group[1:]:
                self.join(group[0], record)

    def of(self, record: int) -> list[int]:
        """Its first member stands for the group."""
        return self._members.get(record) or [record]

    def leader(self, record: int) -> int:
        return self.of(record)[0]

    def are_open(self, first: int, second: int) -> bool:
        """Whether the two are neither one group already nor kept apart."""
        one, other = self.leader(first), self.leader(second)
        return one != other and all(self.leader(r) != other for r in self._barred.get(one, ()))

    def join(self, first: int, second: int) -> None:
        if self.leader(first) != self.leader(second):
            larger, smaller = sorted((self.of(first), self.of(second)), key=len, reverse=True)
            if smaller[0] in self._barred:
                self._barred[larger[0]] |= self._barred.pop(smaller[0])
            larger.extend(smaller)
            self._members.update(dict.fromkeys([larger[0], *smaller], larger))

    def listed(self) -> list[list[int]]:
        return sorted(
            sorted(group) for record, group in self._members.items() if group[0] == record
        )
