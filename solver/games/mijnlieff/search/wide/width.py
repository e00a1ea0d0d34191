"""Boards of up to 25 squares: a set of moves is a lane for each tile, and lines are counted by parts of the board.

A line through a square has two other squares, which lie in at most two of the board's three *parts*. So `through` sums
a look-up for each pair of parts.

`kernels/width.pyi` describes each name.
"""

from itertools import combinations
from typing import Any

import numpy as np

from mijnlieff.core.masks import KINDS, Masks
from mijnlieff.games.mijnlieff.masks import completing_pairs
from mijnlieff.jit.bits import popcount
from mijnlieff.jit.kernel import kernel
from mijnlieff.jit.lanes import filled, lowest_bit, regrouped, row
from mijnlieff.jit.sets import fill_pair_counts

from ...widths import MAX_SQUARES
from ..kernels.lines import lines_of_set

BITS = MAX_SQUARES
SQUARES = 32
HAS_NETWORK = True
ENDGAME_SIZE = 28
SMALL_BELOW = 33
MOVE_SET = np.dtype((np.int32, (KINDS,)))

_PART = 8  # A part has this many squares, but the last has one more.
_PARTS = [range(_PART), range(_PART, 2 * _PART), range(2 * _PART, BITS)]
_BLOCK = 1 << BITS - _PART  # Each pair of parts has this many rows.

LINE_FIELDS = [("through", np.int8, (len(_PARTS) * _BLOCK, SQUARES))]


def fill_lines(tables: Any, masks: Masks) -> None:
    waiting = list(completing_pairs(masks))
    for block, (first, second) in zip(np.split(tables["through"], len(_PARTS)), combinations(_PARTS, 2), strict=True):
        places = {square: place for place, square in enumerate([*first, *second])}
        pairs = [(square, places[low], places[high]) for square, low, high in waiting if {low, high} <= places.keys()]
        waiting = [(square, low, high) for square, low, high in waiting if not {low, high} <= places.keys()]
        fill_pair_counts(block[: 1 << len(places)], pairs)


@kernel(inline=True)
def through(tables: Any, squares: int) -> Any:
    lower = squares & (1 << 2 * _PART) - 1  # These are the first and second parts.
    upper = squares >> _PART  # These are the second and third.
    outer = upper & -1 << _PART | squares & (1 << _PART) - 1  # These are the first and third.
    return row(tables.through, lower) + row(tables.through, _BLOCK + outer) + row(tables.through, 2 * _BLOCK + upper)


@kernel(inline=True)
def score(tables: Any, squares: int) -> int:
    return int(popcount(lines_of_set(tables, squares)))


moves_at = row


@kernel(inline=True)
def moves_on(squares: int) -> Any:
    return filled(KINDS, SQUARES, squares)


@kernel(inline=True)
def moves_where(truths: Any) -> Any:
    return regrouped(truths, SQUARES)


first_move = lowest_bit
