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
BYTES = (BITS + 7) // 8  # A set of squares takes this many bytes.

_NETWORK = np.dtype(
    [
        *((name, np.float32, (rows, UNITS)) for name, rows in layers_of(max(DEPTHS.values())).items()),
        ("depth", np.int64),
        ("padding", np.int8, (56,)),  # This fills the last cache line.
    ],
    align=True,
)
_FIELDS = np.dtype(
    [
        *LINE_FIELDS,
        *((name, _NETWORK) for name in DEPTHS if HAS_NETWORK),
        ("lines", np.int64, (64,)),
        ("reach", np.int64, (MOVES,)),  # Each move lets the opponent go on these squares.
        ("opening", MOVE_SET, (BYTES * 256,)),  # These moves allow a reply within one byte of a set of squares.
        ("playable", MOVE_SET, (HANDS,)),  # The hand holds a tile for these moves.
        ("all_but", MOVE_SET, (MOVES,)),  # Each set has every move but one.
        ("number", np.int16, (1, MOVES)),  # Each move's lane holds its own number.
        ("opens", np.int8, (SQUARES, MOVES)),  # A move has all ones if it lets the opponent go on that square.
        ("held", np.int8, (HANDS, MOVES)),  # The hand holds this many of each move's tile.
        ("hand_size", np.int8, (HANDS,)),
        ("tiles", np.int16, (HANDS,)),  # This is the hand with a bit for each tile, and three bits for each kind.
        ("shuts", np.int16, (SQUARES, SQUARES)),  # These tiles, placed on the first square, forbid the second.
        ("symmetries", np.int8, (8, SQUARES)),  # Each symmetry maps each square to this one.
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
    """Pack each row, which has an entry for each move, into a bit set of the moves whose entry is not zero."""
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
