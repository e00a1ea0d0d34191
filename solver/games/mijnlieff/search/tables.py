"""The record that the kernels work from: tables derived from the rules, so that one compiled kernel serves every board,
with the ordering's scratch rows and the counters.

A move is the number `tile * SQUARES + square`, which is also its lane in a vector of moves and its bit in a set.
"""

from typing import Any

import numba
import numpy as np

from mijnlieff.core.layout import squares_in

from ..rules import MAX_SQUARES, Rules
from ..tiles import TILES
from .weights import WEIGHTS

SQUARES = MAX_SQUARES
MOVES = len(TILES) * SQUARES
BOARDS = 1 << SQUARES
HANDS = 256
MASK = np.dtype(f"i{SQUARES // 8}")
SQUARE_FEATURES, MOVE_FEATURES = 6, 16  # room for the move ordering's features; see ordering.py
NEEDS = 5  # the ordering has weights for a need of −2 or less, −1, 0, 1, and 2 or more

# A set of moves is one 64-bit word, and `moves_opening` reads a set of squares as two bytes.
assert MOVES == 64

_FIELDS = np.dtype(
    [
        # The rules.
        ("through", np.int8, (BOARDS, SQUARES)),  # the lines through each square whose other two squares are in the set
        ("score", np.int8, (BOARDS,)),  # the lines within the set
        ("reach", MASK, (1, MOVES)),  # where each move lets the opponent go
        ("opening", np.int64, (SQUARES // 8, 256)),  # the moves that open any square of each byte of a set
        ("playable", np.int64, (HANDS,)),  # the moves whose tile is in the hand
        ("number", np.int16, (1, MOVES)),
        ("opens", np.int8, (SQUARES, MOVES)),  # all ones for the moves that let the opponent go on this square
        ("held", np.int8, (HANDS, MOVES)),  # how many of each move's tile this hand holds
        ("hand_size", np.int8, (HANDS,)),
        ("tiles", np.int16, (HANDS,)),  # the hand again, with a bit for each tile: three bits to a kind
        ("shuts", np.int16, (SQUARES, SQUARES)),  # the tiles that, placed on one square, forbid the other
        ("turns", np.int8, (8, SQUARES)),  # the board's symmetries
        # The move ordering.
        ("move_features", np.int8, (MOVE_FEATURES, MOVES)),
        ("square_features", np.int8, (SQUARE_FEATURES, SQUARES)),
        ("per_reply", np.int8, (2, SQUARES)),
        ("weights", np.int16, ((SQUARES + 1) * NEEDS, SQUARE_FEATURES + MOVE_FEATURES)),
        # Single numbers come last, so that the vectors above stay aligned.
        ("turn_count", np.int64),
        ("everywhere", np.int64),
        ("table_shift", np.int64),
        ("nodes", np.int64),
        ("games", np.int64),
    ],
    align=True,
)
GEOMETRY = numba.from_dtype(_FIELDS)


def aligned_zeros(size: int) -> Any:
    """Zeroed bytes that start on a cache line."""
    spare = np.zeros(size + 64, np.uint8)
    start = -spare.ctypes.data % 64
    return spare[start : start + size]


def _move_sets(rows: Any) -> Any:
    """Each row's non-zero moves, as the bits of one integer."""
    return np.packbits(rows != 0, axis=1, bitorder="little").view("<i8").ravel()


def geometry_of(rules: Rules) -> Any:
    geometry = aligned_zeros(_FIELDS.itemsize).view(_FIELDS)[0]
    size = len(rules.board)
    sets = np.arange(BOARDS, dtype=MASK.str.replace("i", "u"))
    through = np.zeros((SQUARES, BOARDS), np.int8)
    for line in rules._lines:
        geometry["score"] += sets & line == line
        for square in squares_in(line):
            others = line & ~(1 << square)
            through[square] += sets & others == others
    geometry["through"] = through.T

    moves = np.arange(MOVES)
    reach = np.pad(np.array(rules._reach), ((0, 0), (0, SQUARES - size))).ravel()
    geometry["reach"] = reach.astype(MASK)
    geometry["number"] = moves
    geometry["opens"] = -(reach >> np.arange(SQUARES)[:, None] & 1)
    geometry["held"] = np.arange(HANDS)[:, None] >> 2 * (moves // SQUARES) & 3
    geometry["hand_size"] = geometry["held"][:, ::SQUARES].sum(axis=1)
    geometry["playable"] = _move_sets(geometry["held"])
    for byte, opening in enumerate(geometry["opening"]):
        geometry["opening"][byte] = _move_sets(reach >> 8 * byte & np.arange(len(opening))[:, None])
    forbids = geometry["opens"].T.reshape(len(TILES), SQUARES, SQUARES) == 0
    geometry["shuts"] = sum(forbids[tile] * (7 << 3 * tile) for tile in range(len(TILES)))
    geometry["tiles"] = ((1 << geometry["held"][:, ::SQUARES]) - 1 << 3 * np.arange(len(TILES))).sum(axis=1)
    geometry["turn_count"] = len(rules.board.symmetries)
    geometry["turns"][: len(rules.board.symmetries), :size] = rules.board.symmetries
    geometry["everywhere"] = rules.board.everywhere
    geometry["weights"] = np.reshape(WEIGHTS, geometry["weights"].shape)
    return geometry
