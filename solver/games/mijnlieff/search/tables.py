"""The fixed tables that the kernels work from. They derive from the masks, so one compiled kernel serves all rules.

A move is the number `tile * SQUARES + square`, which is also its lane in a vector of moves and its bit in a set.
"""

import json
from pathlib import Path
from typing import Any

import numba
import numpy as np

from mijnlieff.core.masks import HANDS, Masks
from mijnlieff.jit.records import new_record
from mijnlieff.jit.sets import all_sets, lines_within

from ..tiles import TILES
from . import MAX_SQUARES
from .features import FEATURES, NEEDS

SQUARES = MAX_SQUARES
MOVES = len(TILES) * SQUARES
BOARDS = 1 << SQUARES
MASK = np.dtype(f"i{SQUARES // 8}")

# A set of moves is one 64-bit word, and `moves_opening` reads a set of squares as two bytes.
assert MOVES == 64

_FIELDS = np.dtype(
    [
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
        ("weights", np.int16, ((SQUARES + 1) * NEEDS, len(FEATURES))),
        # Single numbers come last, so that the vectors above stay aligned.
        ("turn_count", np.int64),
        ("everywhere", np.int64),
    ],
    align=True,
)
TABLES = numba.from_dtype(_FIELDS)


def _move_sets(rows: Any) -> Any:
    """Each row's non-zero moves, as the bits of one integer."""
    return np.packbits(rows != 0, axis=1, bitorder="little").view("<i8").ravel()


def _weights() -> Any:
    """A row for each count of empty squares and each need. The file has no rows for the endgame."""
    fitted = json.loads(Path(__file__).with_name("weights.json").read_text())
    rows = np.stack([fitted[name] for name in FEATURES], axis=-1).reshape(-1, len(FEATURES))
    return np.pad(rows, (((SQUARES + 1) * NEEDS - len(rows), 0), (0, 0)))


def tables_of(masks: Masks) -> Any:
    tables = new_record(_FIELDS)
    size, sets = len(masks.board), all_sets(SQUARES)
    tables["score"] = lines_within(masks.lines, sets)
    for square, lines in enumerate(masks.lines_through):
        tables["through"][:, square] = lines_within((line & ~(1 << square) for line in lines), sets)

    moves = np.arange(MOVES)
    reach = np.pad(np.array(masks.reach), ((0, 0), (0, SQUARES - size))).ravel()
    tables["reach"] = reach.astype(MASK)
    tables["number"] = moves
    tables["opens"] = -(reach >> np.arange(SQUARES)[:, None] & 1)
    tables["held"] = np.arange(HANDS)[:, None] >> 2 * (moves // SQUARES) & 3
    tables["hand_size"] = tables["held"][:, ::SQUARES].sum(axis=1)
    tables["playable"] = _move_sets(tables["held"])
    for byte, opening in enumerate(tables["opening"]):
        tables["opening"][byte] = _move_sets(reach >> 8 * byte & np.arange(len(opening))[:, None])
    forbids = tables["opens"].T.reshape(len(TILES), SQUARES, SQUARES) == 0
    tables["shuts"] = sum(forbids[tile] * (7 << 3 * tile) for tile in range(len(TILES)))
    tables["tiles"] = ((1 << tables["held"][:, ::SQUARES]) - 1 << 3 * np.arange(len(TILES))).sum(axis=1)
    tables["turn_count"] = len(masks.board.symmetries)
    tables["turns"][: len(masks.board.symmetries), :size] = masks.board.symmetries
    tables["everywhere"] = masks.board.everywhere
    tables["weights"] = _weights()
    return tables
