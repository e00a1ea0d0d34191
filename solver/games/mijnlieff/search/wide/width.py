"""Boards of up to 25 squares: a set of moves is a lane for each tile, and lines are counted by parts of the board.

A line through a square needs two more, which lie in at most two of the board's four *parts*. So `through` sums a
look-up for each pair of parts. `score` counts the lines that no square outside the set touches, a bit to each line.

`kernels/width.pyi` describes each name.
"""

from itertools import combinations
from typing import Any

import numpy as np

from mijnlieff.core.layout import mask_of, squares_in
from mijnlieff.core.masks import KINDS, Masks
from mijnlieff.jit.bits import pointer, popcount
from mijnlieff.jit.kernel import kernel
from mijnlieff.jit.lanes import filled, lowest_bit, row
from mijnlieff.jit.sets import all_sets, lines_within

from .. import MAX_SQUARES

BITS, SQUARES = MAX_SQUARES, 32
HAS_NETWORK = True
MOVE_SET = np.dtype((np.int32, (KINDS,)))

_PART = 6  # squares; the last part has one more
_PARTS = [range(0, _PART), range(_PART, 2 * _PART), range(2 * _PART, 3 * _PART), range(3 * _PART, BITS)]
_PAIRS = list(combinations(_PARTS, 2))
_HALF = (BITS + 1) // 2

LINE_FIELDS = [
    ("through", np.int8, (len(_PAIRS) << 2 * _PART + 1, SQUARES)),
    (
        "untouched",
        np.int64,
        (2, 1 << _HALF),
    ),  # the lines that each half of a set leaves whole
]


def fill_lines(tables: Any, masks: Masks) -> None:
    blocks = tables["through"].reshape(len(_PAIRS), -1, SQUARES)
    for square, lines in enumerate(masks.lines_through):
        for line in lines:
            others = list(squares_in(line & ~(1 << square)))
            block, places = next((n, [*a, *b]) for n, (a, b) in enumerate(_PAIRS) if set(others) <= {*a, *b})
            blocks[block, :, square] += lines_within([mask_of(map(places.index, others))], all_sets(2 * _PART + 1))
    assert len(masks.lines) < 64  # a square board has 48
    for half in range(2):
        for number, line in enumerate(masks.lines):
            is_within = lines_within([line >> half * _HALF & (1 << _HALF) - 1], all_sets(_HALF))
            tables["untouched"][half] |= is_within.astype(np.int64) << number


@kernel(inline=True)
def _pair(tables: Any, block: int, low: int, high: int) -> Any:
    return row(tables.through, block << 2 * _PART + 1 | high << _PART | low)


@kernel(inline=True)
def through(tables: Any, squares: int) -> Any:
    part = (1 << _PART) - 1
    a, b, c, d = squares & part, squares >> _PART & part, squares >> 2 * _PART & part, squares >> 3 * _PART
    with_a = _pair(tables, 0, a, b) + _pair(tables, 1, a, c) + _pair(tables, 2, a, d)
    return with_a + _pair(tables, 3, b, c) + _pair(tables, 4, b, d) + _pair(tables, 5, c, d)


@kernel(inline=True)
def score(tables: Any, squares: int) -> int:
    untouched = pointer(tables.untouched)
    return int(popcount(untouched[squares & (1 << _HALF) - 1] & untouched[(1 << _HALF) + (squares >> _HALF)]))


moves_at = row


@kernel(inline=True)
def moves_on(squares: int) -> Any:
    return filled(KINDS, SQUARES, squares)


first_move = lowest_bit
