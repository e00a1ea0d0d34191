"""Walks the games of the published search: win, draw or loss, stopping only at a win, and remembering nothing.

Every function returns the games that it reached, and the result from the side of the player to move. `tables.py` has
the encoding.
"""

from typing import Any

from numba import int64, types

from mijnlieff.jit.bits import choose, is_set, lowest, pointer, popcount
from mijnlieff.jit.kernel import kernel

from .last_four import last_four
from .tables import EVERY_TILE, LOSS, TABLES, WIN


@kernel(inline=True)
def _result(tables: Any, own: int, other: int) -> int:
    lead = pointer(tables.score)[own] - pointer(tables.score)[other]
    return int(lead > 0) + int(lead >= 0)


@kernel(inline=True)
def _last_placement(tables: Any, own: int, other: int, own_hand: int, allowed: int) -> tuple[int, int]:
    """Every kind scores alike on a square, so each is a game, unless the first wins."""
    games = best = 0
    while allowed:
        square = lowest(allowed) >> 2
        result = _result(tables, own | 1 << square, other)
        if result == WIN:
            return games + 1, WIN
        games, best = games + popcount(pointer(tables.kinds)[own_hand]), best | result
        allowed &= ~(EVERY_TILE << 4 * square)
    return games, best


@kernel(types.UniTuple(int64, 2)(TABLES, int64, int64, int64, int64, int64, int64))
def walk(
    tables: Any, own: int, other: int, own_hand: int, other_hand: int, allowed: int, empty: int
) -> tuple[int, int]:
    """`allowed` and `empty` are sets of moves. The player to move must have a tile and an allowed square.

    The answer means nothing once `stop` is set.
    """
    if is_set(tables.stop):
        return 0, LOSS
    if other_hand == 0 or popcount(empty) == 4:
        return _last_placement(tables, own, other, own_hand, allowed)
    moves, size = allowed & pointer(tables.playable)[own_hand], pointer(tables.size)
    is_four_next = (popcount(empty) == 4 * 5) & (size[own_hand] + size[other_hand] == 5)
    games = best = 0
    while moves:
        move = lowest(moves)
        moves &= moves - 1
        mine, hand = own | 1 << (move >> 2), own_hand - (1 << 2 * (move & 3))
        rest = empty & ~(EVERY_TILE << (move & ~3))
        replies = pointer(tables.reach)[move] & rest
        passes = replies == 0
        placer, placers_hand = choose(passes, mine, other), choose(passes, hand, other_hand)
        waiter, waiters_hand = choose(passes, other, mine), choose(passes, other_hand, hand)
        squares = choose(passes, rest, replies)
        tables.nodes += 1
        if is_four_next & (size[placers_hand] > 1) & (waiters_hand != 0):
            found, result = last_four(tables, placer, waiter, placers_hand, waiters_hand, squares)
        elif placers_hand:
            found, result = walk(tables, placer, waiter, placers_hand, waiters_hand, squares, rest)
        else:
            found, result = 1, _result(tables, placer, waiter)
        games, result = games + found, choose(passes, result, WIN - result)
        if result == WIN:
            return games, WIN
        best |= result
    return games, best
