"""The search of the last eight squares, on the local board of `subsets.py`. Its cut-offs count the tiles in hand.

They are exact for this reason. A side ends with a subset that holds its own squares, avoids its rival's, and is no
larger than its hand was. Call such a subset a *candidate* if it gains enough over the rival's gain so far. The rival's
gain never falls, so every ending in which the side succeeds is a candidate. So the side fails if it has no candidate,
or if the rival takes a square that is in every candidate.
"""

from typing import Any

from numba import int64

from mijnlieff.core.masks import KINDS
from mijnlieff.jit.bits import lowest, pointer, popcount
from mijnlieff.jit.kernel import kernel
from mijnlieff.jit.lanes import filled, gathered, lane, largest, mask, part, row, where

from .cuts import NO, YES, Lines, placements_left
from .endgame import likeliest
from .ordering import NO_MOVE, find_features, rank_moves, stage_of
from .scratch import SCRATCH
from .subsets import EIGHT, LEVELS, LOCAL_MOVES, SUBSETS, WORDS, set_up_local
from .width import HAS_LAST_EIGHT

_RANKED_FROM = 7  # With fewer empty squares, the cheaper ordering of `endgame.py` is used.
_EVERY_TILE = sum(1 << tile * EIGHT for tile in range(KINDS))  # Multiplying a subset by this gives all its moves.


@kernel(inline=True)
def _gain(local: Any, side: int, subset: int) -> int:
    return int(pointer(local.gains)[side * SUBSETS + subset])


@kernel(inline=True)
def _changes(local: Any, side: int, subset: int) -> Any:
    """Return how a player's line count would change if each square were added to their `subset`, or removed from it."""
    return gathered(local.gains, side * SUBSETS, local.flips, subset) - _gain(local, side, subset)


@kernel(inline=True)
def _candidates(local: Any, side: int, own: int, other: int, gain: int) -> Any:
    """Return the subsets of the last eight squares with which a player could end and make at least `gain` lines.

    Each includes `own` and avoids `other`. A `gain` over `LEVELS - 1` is capped, which can only miss a cut-off.
    """
    gaining = part(local.gaining, WORDS, side * LEVELS + min(max(gain, 0), LEVELS - 1))
    return gaining & row(local.holding, own) & row(local.avoiding, other)


@kernel(inline=True)
def _deciding(local: Any, side: int, own: int, other: int, gain: int, made: Any) -> int:
    """Return the squares by taking which the opponent stops this player from making `gain` lines.

    Any lines that the opponent completes there, which `made` counts for each square, are added to `gain`.
    """
    squares = 0
    for lines in range(3):  # More than two lines count as two, which can only miss a cut-off.
        candidates = _candidates(local, side, own, other, gain + lines)
        spared = row(local.avoiding_each, 0) & lane(candidates, 0)
        for word in range(1, WORDS):
            spared |= row(local.avoiding_each, word) & lane(candidates, word)
        squares |= mask(spared == 0) & mask(made >= lines)
    return squares


@kernel(inline=True)
def _opening(local: Any, squares: int) -> int:
    """Return the set of moves that let the opponent go on any of these squares."""
    return int(mask(row(local.reach, 0) & squares != 0))


@kernel(inline=True)
def _last_tile(local: Any, spare: Any, blocked: Any, hand: int, allowed: int, empty: int) -> int:
    """Return YES if the mover's last tile reaches the target despite the opponent's one reply, or else NO.

    For each square, `spare` is the mover's lines there beyond the target, and `blocked` is the opponent's lines.
    """
    squares = allowed & mask(spare >= 0)
    tile = lowest(hand) >> 1
    while squares:
        square = lowest(squares)
        if not mask(blocked > lane(spare, square)) & empty & pointer(local.reach)[tile * EIGHT + square]:
            return YES
        squares &= squares - 1
    return NO


@kernel(int64(SCRATCH, int64, int64, int64, int64, int64, int64, int64) if HAS_LAST_EIGHT else None)
def _negamax(
    scratch: Any, side: int, own: int, other: int, own_hand: int, other_hand: int, allowed: int, target: int
) -> int:
    """Return whether the mover can end `target` lines ahead or more, counting lines made on the last eight squares."""
    local = scratch.local
    empty = SUBSETS - 1 & ~(own | other)
    rival = 1 - side
    ours, theirs = _gain(local, side, own), _gain(local, rival, other)
    made = _changes(local, side, own)
    to_gain = target + theirs - ours
    if other_hand == 0:  # This covers the last square too, since there are no more tiles than squares.
        scratch.games += 1
        return int(mask(made >= to_gain) & allowed != 0)
    blocked = _changes(local, rival, other)
    if pointer(local.hand_size)[own_hand] == 1:
        scratch.games += 1
        return int(_last_tile(local, made - to_gain, blocked, own_hand, allowed, empty))
    if not _candidates(local, side, own, other, target + theirs):
        return NO
    if _deciding(local, rival, other, own, 1 - target + ours, made) & allowed:
        return YES
    losing = _deciding(local, side, own, other, target + theirs, blocked) & empty
    moves = allowed * _EVERY_TILE & int64(pointer(local.playable)[own_hand]) & ~_opening(local, losing)

    ranks = row(local.number, 0)
    is_ranked = popcount(empty) >= _RANKED_FROM and moves & (moves - 1) != 0
    if is_ranked:
        lines = Lines(made, blocked, 0 - _changes(local, side, own | empty), 0 - _changes(local, rival, other | empty))
        find_features(local, local, lines, row(local.untouched, 0), own_hand, other_hand, empty)
        stage = stage_of(popcount(empty), placements_left(local, own_hand, other_hand, empty), to_gain)
        ranks = rank_moves(local, local, filled(1, LOCAL_MOVES, moves), stage)
    scoring = (mask(made > 0) | mask(blocked > 0)) & empty
    passing = ~_opening(local, empty)
    quiet = ~_opening(local, scoring)
    while moves:
        if is_ranked:
            best = largest(ranks)
            ranks = where(ranks == best, NO_MOVE, ranks)
            move = best & LOCAL_MOVES - 1
        else:
            move = lowest(likeliest(moves, passing, quiet, scoring * _EVERY_TILE))
        moves &= ~(1 << move)
        taken = 1 << (move & EIGHT - 1)
        hand = own_hand - (1 << 2 * (move // EIGHT))
        scratch.nodes += 1
        replies = pointer(local.reach)[move] & empty
        if replies:
            answer = 1 - _negamax(scratch, rival, other, own | taken, other_hand, hand, replies, 1 - target)
        else:
            answer = _negamax(scratch, side, own | taken, other, hand, other_hand, empty & ~taken, target)
        if answer:
            return YES
    return NO


@kernel(inline=True)
def suits_last_eight(tables: Any, own_hand: int, other_hand: int, empty: int) -> bool:
    """Return whether to use `last_eight`. Its cut-offs pay only if the hands hold no more tiles than the squares."""
    sizes = pointer(tables.hand_size)
    return bool(popcount(empty) == EIGHT and sizes[own_hand] + sizes[other_hand] <= EIGHT)


@kernel(inline=True)
def last_eight(
    tables: Any, scratch: Any, own: int, other: int, own_hand: int, other_hand: int, allowed: int, to_gain: int
) -> int:
    """Do what `alphabeta.negamax` does, for eight empty squares. These recur too seldom for a transposition table."""
    squares = set_up_local(tables, scratch.local, own, other, own_hand, other_hand, tables.everywhere & ~(own | other))
    subset = 0
    for place in range(EIGHT):
        subset |= (allowed >> (squares >> 8 * place & 255) & 1) << place
    return int(_negamax(scratch, 0, 0, 0, own_hand, other_hand, subset, to_gain))
