"""Solves all of a position's moves in one call, because a small probe costs less than a call from Python does."""

from typing import Any

from mijnlieff.core.masks import KINDS, MAX_OF_A_KIND
from mijnlieff.jit.bits import is_set, lowest, pointer, words_at
from mijnlieff.jit.kernel import kernel

from .alphabeta import negamax
from .scratch import SEARCH_SIGNATURE
from .width import SQUARES, score


@kernel(inline=True)
def most_gain(
    tables: Any,
    scratch: Any,
    own: int,
    other: int,
    own_hand: int,
    other_hand: int,
    allowed: int,
    guess: int,
    is_near: bool,
) -> int:
    """Return the mover's further lines less the opponent's under best play, testing values outwards from `guess`.

    If the guess `is_near`, then once it is met, each higher value is expected to fail.
    """
    to_gain = guess
    is_met = negamax(tables, scratch, own, other, own_hand, other_hand, allowed, guess, False)
    while scratch.nodes <= scratch.node_limit and not is_set(scratch.stop):
        to_gain += 1 if is_met else -1
        if (
            negamax(tables, scratch, own, other, own_hand, other_hand, allowed, to_gain, is_near and is_met != 0)
            != is_met
        ):
            break
    return to_gain - 1 if is_met else to_gain


@kernel(SEARCH_SIGNATURE)
def gains_of_moves(
    tables: Any, scratch: Any, own: int, other: int, own_hand: int, other_hand: int, allowed: int, address: int
) -> int:
    """Write each move's further lines less the opponent's to `address`, by square, then tile. Return how many moves."""
    gains = words_at(address)
    count = 0
    later = 0  # This is the gain after the move. One move's is the first guess for the next.
    while allowed:
        square = lowest(allowed)
        allowed &= allowed - 1
        own_after = own | 1 << square
        empty = tables.everywhere & ~(own_after | other)
        for tile in range(KINDS):
            if not own_hand >> 2 * tile & MAX_OF_A_KIND:
                continue
            hand = own_hand - (1 << 2 * tile)
            replies = pointer(tables.reach)[tile * SQUARES + square] & empty
            if other_hand and replies:
                later = -most_gain(tables, scratch, other, own_after, other_hand, hand, replies, -later, True)
            elif other_hand and hand and empty:  # The opponent passes.
                later = most_gain(tables, scratch, own_after, other, hand, other_hand, empty, later, True)
            else:
                later = 0
            gains[count] = score(tables, own_after) - score(tables, own) + later
            count += 1
    return count
