"""The *local* board: the last eight squares alone, with the lines that each player would gain from each subset of them.

Its squares are numbered from 0 to 7, so a subset is a byte, and a *family* of subsets is 256 bits. A move is
`tile * 8 + square`. Side 0 is the player who moves first on it.
"""

from typing import Any

import numpy as np

from mijnlieff.core.masks import HANDS, KINDS
from mijnlieff.jit.bits import lowest, pointer
from mijnlieff.jit.kernel import kernel
from mijnlieff.jit.lanes import filled, fourfold, least_of_four, moved_up, picked, regrouped, row, set_row, where

from ..features import FEATURES, MOVE_FEATURES, SQUARE_FEATURES, WEIGHT_ROWS
from . import width
from .width import SQUARES, through

EIGHT = 8
SUBSETS = 1 << EIGHT
LOCAL_MOVES = KINDS * EIGHT
WORDS = SUBSETS // 64  # A family takes this many words.
LEVELS = 8  # Families are kept for gains of at least 0, 1, ... 7 lines.
_MOST_LINES = 64

LOCAL_FIELDS = np.dtype(
    [
        # `set_up_local` fills these for each position.
        ("gains", np.int8, (2, SUBSETS)),
        ("gaining", np.int64, (2, LEVELS * WORDS)),  # These subsets fit a side's hand, and gain each level.
        ("missing", np.uint8, (1, _MOST_LINES)),  # These are each line's empty squares.
        ("opens", np.int8, (EIGHT, LOCAL_MOVES)),
        ("reach", np.uint8, (1, LOCAL_MOVES)),
        # `fill_fixed` fills these once.
        ("tile_bits", np.int8, (1, LOCAL_MOVES)),
        ("subsets", np.uint8, (1, SUBSETS)),
        ("affordable", np.int64, (EIGHT + 1, LEVELS * WORDS)),  # This starts `gaining`, for each size of hand.
        ("holding", np.int64, (SUBSETS, WORDS)),  # These subsets hold all of the given squares.
        ("avoiding", np.int64, (SUBSETS, WORDS)),  # These subsets hold none of the given squares.
        ("avoiding_each", np.int64, (WORDS, EIGHT)),  # This is `avoiding` for single squares, transposed.
        ("flips", np.uint8, (SUBSETS, EIGHT)),  # This is the subset with each square added, or else removed.
        ("on_lines", np.int8, (SQUARES, _MOST_LINES)),  # A line has all ones if it crosses that square of the board.
        ("opening_tiles", np.int8, (SQUARES, SQUARES)),  # These tiles, on the second square, allow the first.
        # These have the same names as in the tables and the scratch, so that `ordering.py` works on this record too.
        ("held", np.int8, (HANDS, LOCAL_MOVES)),
        ("number", np.int16, (1, LOCAL_MOVES)),
        ("move_features", np.int8, (MOVE_FEATURES, LOCAL_MOVES)),
        ("square_features", np.int8, (SQUARE_FEATURES, EIGHT)),
        ("per_reply", np.int8, (2, EIGHT)),
        ("playable", np.uint32, (HANDS,)),
        ("hand_size", np.int8, (HANDS,)),
        ("weights", np.int16, (WEIGHT_ROWS, len(FEATURES))),
        ("untouched", np.int8, (1, EIGHT)),  # This only orders moves, so it isn't updated as squares fill.
        ("padding", np.int8, (32,)),  # This fills the last cache line.
    ],
    align=True,
)


def _packed(truths: Any, kind: Any = np.int64) -> Any:
    return np.packbits(truths, axis=1, bitorder="little").view(kind)


def fill_fixed(local: Any, tables: Any) -> None:
    subsets = np.arange(SUBSETS)
    squares = 1 << np.arange(EIGHT)
    tiles = 1 << np.arange(KINDS)
    shared = subsets & subsets[:, None]
    local["subsets"] = subsets
    local["flips"] = subsets[:, None] ^ squares
    local["affordable"][:, :WORDS] = _packed(np.bitwise_count(subsets) <= np.arange(EIGHT + 1)[:, None])
    local["holding"] = _packed(shared == subsets[:, None])
    local["avoiding"] = _packed(shared == 0)
    local["avoiding_each"] = local["avoiding"][squares].T
    local["on_lines"] = -(tables["lines"] >> np.arange(SQUARES)[:, None] & 1)
    local["opening_tiles"] = (tables["opens"].reshape(SQUARES, KINDS, SQUARES) & tiles[:, None]).sum(axis=1)
    local["tile_bits"] = tiles.repeat(EIGHT)
    local["number"] = np.arange(LOCAL_MOVES)
    local["held"] = tables["held"][:, ::SQUARES].repeat(EIGHT, axis=1)
    local["playable"] = _packed(local["held"] > 0, np.uint32).ravel()
    local["hand_size"] = tables["hand_size"]
    local["weights"] = tables["weights"]


@kernel(inline=True)
def _fill_gains(tables: Any, local: Any, side: int, tiles: int, hand: int, empty: int) -> None:
    lines = width.lines_of_set(tables, tiles | empty) & ~width.lines_of_set(tables, tiles)
    subsets = row(local.subsets, 0)
    gaining = row(local.affordable, pointer(local.hand_size)[hand])
    gains = subsets & 0
    while lines:
        missing = pointer(local.missing)[lowest(lines)]
        lines &= lines - 1
        gains = where(~subsets & missing == 0, gains + 1, gains)
        gaining |= moved_up(gaining, row(local.holding, missing))  # The subsets that make this line rise a level.
    set_row(local.gains, side, gains)
    set_row(local.gaining, side, gaining)


@kernel(inline=True)
def set_up_local(tables: Any, local: Any, own: int, other: int, own_hand: int, other_hand: int, empty: int) -> int:
    """Fill `local` with the tables for the eight empty squares. Return those squares' numbers, one in each byte."""
    squares = 0
    rest = empty
    for place in range(EIGHT):
        squares |= lowest(rest) << 8 * place
        rest &= rest - 1
    of_moves = fourfold(regrouped(filled(1, 64, squares), 8))
    missing = row(local.missing, 0) & 0
    reach = of_moves & 0
    for place in range(EIGHT):
        square = squares >> 8 * place & 255
        missing |= row(local.on_lines, square) & 1 << place
        tiles = picked(row(local.opening_tiles, square), of_moves) & row(local.tile_bits, 0)
        opens = where(tiles == 0, tiles, -1)
        set_row(local.opens, place, opens)
        reach |= opens & 1 << place
    set_row(local.missing, 0, missing)
    set_row(local.reach, 0, reach)
    set_row(local.untouched, 0, least_of_four(picked(through(tables, empty), of_moves)))
    _fill_gains(tables, local, 0, own, own_hand, empty)
    _fill_gains(tables, local, 1, other, other_hand, empty)
    return squares
