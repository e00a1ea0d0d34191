"""Alpha-beta with a null window, above the endgame."""

from typing import Any

from numba import int64, types

from mijnlieff.jit.bits import pointer, popcount, prefetch, shift_down
from mijnlieff.jit.kernel import kernel
from mijnlieff.jit.lanes import largest, where

from .cuts import NO, UNKNOWN, YES, moves_on, safe_moves, settle
from .endgame import ENDGAME, endgame_gains
from .ordering import NO_MOVE, find_features, rank_moves
from .scratch import SCRATCH
from .tables import BOARDS, MOVES, SQUARES, TABLES
from .transpositions import bucket_of, key_of, look_up, store

SYMMETRIC = 4  # with more tiles than this on the board, symmetry is too rare to look for


@kernel(inline=True)
def _without_twins(tables: Any, own: int, other: int, allowed: int) -> int:
    """Drops each allowed square that a symmetry of the position maps to a lower allowed one."""
    distinct = allowed
    for turn in range(1, tables.turn_count):
        fits, twins = True, 0
        for square in range(popcount(tables.everywhere)):
            image = int(tables.turns[turn, square])
            fits &= (own >> square ^ own >> image | other >> square ^ other >> image) & 1 == 0
            twins |= (allowed >> image & int(image < square)) << square
        if fits:
            distinct &= ~twins
    return distinct


@kernel(inline=True)
def _squares_of(moves: int) -> int:
    moves |= shift_down(moves, 2 * SQUARES)
    return (moves | moves >> SQUARES) & BOARDS - 1


@kernel(int64(TABLES, SCRATCH, types.CPointer(int64), int64, int64, int64, int64, int64, int64))
def gains(
    tables: Any, scratch: Any, table: Any, own: int, other: int, own_hand: int, other_hand: int, allowed: int, need: int
) -> int:
    """Whether the player to move can gain at least `need` lines more than the opponent, from here to the end.

    The answer is exact, unless `stop` is set. The player must have a tile and an allowed square.
    """
    empty = tables.everywhere & ~(own | other)
    empties = popcount(empty)
    if empties <= ENDGAME:
        return int(endgame_gains(tables, scratch, own, other, own_hand, other_hand, allowed, need))
    scratch.nodes += 1
    key = key_of(tables, own, other, own_hand, other_hand, empty, need)
    bucket = bucket_of(scratch, key)
    prefetch(table, bucket)
    answer = settle(tables, scratch, own, other, own_hand, other_hand, allowed, empty, need)
    if answer != UNKNOWN:
        return int(answer)
    if popcount(own | other) <= SYMMETRIC:
        allowed = _without_twins(tables, own, other, allowed)
    moves = safe_moves(tables, own, other, own_hand, allowed, empty, need)
    if not moves:
        return NO
    meeting, failing = look_up(table, bucket, key)
    if meeting & allowed:
        return YES
    moves &= ~moves_on(failing)
    if not moves:
        return NO

    find_features(tables, scratch, own, other, own_hand, other_hand, empty)
    ranks = rank_moves(tables, scratch, moves, empties, need)
    answer = NO
    while moves:
        best = largest(ranks)
        ranks = where(ranks == best, NO_MOVE, ranks)
        move = best & MOVES - 1
        square = move & SQUARES - 1
        mine, hand = own | 1 << square, own_hand - (1 << 2 * (move // SQUARES))
        still = need - pointer(tables.through)[own * SQUARES + square]
        replies = pointer(tables.reach)[move] & empty
        if replies:
            answer = 1 - gains(tables, scratch, table, other, mine, other_hand, hand, replies, 1 - still)
        else:  # the opponent passes
            answer = gains(tables, scratch, table, mine, other, hand, other_hand, empty & ~(1 << square), still)
        if scratch.stop:
            return NO
        if answer:
            meeting |= 1 << square
            allowed &= ~_squares_of(moves)
            break
        moves &= ~(1 << move)
    store(table, bucket, key, meeting, failing | allowed, empties)
    return int(answer)


@kernel(int64(TABLES, SCRATCH, int64[::1], int64, int64, int64, int64, int64, int64))
def probe(
    tables: Any, scratch: Any, table: Any, own: int, other: int, own_hand: int, other_hand: int, allowed: int, need: int
) -> int:
    """`gains`, for callers in Python."""
    return int(gains(tables, scratch, pointer(table), own, other, own_hand, other_hand, allowed, need))
