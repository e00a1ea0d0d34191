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
EVERY_TILE = 15  # the four bits of one square
AT_ONCE = 4  # the moves in one round of `last_four.py`
ROUNDS = 3  # enough for four squares with three kinds
LANES = 8 * AT_ONCE  # for each move: three second squares with two kinds each, and two that are idle
_MOST_KINDS = 3
_FOURS = comb(MAX_SQUARES, 4)


class OfSquares(IntEnum):
    """The rows that give each lane its order of the four squares. They depend on the allowed squares and the kinds."""

    FIRST, SECOND, LOW, HIGH = range(4)  # each as a subset; LOW and HIGH are the two squares that remain
    FIRST_SECOND, FIRST_LOW, FIRST_HIGH, SECOND_LOW, SECOND_HIGH, LOW_HIGH = range(4, 10)  # indexes of `links`


class OfHand(IntEnum):
    """The rows that give each lane its kinds of tile, as bits, for one hand. A lane has 0 if there is no such tile."""

    FIRST, AFTER_FIRST = range(2)  # what the player to move places, and then holds
    AGAIN, AFTER_AGAIN = range(2, 4)  # what that player places next if the opponent passes, and then holds
    REPLY, AFTER_REPLY = range(4, 6)  # what the opponent places, and then holds


SQUARE_ROWS = len(OfSquares)
HAND_ROWS = len(OfHand)
_COUNTERS = [
    ("lane_games", np.int64, (1, AT_ONCE)),  # games that `last_four` reached, to be summed
    ("lane_unfinished", np.int64, (1, AT_ONCE)),  # unfinished positions after its second and third placements
    ("first_of_four", np.int64),  # its first placements, which never end the game
    ("last_placements", np.int64),  # other placements that end the game and are scored without being played
    ("nodes", np.int64),  # positions entered one by one
    ("finished_nodes", np.int64),  # those of them in which the game is over
]
_FIELDS = np.dtype(
    [
        ("score", np.int8, (1 << MAX_SQUARES,)),  # the lines within a set of squares
        ("reach", np.int64, (KINDS * MAX_SQUARES,)),  # the moves that each move allows
        ("playable", np.int64, (HANDS,)),  # the moves whose tile is in a hand
        ("kinds", np.int8, (HANDS,)),  # a bit for each kind that a hand holds
        ("size", np.int8, (HANDS,)),
        # The rest serves `last_four.py`. For each set of four squares:
        ("four", np.int16, (1 << MAX_SQUARES,)),  # its number
        ("moves_on", np.int64, (_FOURS, 4)),  # each square's moves
        ("subsets", np.uint16, (2 * _FOURS, 16)),  # twice over: LLVM would spill one copy to use it for both players
        ("links", np.int8, (_FOURS, 16)),  # for each pair, the kinds that on one square allow the other
        ("square_rows", np.int8, (_MOST_KINDS * 16 * ROUNDS * len(OfSquares), LANES)),
        ("hand_rows", np.int8, (HANDS * ROUNDS * len(OfHand), LANES)),
        ("lanes_of_moves", np.int64, (1 << AT_ONCE, AT_ONCE)),  # for a set of a round's moves, ones in all their lanes
        # Single numbers come last, so that the vectors above stay aligned.
        *_COUNTERS,
        ("everywhere", np.int64),
        ("stop", np.int64),  # the address of a word that is set to stop the walk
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
    allows = np.array(masks.reach)[:, order, None] >> np.array(order) & 1  # by kind, square and square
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
    """Leave only the root counted."""
    for name, *_ in _COUNTERS:
        tables[name] = 0
    tables["nodes"] = 1


def read_counters(tables: Any) -> tuple[int, int, int]:
    """Return the nodes, games and positions that the walk has reached, as `Walked` defines them."""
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
    """Yield each round and lane that is in use, with the index of its first move, second square and second kind."""
    for move, second, kind in product(range(ROUNDS * AT_ONCE), range(3), range(2)):
        yield move // AT_ONCE, 8 * (move % AT_ONCE) + 2 * second + kind, move, second, kind


def _fill_square_rows(tables: Any) -> None:
    rows = tables["square_rows"].reshape(_MOST_KINDS, 16, ROUNDS, SQUARE_ROWS, LANES)
    orders = [each for each in permutations(range(4)) if each[2] < each[3]]  # three for each first square
    cells = np.array([[*(1 << at for at in each), *(4 * a + b for a, b in combinations(each, 2))] for each in orders])
    rounds, lanes, moves, seconds, _ = np.transpose(list(_lanes()))
    for kinds, allowed in product(range(_MOST_KINDS), range(1, 16)):
        firsts = np.take(list(squares_in(allowed)), moves // (kinds + 1), mode="clip")
        rows[kinds, allowed, rounds, :, lanes] = cells[3 * firsts + seconds]


def _fill_hand_rows(tables: Any) -> None:
    def placing(hand: int, number: int) -> tuple[int, int, int]:
        """Play the hand's kind with this index. Return that kind as a bit, the kinds left, and the hand left."""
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
