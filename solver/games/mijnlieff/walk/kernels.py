"""Walks the games of the published search, which values a game as a win, draw or loss and stops only at a win.

Each function returns the result for the player to move, and adds what it reached to the counters in `tables`.
`tables.py` shows the encoding.
"""

from typing import Any

from numba import int64

from mijnlieff.jit.bits import choose, is_set, lowest, pointer, popcount
from mijnlieff.jit.kernel import kernel

from .last_four import last_four
from .tables import EVERY_TILE, LOSS, TABLES, WIN


@kernel(inline=True)
def _final_result(tables: Any, own: int, other: int) -> int:
    lead = pointer(tables.score)[own] - pointer(tables.score)[other]
    return int(lead > 0) + int(lead >= 0)


@kernel(inline=True)
def _last_placement(tables: Any, own: int, other: int, own_hand: int, allowed: int) -> int:
    """Return WIN, DRAW or LOSS for a player whose move ends the game, and count the games up to the first win.

    Every kind of tile scores alike on a square, so a square that doesn't win counts one game for each kind held.
    """
    best = LOSS
    while allowed:
        square = lowest(allowed) >> 2
        result = _final_result(tables, own | 1 << square, other)
        if result == WIN:
            tables.last_placements += 1
            return WIN
        tables.last_placements += popcount(pointer(tables.kinds)[own_hand])
        best |= result
        allowed &= ~(EVERY_TILE << 4 * square)
    return best


@kernel(int64(TABLES, int64, int64, int64, int64, int64, int64))
def walk(tables: Any, own: int, other: int, own_hand: int, other_hand: int, allowed: int, empty: int) -> int:
    """Return WIN, DRAW or LOSS for the mover, who must have a legal move, and count the games that the search visits.

    `allowed` and `empty` are sets of moves. The result and the counters mean nothing once the stop flag is set.
    """
    if is_set(tables.stop):
        return LOSS
    if other_hand == 0 or popcount(empty) == 4:
        return _last_placement(tables, own, other, own_hand, allowed)
    size = pointer(tables.size)
    # This tests whether five squares and five tiles remain.
    leaves_four = (popcount(empty) == 4 * 5) & (size[own_hand] + size[other_hand] == 5)
    moves = allowed & pointer(tables.playable)[own_hand]
    best = LOSS
    while moves:
        move = lowest(moves)
        moves &= moves - 1
        own_after = own | 1 << (move >> 2)
        hand_after = own_hand - (1 << 2 * (move & 3))
        empty_after = empty & ~(EVERY_TILE << (move & ~3))
        replies = pointer(tables.reach)[move] & empty_after
        passes = replies == 0
        mover = choose(passes, own_after, other)
        movers_hand = choose(passes, hand_after, other_hand)
        waiter = choose(passes, other, own_after)
        waiters_hand = choose(passes, other_hand, hand_after)
        allowed_after = choose(passes, empty_after, replies)
        tables.nodes += 1
        if leaves_four & (size[movers_hand] > 1) & (waiters_hand != 0):
            result = last_four(tables, mover, waiter, movers_hand, waiters_hand, allowed_after)
        elif movers_hand:
            result = walk(tables, mover, waiter, movers_hand, waiters_hand, allowed_after, empty_after)
        else:
            tables.finished_nodes += 1
            result = _final_result(tables, mover, waiter)
        result = choose(passes, result, WIN - result)
        if result == WIN:
            return WIN
        best |= result
    return best
