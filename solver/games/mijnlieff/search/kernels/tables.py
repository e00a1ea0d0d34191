"""The fixed tables that the kernels work from. They derive from the masks, so one compiled kernel serves all rules.

A move is the number `tile * SQUARES + square`, which is also its lane in a vector of moves and its bit in a set.
"""

from functools import cache
from math import comb
from typing import Any

import numba
import numpy as np

from mijnlieff.core.masks import HANDS, KINDS, MAX_OF_A_KIND, Masks
from mijnlieff.jit.records import new_record
from mijnlieff.jit.sets import first_sets_by_size

from ..features import FEATURES, WEIGHT_ROWS, read_weights
from ..layers import DEEP_FROM, DEPTHS, SHALLOW_FROM, UNITS, layers_of, read_network
from .lines import COVERED_FIELD, fill_covered
from .width import BITS, ENDGAME_SIZE, HAS_NETWORK, LINE_FIELDS, MOVE_SET, SQUARES, fill_lines

MOVES = KINDS * SQUARES
BYTES = (BITS + 7) // 8  # A set of squares takes this many bytes.
MOST_TILES = KINDS * MAX_OF_A_KIND

# These describe the families of sets in `candidates.py`.
PAGE_WORDS = 4
MOST_PAGES = 8  # With more, that cut-off costs more than it saves.
LEVELS = 8  # Families are kept for gains of at least 0, 1, ... 7 lines.
_PAGE_SETS = 64 * PAGE_WORDS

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
        COVERED_FIELD,
        ("gaining_nothing", np.int64, (1, LEVELS * PAGE_WORDS)),  # Every set is at level 0, and none is higher.
        # For each size of set, page and number: these sets have the empty square of that number.
        ("having", np.int64, ((MOST_TILES + 1) * MOST_PAGES * BITS, PAGE_WORDS)),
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
        ("pages", np.int8, (BITS + 1, MOST_TILES + 1)),  # The sets of each size fill these pages, or 0 if too many.
        # Single numbers come last, so that the vectors above stay aligned.
        ("line_count", np.int64),
        ("endgame_size", np.int64),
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


@cache
def _families() -> tuple[Any, list[list[int]]]:
    """Return the tables `having` and `pages`.

    The sets of one size come in order of their highest square, so those within the first n squares come first. A last
    page may also have sets that reach beyond those squares. They act as smaller sets, which does no harm.
    """
    sets = first_sets_by_size(BITS, MOST_TILES, MOST_PAGES * _PAGE_SETS).reshape(-1, 1, _PAGE_SETS)
    having = np.packbits(sets & 1 << np.arange(BITS, dtype=np.int32)[:, None] != 0, axis=-1, bitorder="little")

    def pages(squares: int, size: int) -> int:
        count = -(-comb(squares, size) // _PAGE_SETS)
        return count if size < squares and count <= MOST_PAGES else 0  # A set must leave a square for the reply.

    counts = [[pages(squares, size) for size in range(MOST_TILES + 1)] for squares in range(BITS + 1)]
    return having.view(np.int64).reshape(-1, PAGE_WORDS), counts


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
    fill_covered(tables, masks.lines)
    tables["gaining_nothing"][0, :PAGE_WORDS] = -1
    tables["having"], tables["pages"] = _families()
    tables["endgame_size"] = ENDGAME_SIZE
    tables["shallow_from"] = SHALLOW_FROM
    tables["deep_from"] = DEEP_FROM
    for name, depth in DEPTHS.items() if HAS_NETWORK else ():
        tables[name]["depth"] = depth
        for layer, weights in read_network(name).items():
            tables[name][layer][: len(weights)] = weights
    return tables
