"""The walk's counters, and its fixed tables of the board's geometry and of what each hand can play.

Squares are renumbered into the order of trying, and a set of moves has four bits for each square, so the lowest bit
set is always the next move:

    bit   ...   7 6 5 4    3 2 1 0
                square 1   square 0, with puller, diagonal, straight, pusher
"""

from collections.abc import Iterable, Iterator
from enum import IntEnum
from itertools import combinations, permutations, product
from math import comb
from typing import Any

import numba
import numpy as np

from mijnlieff.core.layout import squares_in
from mijnlieff.core.masks import HANDS, KINDS, MAX_OF_A_KIND, Masks
from mijnlieff.jit.records import new_record
from mijnlieff.jit.sets import all_sets, lines_within

from ..tiles import kinds_in
from . import MAX_SQUARES

LOSS, DRAW, WIN = 0, 1, 2
EVERY_TILE = 15  # These are the four bits of one square.
AT_ONCE = 4  # One round of `last_four.py` plays this many moves.
ROUNDS = 3  # This is enough for four squares with three kinds.
LANES = 8 * AT_ONCE  # Each move has lanes for three second squares with two kinds each, and two idle lanes.
_MOST_KINDS = 3
_FOURS = comb(MAX_SQUARES, 4)


class OfSquares(IntEnum):
    """Row offsets in `square_rows`, which says in what order each SIMD lane fills the last four squares."""

    FIRST, SECOND, LOW, HIGH = range(4)  # Each is a set of one square. LOW and HIGH are the two that remain.
    FIRST_SECOND, FIRST_LOW, FIRST_HIGH, SECOND_LOW, SECOND_HIGH, LOW_HIGH = range(4, 10)  # These index `links`.
    HIGH_LOW = 10  # So does this, since a tile may allow one square from another and not the reverse.


class OfHand(IntEnum):
    """Row offsets in `hand_rows`, which gives the kinds of tile that each SIMD lane plays, as bits, or 0 for none."""

    FIRST, AFTER_FIRST = range(2)  # The mover places the first, and then holds the second.
    AGAIN, AFTER_AGAIN = range(2, 4)  # These are the same for the mover's next tile, if the opponent passes.
    REPLY, AFTER_REPLY = range(4, 6)  # These are the same for the opponent's reply.


SQUARE_ROWS = len(OfSquares)
HAND_ROWS = len(OfHand)
_COUNTERS = [
    ("lane_games", np.int64, (1, AT_ONCE)),  # `last_four` counts its games here, by lane.
    ("lane_unfinished", np.int64, (1, AT_ONCE)),  # It counts unfinished positions after its later placements here.
    ("first_of_four", np.int64),  # It counts its first placements here. They never end the game.
    ("last_placements", np.int64),  # These other placements end the game, and are scored without being played.
    ("nodes", np.int64),  # These positions are entered one by one.
    ("finished_nodes", np.int64),  # The game is over in these nodes.
]
_FIELDS = np.dtype(
    [
        ("score", np.int8, (1 << MAX_SQUARES,)),  # Each set of squares holds this many lines.
        ("reach", np.int64, (KINDS * MAX_SQUARES,)),  # Each move allows these replies.
        ("playable", np.int64, (HANDS,)),  # The hand holds a tile for these moves.
        ("kinds", np.int8, (HANDS,)),  # This has a bit for each kind that a hand holds.
        ("size", np.int8, (HANDS,)),
        # The rest serve `last_four.py`.
        ("four", np.int16, (1 << MAX_SQUARES,)),  # This numbers the sets of four squares, to index the next three.
        ("moves_on", np.int64, (_FOURS, 4)),  # These are the moves on each of the four.
        ("subsets", np.uint16, (2 * _FOURS, 16)),  # Each player has a copy, since LLVM would spill a shared one.
        ("links", np.int8, (_FOURS, 16)),  # For each pair, these kinds on one square allow the other.
        ("square_rows", np.int8, (_MOST_KINDS * 16 * ROUNDS * len(OfSquares), LANES)),
        ("hand_rows", np.int8, (HANDS * ROUNDS * len(OfHand), LANES)),
        ("lanes_of_moves", np.int64, (1 << AT_ONCE, AT_ONCE)),  # This has all ones in the lanes of the given moves.
        # Single numbers come last, so that the vectors above stay aligned.
        *_COUNTERS,
        ("everywhere", np.int64),
        ("stop", np.int64),  # The walk stops once the word at this address is set.
    ],
    align=True,
)
TABLES = numba.from_dtype(_FIELDS)


def moves_on(squares: Iterable[int], kinds: int = EVERY_TILE) -> int:
    return int(np.uint64(sum(kinds << KINDS * square for square in squares)).view(np.int64))


def tables_of(masks: Masks, order: tuple[int, ...]) -> Any:
    tables = new_record(_FIELDS)
    squares = range(len(order))
    lines = [sum(1 << order.index(square) for square in squares_in(line)) for line in masks.lines]
    allows = np.array(masks.reach)[:, order, None] >> np.array(order) & 1  # The axes are kind, square and reply.
    counts = np.arange(HANDS)[:, None] >> 2 * np.arange(KINDS) & MAX_OF_A_KIND
    tables["everywhere"] = masks.board.everywhere
    tables["score"] = lines_within(lines, all_sets(MAX_SQUARES))
    for kind, square in np.ndindex(KINDS, len(order)):
        tables["reach"][KINDS * square + kind] = moves_on(np.flatnonzero(allows[kind, square]).tolist())
    tables["kinds"] = (counts > 0) @ (1 << np.arange(KINDS))
    tables["size"] = counts.sum(axis=1)
    tables["playable"] = [moves_on(squares, kinds) for kinds in tables["kinds"].tolist()]
    _fill_fours(tables, np.array(list(combinations(squares, 4)), int).reshape(-1, 4), allows)
    _fill_square_rows(tables)
    _fill_hand_rows(tables)
    tables["lanes_of_moves"] = -(all_sets(AT_ONCE)[:, None] >> np.arange(AT_ONCE) & 1)
    return tables


def reset_counters(tables: Any) -> None:
    for name, *_ in _COUNTERS:
        tables[name] = 0
    tables["nodes"] = 1


def read_counters(tables: Any) -> tuple[int, int, int]:
    """Return the counts of positions entered one by one, of finished games, and of all positions reached."""
    games_in_bulk = tables["lane_games"].sum() + tables["last_placements"]
    unfinished_in_bulk = tables["lane_unfinished"].sum() + tables["first_of_four"]
    games = tables["finished_nodes"] + games_in_bulk
    positions = tables["nodes"] + games_in_bulk + unfinished_in_bulk
    return int(tables["nodes"]), int(games), int(positions)


def _fill_fours(tables: Any, fours: Any, allows: Any) -> None:
    count = len(fours)
    links = np.tensordot(1 << np.arange(KINDS), allows, 1)
    tables["four"][(1 << fours).sum(axis=1)] = range(count)
    tables["moves_on"][:count] = EVERY_TILE << KINDS * fours
    subsets = (1 << fours) @ (np.arange(16) >> np.arange(4)[:, None] & 1)
    tables["subsets"][: 2 * count] = subsets.repeat(2, axis=0)
    tables["links"][:count] = links[fours[:, :, None], fours[:, None, :]].reshape(count, 16)


def _lanes() -> Iterator[tuple[int, int, int, int, int]]:
    """Yield the round and SIMD lane of each way to start the last four squares, then its move, next square and kind."""
    for move, second, kind in product(range(ROUNDS * AT_ONCE), range(3), range(2)):
        yield move // AT_ONCE, 8 * (move % AT_ONCE) + 2 * second + kind, move, second, kind


def _fill_square_rows(tables: Any) -> None:
    rows = tables["square_rows"].reshape(_MOST_KINDS, 16, ROUNDS, SQUARE_ROWS, LANES)
    orders = [each for each in permutations(range(4)) if each[2] < each[3]]  # There are three for each first square.
    pairs = {each: [*combinations(each, 2), (each[3], each[2])] for each in orders}
    cells = np.array([[*(1 << at for at in each), *(4 * a + b for a, b in pairs[each])] for each in orders])
    rounds, lanes, moves, seconds, _ = np.transpose(list(_lanes()))
    for kinds, allowed in product(range(_MOST_KINDS), range(1, 16)):
        firsts = np.take(list(squares_in(allowed)), moves // (kinds + 1), mode="clip")
        rows[kinds, allowed, rounds, :, lanes] = cells[3 * firsts + seconds]


def _fill_hand_rows(tables: Any) -> None:
    def placing(hand: int, number: int) -> tuple[int, int, int]:
        """Take the hand's `number`th kind of tile. Return its bit, the kinds left and the hand left, or else zeros."""
        if number >= len(kinds_in(hand)):
            return 0, 0, 0
        kind = kinds_in(hand)[number]
        left = hand - (1 << 2 * kind)
        return 1 << kind, tables["kinds"][left], left

    rows = tables["hand_rows"].reshape(HANDS, ROUNDS, HAND_ROWS, LANES)
    for hand in np.flatnonzero((tables["size"] > 0) & (tables["size"] <= _MOST_KINDS)).tolist():
        firsts = [placing(hand, number) for number in range(len(kinds_in(hand)))]
        cells = np.array(
            [[[*each[:2], *placing(each[2], n)[:2], *placing(hand, n)[:2]] for n in (0, 1)] for each in firsts]
        )
        rounds, lanes, moves, _, kinds = np.transpose(list(_lanes()))
        rows[hand, rounds, :, lanes] = cells[moves % len(firsts), kinds]
