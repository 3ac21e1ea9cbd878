"""Choosing blocks of alternatives, joined by AND, that select the articles worth the most."""

import numpy as np
from numpy.typing import NDArray

from citesieve.learning.arrays import Flags, Floats

MOST_TERMS = 25
_MOST_BLOCKS = 3
_ROUNDS = 3
# A block that is grown alone comes out too narrow to be joined to another.
_FIRST_BLOCK_LENIENCIES = (1, 2, 4, 8)

Blocks = list[list[int]]
_Held = NDArray[np.float32]


def choose_blocks(matches: Flags, worth: Floats, least_gain: float) -> Blocks:
    """`matches` is articles by terms. A term must add `least_gain` to the selection's worth."""
    held = np.asfortranarray(matches, dtype=np.float32)
    tried = [_refined(held, worth, least_gain, leniency) for leniency in _FIRST_BLOCK_LENIENCIES]
    found = [blocks for blocks in tried if blocks]
    if not found:
        # Everything or nothing would do best, and neither is a query.
        return [_grown(held, worth, least_gain, MOST_TERMS) or [int((worth @ held).argmax())]]
    return max(
        found,
        key=lambda blocks: worth[_selected(held, blocks)].sum() - least_gain * _size(blocks),
    )


def _size(blocks: Blocks) -> int:
    return sum(map(len, blocks))


def _selected(held: _Held, blocks: Blocks) -> Flags:
    selected = np.ones(len(held), dtype=bool)
    for block in filter(None, blocks):
        selected &= held[:, block].any(axis=1)
    return selected


def _grown(held: _Held, worth: Floats, least_gain: float, room: int) -> list[int]:
    block: list[int] = []
    left = worth.astype(np.float32)
    while len(block) < room:
        gains = left @ held
        if gains.max() <= least_gain:
            break
        block.append(int(gains.argmax()))
        left[held[:, block[-1]] > 0] = 0
    return block


def _refined(held: _Held, worth: Floats, least_gain: float, leniency: float) -> Blocks:
    """Grow each block afresh in turn, on the articles that the others let through."""
    blocks: Blocks = [[] for _ in range(_MOST_BLOCKS)]
    for round_number in range(_ROUNDS):
        for place in range(_MOST_BLOCKS):
            blocks[place] = []
            boost = leniency ** (1 - place / (_MOST_BLOCKS - 1)) if round_number == 0 else 1
            own = np.where(worth > 0, boost * worth, worth) * _selected(held, blocks)
            block = _grown(held, own, least_gain, MOST_TERMS - _size(blocks))
            if own[_selected(held, [block])].sum() - least_gain * len(block) > own.sum():
                blocks[place] = block
    return list(filter(None, blocks))
