"""The exact worth of all a position's moves in one call, since a small probe costs less than calling it does."""

from typing import Any

from numba import int64

from mijnlieff.core.masks import KINDS, MAX_OF_A_KIND
from mijnlieff.jit.bits import is_set, lowest, pointer, words_at
from mijnlieff.jit.kernel import kernel

from .alphabeta import negamax
from .scratch import SCRATCH
from .tables import TABLES
from .width import SQUARES, score


@kernel(inline=True)
def _most_gain(
    tables: Any, scratch: Any, own: int, other: int, own_hand: int, other_hand: int, allowed: int, guess: int
) -> int:
    """The greatest need that the player to move can meet, by probes outwards from a guess."""
    need, is_met = guess, negamax(tables, scratch, own, other, own_hand, other_hand, allowed, guess)
    while scratch.nodes <= scratch.node_limit and not is_set(scratch.stop):
        need += 1 if is_met else -1
        if negamax(tables, scratch, own, other, own_hand, other_hand, allowed, need) != is_met:
            break
    return need - 1 if is_met else need


@kernel(int64(TABLES, SCRATCH, int64, int64, int64, int64, int64, int64))
def gains_of_moves(
    tables: Any, scratch: Any, own: int, other: int, own_hand: int, other_hand: int, allowed: int, address: int
) -> int:
    """Writes what each move gains on the opponent by the end, by square and then by tile. Returns their number."""
    gains, count, later = words_at(address), 0, 0
    while allowed:
        square = lowest(allowed)
        allowed &= allowed - 1
        mine = own | 1 << square
        empty = tables.everywhere & ~(mine | other)
        for tile in range(KINDS):
            if not own_hand >> 2 * tile & MAX_OF_A_KIND:
                continue
            hand, replies = own_hand - (1 << 2 * tile), pointer(tables.reach)[tile * SQUARES + square] & empty
            if other_hand and replies:  # the last move's worth is the guess
                later = -_most_gain(tables, scratch, other, mine, other_hand, hand, replies, -later)
            elif other_hand and hand and empty:  # the opponent passes
                later = _most_gain(tables, scratch, mine, other, hand, other_hand, empty, later)
            else:
                later = 0
            gains[count] = score(tables, mine) - score(tables, own) + later
            count += 1
    return count
