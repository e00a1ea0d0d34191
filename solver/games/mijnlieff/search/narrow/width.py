"""Boards of up to 16 squares: a set of moves is one word, and lines are looked up by the whole set of squares.

`kernels/width.pyi` describes each name.
"""

from typing import Any

import numpy as np

from mijnlieff.core.masks import KINDS, Masks
from mijnlieff.games.mijnlieff.masks import completing_pairs
from mijnlieff.jit.bits import lowest, pointer
from mijnlieff.jit.kernel import kernel
from mijnlieff.jit.lanes import mask, row
from mijnlieff.jit.sets import all_sets, fill_pair_counts, lines_within

from ...widths import NARROW_SQUARES

BITS = SQUARES = NARROW_SQUARES
HAS_NETWORK = False  # It would take longer to compile than it could save.
ENDGAME_SIZE = 24
SMALL_BELOW = 0  # The whole table is usually small.
MOVE_SET = np.dtype(np.int64)
LINE_FIELDS = [("through", np.int8, (1 << BITS, SQUARES)), ("score", np.int8, (1 << BITS,))]

_EVERY_TILE = sum(1 << tile * SQUARES for tile in range(KINDS))


def fill_lines(tables: Any, masks: Masks) -> None:
    tables["score"] = lines_within(masks.lines, all_sets(BITS))
    fill_pair_counts(tables["through"], completing_pairs(masks))


@kernel(inline=True)
def through(tables: Any, squares: int) -> Any:
    return row(tables.through, squares)


@kernel(inline=True)
def score(tables: Any, squares: int) -> int:
    return int(pointer(tables.score)[squares])


@kernel(inline=True)
def moves_at(sets: Any, index: int) -> Any:
    return pointer(sets)[index]


@kernel(inline=True)
def moves_on(squares: int) -> Any:
    return squares * _EVERY_TILE


moves_where = mask
first_move = lowest
