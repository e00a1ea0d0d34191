"""The one array of integers that the kernels work in: counters, the game's geometry, and a frame for each ply.

A frame holds two lists of live lines, each ended by a zero: those of the player to move, and those of the opponent.
"""

import numpy as np
from numba import int64, types
from numpy.typing import NDArray

from mijnlieff.core.layout import squares_in
from mijnlieff.core.masks import Masks

from . import MAX_SQUARES

Words = NDArray[np.int64]
WORDS = types.CPointer(int64)

SIZES = MAX_SQUARES + 1  # A line can miss from 0 to 64 squares.
LIST_LENGTH = 4 * MAX_SQUARES + 1  # A square starts at most one line in each direction.

# These are offsets within a frame.
OWN_LINES = 0
OTHER_LINES = OWN_LINES + LIST_LENGTH
PRIORITY = OTHER_LINES + LIST_LENGTH  # This says how good a move on each square looks.
FRAME = PRIORITY + MAX_SQUARES

# These index the array. The search gives up once its nodes pass their limit, or the word at the address in STOP is set.
NODES, GAMES, NODE_LIMIT, STOP, EVERYWHERE, BUCKETS, AGE, SYMMETRY_COUNT = range(8)
SYMMETRIES = SYMMETRY_COUNT + 1  # This says where each square goes under each symmetry but the identity.
WEIGHTS = SYMMETRIES + 7 * MAX_SQUARES  # Each row of `_ORDERING` has a row here, indexed by the squares missing.
DOMINATORS = WEIGHTS + 4 * SIZES  # For each square, these empty squares lie on all its live lines.
MISSING = DOMINATORS + MAX_SQUARES  # `is_blockaded` lists each line's missing squares here.
ALL_LINES = MISSING + LIST_LENGTH  # This frame comes before the first, and has every line in both lists.

# A line adds a weight to the priority of its squares. Each row has the weight if two squares are missing, that for
# three, and the divisor for each further one. They come from a random search for the fewest nodes on 6×5, 7×4 and 7×6.
_ORDERING = (
    (2400, 1200, 5.0),  # Of the defender's own lines, only counter-threats matter.
    (1700, 1000, 1.35),  # The defender must block all the attacker's lines, even the long ones.
    (3500, 2100, 2.5),  # The attacker's own lines have these weights.
    (1700, 850, 5.0),  # The lines that the attacker blocks have these.
)
THREAT_WEIGHT = 1 << 20  # A line that misses one square has this weight.
_WEIGHTS = [
    [0, THREAT_WEIGHT, two, *(1 + int(three / divisor**extra) for extra in range(SIZES - 3))]
    for two, three, divisor in _ORDERING
]


def signed(squares: int) -> int:
    """Return a set of squares as a signed 64-bit word, which is how a kernel takes it."""
    return squares - (1 << MAX_SQUARES) if squares >> (MAX_SQUARES - 1) else squares


def new_memory(masks: Masks, buckets: int) -> Words:
    """Return the search's working memory for a game, to go with an empty transposition table of so many buckets."""
    memory = np.zeros(ALL_LINES + (MAX_SQUARES + 2) * FRAME, np.int64)
    memory[BUCKETS] = buckets
    memory[AGE] = 1
    memory[EVERYWHERE] = signed(masks.board.everywhere)
    symmetries = masks.board.symmetries[1:]
    memory[SYMMETRY_COUNT] = len(symmetries)
    for number, symmetry in enumerate(symmetries):
        memory[SYMMETRIES + number * MAX_SQUARES :][: len(symmetry)] = symmetry
    for lines in (OWN_LINES, OTHER_LINES):
        memory[ALL_LINES + lines :][: len(masks.lines)] = list(map(signed, masks.lines))
    memory[WEIGHTS:DOMINATORS] = np.ravel(_WEIGHTS)
    return memory


def move_priorities(masks: Masks, own: int, other: int, attacking: bool) -> list[int]:
    """Return each square's priority, as the search's move ordering computes it."""
    priorities = [0] * len(masks.board)
    for row, held, blocked in ((2 * attacking, own, other), (2 * attacking + 1, other, own)):
        for missing in (line & ~held for line in masks.lines if not line & blocked):
            for square in squares_in(missing):
                priorities[square] += _WEIGHTS[row][missing.bit_count()]
    return priorities
