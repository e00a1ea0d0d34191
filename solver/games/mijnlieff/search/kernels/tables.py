"""The fixed tables that the kernels work from. They derive from the masks, so one compiled kernel serves all rules.

A move is the number `tile * SQUARES + square`, which is also its lane in a vector of moves and its bit in a set.
"""

from typing import Any

import numba
import numpy as np

from mijnlieff.core.masks import HANDS, KINDS, MAX_OF_A_KIND, Masks
from mijnlieff.jit.records import new_record

from ..features import FEATURES, WEIGHT_ROWS, read_weights
from ..layers import DEEP_FROM, DEPTHS, SHALLOW_FROM, UNITS, layers_of, read_network
from .width import BITS, HAS_NETWORK, LINE_FIELDS, MOVE_SET, SQUARES, fill_lines

MOVES = KINDS * SQUARES
BYTES = (BITS + 7) // 8  # in a set of squares

_NETWORK = np.dtype(
    [
        *((name, np.float32, (rows, UNITS)) for name, rows in layers_of(max(DEPTHS.values())).items()),
        ("depth", np.int64),
        ("padding", np.int8, (56,)),  # to a whole number of cache lines
    ],
    align=True,
)
_FIELDS = np.dtype(
    [
        *LINE_FIELDS,
        *((name, _NETWORK) for name in DEPTHS if HAS_NETWORK),
        ("lines", np.int64, (64,)),
        ("reach", np.int64, (MOVES,)),  # where each move lets the opponent go
        ("opening", MOVE_SET, (BYTES * 256,)),  # the moves that open any square of each byte of a set
        ("playable", MOVE_SET, (HANDS,)),  # the moves whose tile is in the hand
        ("all_but", MOVE_SET, (MOVES,)),  # every other move
        ("number", np.int16, (1, MOVES)),  # each move's own number
        ("opens", np.int8, (SQUARES, MOVES)),  # all ones for the moves that let the opponent go on this square
        ("held", np.int8, (HANDS, MOVES)),  # how many of each move's tile this hand holds
        ("hand_size", np.int8, (HANDS,)),
        ("tiles", np.int16, (HANDS,)),  # the hand again, with a bit for each tile: three bits to a kind
        ("shuts", np.int16, (SQUARES, SQUARES)),  # the tiles that, placed on one square, forbid the other
        ("symmetries", np.int8, (8, SQUARES)),  # the image of each square under each symmetry
        ("weights", np.int16, (WEIGHT_ROWS, len(FEATURES))),
        # Single numbers come last, so that the vectors above stay aligned.
        ("line_count", np.int64),
        ("shallow_from", np.int64),
        ("deep_from", np.int64),
        ("symmetry_count", np.int64),
        ("everywhere", np.int64),
    ],
    align=True,
)
TABLES = numba.from_dtype(_FIELDS)


def _move_sets(rows: Any) -> Any:
    """Return, for each row, the set of moves whose entry is not zero."""
    return np.packbits(rows != 0, axis=1, bitorder="little").view(MOVE_SET.base).reshape(-1, *MOVE_SET.shape)


def tables_of(masks: Masks) -> Any:
    tables = new_record(_FIELDS)
    size = len(masks.board)
    moves = np.arange(MOVES)
    fill_lines(tables, masks)
    reach = tables["reach"] = np.pad(np.array(masks.reach), ((0, 0), (0, SQUARES - size))).ravel()
    tables["number"] = moves
    tables["opens"] = -(reach >> np.arange(SQUARES)[:, None] & 1)
    tables["held"] = np.arange(HANDS)[:, None] >> 2 * (moves // SQUARES) & MAX_OF_A_KIND
    tables["hand_size"] = tables["held"][:, ::SQUARES].sum(axis=1)
    tables["playable"] = _move_sets(tables["held"])
    tables["all_but"] = _move_sets(moves != moves[:, None])
    tables["opening"] = _move_sets(np.vstack([reach >> 8 * byte & np.arange(256)[:, None] for byte in range(BYTES)]))
    forbids = tables["opens"].T.reshape(KINDS, SQUARES, SQUARES) == 0
    tables["shuts"] = sum(forbids[tile] * (7 << 3 * tile) for tile in range(KINDS))
    tables["tiles"] = ((1 << tables["held"][:, ::SQUARES]) - 1 << 3 * np.arange(KINDS)).sum(axis=1)
    tables["symmetry_count"] = len(masks.board.symmetries)
    tables["symmetries"][: len(masks.board.symmetries), :size] = masks.board.symmetries
    tables["everywhere"] = masks.board.everywhere
    tables["weights"] = read_weights()
    tables["line_count"] = len(masks.lines)
    tables["lines"][: len(masks.lines)] = masks.lines
    tables["shallow_from"] = SHALLOW_FROM
    tables["deep_from"] = DEEP_FROM
    for name, depth in DEPTHS.items() if HAS_NETWORK else ():
        tables[name]["depth"] = depth
        for layer, weights in read_network(name).items():
            tables[name][layer][: len(weights)] = weights
    return tables
