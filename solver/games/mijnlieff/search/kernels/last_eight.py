"""The search of the last eight squares, on the board of `subsets.py`. Its cuts count the tiles in hand.

They are exact for this reason. A side ends with a subset that holds its own squares, avoids its rival's, and is no
larger than its hand was. The rival's gain never falls. So the side's *hopes*, which are those of such subsets that gain
enough over the rival's gain so far, include every ending in which it meets its goal. So it fails if it has no hope, or
if the rival takes a square that is in every hope.
"""

from typing import Any

from numba import int64

from mijnlieff.jit.bits import lowest, pointer, popcount
from mijnlieff.jit.kernel import kernel
from mijnlieff.jit.lanes import filled, gathered, lane, largest, mask, part, row, where

from .cuts import NO, YES, Lines, placements_left
from .endgame import likeliest
from .ordering import NO_MOVE, find_features, rank_moves, stage_of
from .scratch import SCRATCH
from .subsets import EIGHT, LEVELS, LOCAL_MOVES, SUBSETS, WORDS, localise
from .width import HAS_LAST_EIGHT

_RANKED_FROM = 7  # empty squares
_EVERY_TILE = 0x01010101


@kernel(inline=True)
def _gain(local: Any, side: int, subset: int) -> int:
    return int(pointer(local.gains)[side * SUBSETS + subset])


@kernel(inline=True)
def _changes(local: Any, side: int, subset: int) -> Any:
    """For each square, how the side's gain would change if the square were added to the subset, or else removed."""
    return gathered(local.gains, side * SUBSETS, local.flips, subset) - _gain(local, side, subset)


@kernel(inline=True)
def _hopes(local: Any, side: int, own: int, other: int, gain: int) -> Any:
    """A gain past the last level counts as that level, which adds hopes, and so can only lose a cut."""
    gaining = part(local.gaining, WORDS, side * LEVELS + min(max(gain, 0), LEVELS - 1))
    return gaining & row(local.holding, own) & row(local.avoiding, other)


@kernel(inline=True)
def _deciding(local: Any, side: int, own: int, other: int, gain: int, made: Any) -> int:
    """The squares on which the rival, who has `made` lines to make there, would leave this side no hope."""
    squares = 0
    for lines in range(3):  # more than two count as two, which again adds hopes
        hopes = _hopes(local, side, own, other, gain + lines)
        spared = row(local.avoiding_each, 0) & lane(hopes, 0)
        for word in range(1, WORDS):
            spared |= row(local.avoiding_each, word) & lane(hopes, word)
        squares |= mask(spared == 0) & mask(made >= lines)
    return squares


@kernel(inline=True)
def _opening(local: Any, squares: int) -> int:
    return int(mask(row(local.reach, 0) & squares != 0))


@kernel(inline=True)
def _last_tile(local: Any, spare: Any, blocked: Any, hand: int, allowed: int, empty: int) -> int:
    """As `cuts.last_tile`. `spare` is the lines that each square makes beyond the need."""
    squares, tile = allowed & mask(spare >= 0), lowest(hand) >> 1
    while squares:
        square = lowest(squares)
        if not mask(blocked > lane(spare, square)) & empty & pointer(local.reach)[tile * EIGHT + square]:
            return YES
        squares &= squares - 1
    return NO


@kernel(int64(SCRATCH, int64, int64, int64, int64, int64, int64, int64) if HAS_LAST_EIGHT else None)
def _negamax(
    scratch: Any, side: int, own: int, other: int, own_hand: int, other_hand: int, allowed: int, goal: int
) -> int:
    """Whether the side to move can end with `goal` lines more than its rival has gained."""
    local, empty, rival = scratch.local, SUBSETS - 1 & ~(own | other), 1 - side
    ours, theirs = _gain(local, side, own), _gain(local, rival, other)
    made, need = _changes(local, side, own), goal + theirs - ours
    if other_hand == 0:  # as it is at the last square, since the tiles are no more than the squares
        scratch.games += 1
        return int(mask(made >= need) & allowed != 0)
    blocked = _changes(local, rival, other)
    if pointer(local.hand_size)[own_hand] == 1:
        scratch.games += 1
        return int(_last_tile(local, made - need, blocked, own_hand, allowed, empty))
    if not _hopes(local, side, own, other, goal + theirs):
        return NO
    if _deciding(local, rival, other, own, 1 - goal + ours, made) & allowed:
        return YES
    deadly = _deciding(local, side, own, other, goal + theirs, blocked) & empty
    moves = allowed * _EVERY_TILE & int64(pointer(local.playable)[own_hand]) & ~_opening(local, deadly)

    ranks, is_ranked = row(local.number, 0), popcount(empty) >= _RANKED_FROM and moves & (moves - 1) != 0
    if is_ranked:
        lines = Lines(made, blocked, 0 - _changes(local, side, own | empty), 0 - _changes(local, rival, other | empty))
        find_features(local, local, lines, row(local.untouched, 0), own_hand, other_hand, empty)
        stage = stage_of(popcount(empty), placements_left(local, own_hand, other_hand, empty), need)
        ranks = rank_moves(local, local, filled(1, LOCAL_MOVES, moves), stage)
    hot = (mask(made > 0) | mask(blocked > 0)) & empty
    passing, quiet = ~_opening(local, empty), ~_opening(local, hot)
    while moves:
        if is_ranked:
            best = largest(ranks)
            ranks, move = where(ranks == best, NO_MOVE, ranks), best & LOCAL_MOVES - 1
        else:
            move = lowest(likeliest(moves, passing, quiet, hot * _EVERY_TILE))
        moves &= ~(1 << move)
        taken, hand = 1 << (move & EIGHT - 1), own_hand - (1 << 2 * (move // EIGHT))
        scratch.nodes += 1
        replies = pointer(local.reach)[move] & empty
        if replies:
            meets = 1 - _negamax(scratch, rival, other, own | taken, other_hand, hand, replies, 1 - goal)
        else:
            meets = _negamax(scratch, side, own | taken, other, hand, other_hand, empty & ~taken, goal)
        if meets:
            return YES
    return NO


@kernel(inline=True)
def suits_last_eight(tables: Any, own_hand: int, other_hand: int, empty: int) -> bool:
    """With more tiles than squares, counting them cuts too little to pay."""
    sizes = pointer(tables.hand_size)
    return bool(popcount(empty) == EIGHT and sizes[own_hand] + sizes[other_hand] <= EIGHT)


@kernel(inline=True)
def last_eight(
    tables: Any, scratch: Any, own: int, other: int, own_hand: int, other_hand: int, allowed: int, need: int
) -> int:
    """`alphabeta.negamax`, for a position that suits. So few of them return that the table wouldn't pay."""
    squares = localise(tables, scratch.local, own, other, own_hand, other_hand, tables.everywhere & ~(own | other))
    subset = 0
    for place in range(EIGHT):
        subset |= (allowed >> (squares >> 8 * place & 255) & 1) << place
    return int(_negamax(scratch, 0, 0, 0, own_hand, other_hand, subset, need))
