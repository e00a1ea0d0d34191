"""The one array of integers that the kernels work in: counters, the game's geometry, and a frame for each ply.

A frame holds two lists of lines, each ended by a zero: those that the player to move may still complete, and those of
the opponent. A line's *need* is the set of its empty squares.
"""

import numpy as np
from numba import int64, types
from numpy.typing import NDArray

from mijnlieff.core.layout import squares_in
from mijnlieff.core.masks import Masks

from . import MAX_SQUARES

Words = NDArray[np.int64]
WORDS = types.CPointer(int64)

SIZES = MAX_SQUARES + 1  # that a need can have
_LIST = 4 * MAX_SQUARES + 1  # a square starts at most one line in each direction

# Within a frame.
OWN_LINES = 0
OTHER_LINES = OWN_LINES + _LIST
PROMISE = OTHER_LINES + _LIST  # for each square, how good a move there looks
FRAME = PROMISE + MAX_SQUARES

# The search gives up once its nodes pass their limit, or the word at the address in `STOP` is set.
NODES, GAMES, NODE_LIMIT, STOP, EVERYWHERE, BUCKETS, AGE, SYMMETRY_COUNT = range(8)
SYMMETRIES = SYMMETRY_COUNT + 1  # where each square goes under each symmetry but the identity
WEIGHTS = SYMMETRIES + 7 * MAX_SQUARES  # a row for each of `_ORDERING`, indexed by a need's size
COMPANIONS = WEIGHTS + 4 * SIZES  # for each square, those that are in every need that it is in
NEEDS = COMPANIONS + MAX_SQUARES  # the blockade's scratch list
ALL_LINES = NEEDS + _LIST  # a frame before the first, with every line in both lists

# What a line adds to the promise of its squares: its weight if it needs two, if it needs three, and the divisor for
# each further square. Rounded from a random search for the fewest nodes on 6×5, 7×4 and 7×6.
_ORDERING = (
    (2400, 1200, 5.0),  # the defender's own lines: only counter-threats matter
    (1700, 1000, 1.35),  # those that the defender blocks: all must be stopped, the long ones too
    (3500, 2100, 2.5),  # the attacker's own lines
    (1700, 850, 5.0),  # those that the attacker blocks
)
_URGENT = 1 << 20  # for a line that needs one square, which the search deals with before it orders moves
_WEIGHTS = [
    [0, _URGENT, two, *(1 + int(three / divisor**extra) for extra in range(SIZES - 3))]
    for two, three, divisor in _ORDERING
]


def signed(squares: int) -> int:
    """A set as a kernel has it."""
    return squares - (squares >> MAX_SQUARES - 1 << MAX_SQUARES)


def new_memory(masks: Masks) -> Words:
    memory = np.zeros(ALL_LINES + (MAX_SQUARES + 2) * FRAME, np.int64)
    memory[EVERYWHERE] = signed(masks.board.everywhere)
    symmetries = masks.board.symmetries[1:]
    memory[SYMMETRY_COUNT] = len(symmetries)
    for number, symmetry in enumerate(symmetries):
        memory[SYMMETRIES + number * MAX_SQUARES :][: len(symmetry)] = symmetry
    for lines in (OWN_LINES, OTHER_LINES):
        memory[ALL_LINES + lines :][: len(masks.lines)] = list(map(signed, masks.lines))
    for row, weights in enumerate(_WEIGHTS):
        memory[WEIGHTS + row * SIZES :][:SIZES] = weights
    return memory


def promise_of_moves(masks: Masks, own: int, other: int, attacking: bool) -> list[int]:
    """For each square, its promise as the search's ordering has it."""
    promise = [0] * len(masks.board)
    for row, held, blocked in ((2 * attacking, own, other), (2 * attacking + 1, other, own)):
        for need in (line & ~held for line in masks.lines if not line & blocked):
            for square in squares_in(need):
                promise[square] += _WEIGHTS[row][need.bit_count()]
    return promise
