"""Null-window alpha-beta with a transposition table. It hands the last few moves over to the endgame searches."""

from typing import Any

from mijnlieff.jit.bits import is_set, lowest, pointer, popcount, prefetch, words_at
from mijnlieff.jit.kernel import kernel
from mijnlieff.jit.lanes import lane, largest, least_of_four, mask, set_row, where, widened

from .candidates import hopeful_moves
from .cuts import NO, UNKNOWN, YES, lines_of, placements_left, quick_answer, safe_moves
from .endgame import endgame_negamax
from .network import rank_by_network
from .ordering import NO_MOVE, as_ranks, find_features, rank_moves, stage_of
from .rough import rough_worths
from .scratch import NEGAMAX_SIGNATURE
from .tables import MOVES
from .transpositions import bucket_of, key_of, look_up, store
from .width import HAS_NETWORK, SQUARES, moves_at, moves_on, through

_SYMMETRY_UP_TO = 4  # With more tiles than this on the board, symmetry is too rare to look for.


@kernel(inline=True)
def _without_twins(tables: Any, own: int, other: int, allowed: int) -> int:
    """Return the allowed squares, keeping only the lowest of any that the position's symmetry makes equivalent."""
    distinct = allowed
    for symmetry in range(1, tables.symmetry_count):
        is_symmetric = True
        twins = 0
        squares = tables.everywhere
        while is_symmetric and squares:
            square = lowest(squares)
            squares &= squares - 1
            image = int(pointer(tables.symmetries)[symmetry * SQUARES + square])
            is_symmetric = (own >> square ^ own >> image | other >> square ^ other >> image) & 1 == 0
            twins |= (allowed >> image & int(image < square)) << square
        if is_symmetric:
            distinct &= ~twins
    return distinct


@kernel(NEGAMAX_SIGNATURE)
def negamax(
    tables: Any,
    scratch: Any,
    own: int,
    other: int,
    own_hand: int,
    other_hand: int,
    allowed: int,
    to_gain: int,
    expects_no: bool,
) -> int:
    """Return whether the player to move can make at least `to_gain` lines more than the opponent from here on.

    The answer is exact, unless the search is stopped. The player must have a tile and an allowed square.

    `expects_no` is a guess that every move will fail, and affects only the work. Where they all do, their order doesn't
    matter, so the time goes into ruling moves out instead.
    """
    empty = tables.everywhere & ~(own | other)
    left = placements_left(tables, own_hand, other_hand, empty)
    size = 2 * left + popcount(empty)
    if size <= tables.endgame_size and not scratch.ranks_only:
        return int(endgame_negamax(tables, scratch, own, other, own_hand, other_hand, allowed, to_gain, expects_no))
    scratch.nodes += 1
    lines = lines_of(tables, own, other, empty)
    key = key_of(lines, own, other, own_hand, other_hand, empty, to_gain)
    bucket = bucket_of(scratch, key, size)
    table = words_at(scratch.table)
    prefetch(table, bucket)
    answer = quick_answer(tables, scratch, lines, own, other, own_hand, other_hand, allowed, empty, to_gain)
    if answer != UNKNOWN:
        return int(answer)
    if popcount(own | other) <= _SYMMETRY_UP_TO:
        allowed = _without_twins(tables, own, other, allowed)
    moves = safe_moves(tables, lines, own, own_hand, allowed, empty, to_gain)
    if expects_no:
        moves = hopeful_moves(tables, scratch, lines, moves, own, own_hand, allowed, empty, to_gain)
    if not moves:
        return NO

    # Computing the features before the look-up hides the wait for the table's entry.
    is_ranked_roughly = expects_no and size < tables.deep_from
    if not is_ranked_roughly:
        find_features(tables, scratch, lines, through(tables, empty), own_hand, other_hand, empty)
    succeeding, failing = look_up(table, bucket, key)
    if succeeding & allowed:
        return YES
    moves &= ~moves_on(failing)
    if not moves:
        return NO

    if is_ranked_roughly:
        ranks = as_ranks(tables, moves, widened(rough_worths(tables, scratch, lines, own_hand, empty)))
    else:
        ranks = rank_moves(tables, scratch, moves, stage_of(popcount(empty), left, to_gain))
    if HAS_NETWORK:  # noqa: SIM102  (numba drops a dead branch only if its condition stands alone.)
        if size >= tables.shallow_from and not is_ranked_roughly:
            net = tables.deep if size >= tables.deep_from else tables.shallow
            ranks = rank_by_network(tables, net, scratch, moves, own, other, own_hand, other_hand, allowed, to_gain)
    if scratch.ranks_only:
        set_row(scratch.ranks, 0, ranks)
        return NO
    if scratch.nodes > scratch.node_limit:
        return NO
    answer = NO
    while moves:
        best = largest(ranks)
        ranks = where(ranks == best, NO_MOVE, ranks)
        move = best & MOVES - 1
        square = move & SQUARES - 1
        own_after = own | 1 << square
        hand = own_hand - (1 << 2 * (move // SQUARES))
        remaining = to_gain - lane(lines.made, square)
        replies = pointer(tables.reach)[move] & empty
        if replies:
            answer = 1 - negamax(
                tables, scratch, other, own_after, other_hand, hand, replies, 1 - remaining, not expects_no
            )
        else:  # The opponent passes.
            rest = empty & ~(1 << square)
            answer = negamax(tables, scratch, own_after, other, hand, other_hand, rest, remaining, expects_no)
        if scratch.nodes > scratch.node_limit or is_set(scratch.stop):
            return NO
        if answer:
            succeeding |= 1 << square
            untried = mask(least_of_four(where(ranks == NO_MOVE, ranks & 0, -1)) < 0)
            allowed &= ~(untried | 1 << square)  # This leaves the squares on which every tile has failed.
            break
        moves &= moves_at(tables.all_but, move)
        expects_no = True  # If the likeliest move fails, so do most others.
    store(table, bucket, key, succeeding, failing | allowed)
    return int(answer)
