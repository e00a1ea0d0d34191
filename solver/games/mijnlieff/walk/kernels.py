"""Walks the games of the published search: win, draw or loss, stopping only at a win, and remembering nothing.

Squares are renumbered into the order of trying, and a set of moves has four bits for each square, so the lowest bit
set is always the next move:

    bit   ...   7 6 5 4    3 2 1 0
                square 1   square 0, with puller, diagonal, straight, pusher

Every function returns the games that it reached, and the result from the side of the player to move.
"""

from typing import Any

import numba
import numpy as np
from numba import int64, types

from mijnlieff.jit.bits import highest, lowest, pointer, popcount
from mijnlieff.jit.kernel import kernel

from . import MAX_SQUARES

LOSS, DRAW, WIN = 0, 1, 2
EVERY_TILE = 15  # the four bits of one square

FIELDS = np.dtype(
    [
        ("score", np.int8, (1 << MAX_SQUARES,)),  # the lines within a set of squares
        ("reach", np.int64, (4 * MAX_SQUARES,)),  # the moves that each move allows
        ("playable", np.int64, (256,)),  # the moves whose tile is in a hand
        # The hand bits of the tiles that, on one square, allow the other.
        ("opens", np.uint8, (MAX_SQUARES, MAX_SQUARES)),
        ("kind_count", np.int8, (256,)),
        ("size", np.int8, (256,)),
        ("nodes", np.int64),
        ("stop", np.bool_),
    ],
    align=True,
)
_TABLES = numba.from_dtype(FIELDS)


@kernel(inline=True)
def _result(tables: Any, own: int, other: int) -> int:
    lead = pointer(tables.score)[own] - pointer(tables.score)[other]
    return int(lead > 0) + int(lead >= 0)


@kernel(inline=True)
def _last_placement(tables: Any, own: int, other: int, own_hand: int, allowed: int) -> tuple[int, int]:
    """The opponent has no tile left. Every kind scores alike on a square, so each is a game, unless the first wins."""
    games = best = 0
    while allowed:
        square = lowest(allowed) >> 2
        result = _result(tables, own | 1 << square, other)
        if result == WIN:
            return games + 1, WIN
        games, best = games + pointer(tables.kind_count)[own_hand], best | result
        allowed &= ~(EVERY_TILE << 4 * square)
    return games, best


@kernel(inline=True)
def _last_two(
    tables: Any, own: int, other: int, own_hand: int, other_hand: int, allowed: int, empty: int
) -> tuple[int, int]:
    """Two empty squares, and two tiles between the hands. Scores the games through both squares without a branch."""
    low, high = lowest(empty) >> 2, highest(empty) >> 2
    answered = int((other_hand != 0) & (pointer(tables.opens)[low * MAX_SQUARES + high] & own_hand != 0))
    tries_low = allowed >> 4 * low & 1
    on_low = _result(tables, own | 1 << low, other | answered << high) & -tries_low
    tries_high = allowed >> 4 * high & 1 & ~(on_low >> 1)
    on_high = _result(tables, own | 1 << high, other | answered << low) & -tries_high
    best = max(on_low, on_high)
    return int((tries_low + tries_high - (best >> 1)) * pointer(tables.kind_count)[own_hand] + (best >> 1)), best


def _one_ply_above(below: Any) -> Any:
    """A walk with one more empty square than `below`, and as many tiles as squares. Having a function for each
    depth saves the calls, and gives each depth's branches their own place in the processor's predictor."""

    @kernel(inline=True)
    def above(
        tables: Any, own: int, other: int, own_hand: int, other_hand: int, allowed: int, empty: int
    ) -> tuple[int, int]:
        if other_hand == 0:
            return _last_placement(tables, own, other, own_hand, allowed)
        moves = allowed & pointer(tables.playable)[own_hand]
        games = best = 0
        while True:
            move = lowest(moves)
            mine, hand, rest = (
                own | 1 << (move >> 2),
                own_hand - (1 << 2 * (move & 3)),
                empty & ~(EVERY_TILE << (move & ~3)),
            )
            replies = pointer(tables.reach)[move] & rest
            tables.nodes += 1
            if replies:
                found, result = below(tables, other, mine, other_hand, hand, replies, rest)
                result = WIN - result
            elif hand:
                found, result = below(tables, mine, other, hand, other_hand, rest, rest)
            else:
                found, result = 1, _result(tables, mine, other)
            games += found
            if result == WIN:
                return games, WIN
            best |= result
            moves &= moves - 1
            if not moves:
                return games, best

    return above


_last_four = _one_ply_above(_one_ply_above(_last_two))


@kernel(types.UniTuple(int64, 2)(_TABLES, int64, int64, int64, int64, int64, int64))
def walk(
    tables: Any, own: int, other: int, own_hand: int, other_hand: int, allowed: int, empty: int
) -> tuple[int, int]:
    """`allowed` and `empty` are sets of moves. The player to move must have a tile and an allowed square.

    The answer means nothing once `stop` is set.
    """
    if tables.stop:
        return 0, LOSS
    if other_hand == 0 or popcount(empty) == 4:
        return _last_placement(tables, own, other, own_hand, allowed)
    moves = allowed & pointer(tables.playable)[own_hand]
    games = best = 0
    four_next = (popcount(empty) == 4 * 5) & (pointer(tables.size)[own_hand] + pointer(tables.size)[other_hand] == 5)
    while moves:
        move = lowest(moves)
        mine, hand, rest = (
            own | 1 << (move >> 2),
            own_hand - (1 << 2 * (move & 3)),
            empty & ~(EVERY_TILE << (move & ~3)),
        )
        replies = pointer(tables.reach)[move] & rest
        tables.nodes += 1
        if replies:
            if four_next:
                found, result = _last_four(tables, other, mine, other_hand, hand, replies, rest)
            else:
                found, result = walk(tables, other, mine, other_hand, hand, replies, rest)
            result = WIN - result
        elif hand:
            found, result = walk(tables, mine, other, hand, other_hand, rest, rest)
        else:
            found, result = 1, _result(tables, mine, other)
        games += found
        if result == WIN:
            return games, WIN
        best |= result
        moves &= moves - 1
    return games, best
