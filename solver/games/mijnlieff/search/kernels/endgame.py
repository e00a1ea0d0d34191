"""The search of the last few squares, where a table and the fitted move ordering cost more than they save.

The last three squares are worked out without a search. There a tile matters only for the squares that it shuts the
opponent out of, and shutting out more is never worse. That code takes a hand as one bit for each tile.
"""

from typing import Any

from numba import int64

from mijnlieff.jit.bits import highest, lowest, pointer, popcount
from mijnlieff.jit.kernel import kernel
from mijnlieff.jit.lanes import lane, mask

from .candidates import hopeful_moves
from .cuts import NO, UNKNOWN, YES, lines_of, moves_opening, quick_answer, safe_moves
from .rough import likeliest, rough_worths, worthiest
from .scratch import NEGAMAX_SIGNATURE
from .width import SQUARES, first_move, moves_at, moves_on, score

_CAREFUL_FROM = 6  # With fewer empty squares, neither `hopeful_moves` nor `rough_worths` pays.


@kernel(inline=True)
def _shutting(tables: Any, tiles: int, square: int, shut: int) -> int:
    """Return those of `tiles` that, placed on `square`, forbid the opponent to reply on the square `shut`."""
    return int(tiles & pointer(tables.shuts)[square * SQUARES + shut])


@kernel(inline=True)
def _last_two(tables: Any, taker: int, rival: int, first: int, last: int, shuts: bool, has_more: bool) -> int:
    """Return the final lead of the player with the squares `taker`, who takes `first` of the last two squares.

    The rival gets `last`, unless the move `shuts` it out. Then the taker gets it, if the taker `has_more` tiles.
    """
    takers_lines = score(tables, taker | 1 << first | (shuts & has_more) << last)
    return takers_lines - score(tables, rival | (1 - shuts) << last)


@kernel(inline=True)
def _their_reply(tables: Any, own: int, other: int, theirs: int, reply: int, last: int) -> int:
    """Return our final lead if the opponent takes `reply` and, if a tile in `theirs` can, forbids us `last`."""
    shuts = _shutting(tables, theirs, reply, last) != 0
    has_more = theirs & (theirs - 1) != 0
    return -int(_last_two(tables, other, own, reply, last, shuts, has_more))


@kernel(inline=True)
def _succeeds(tables: Any, own: int, other: int, ours: int, theirs: int, square: int, rest: int, lead: int) -> bool:
    """Return whether we end at least `lead` ahead if we take `square`. `rest` has the other two empty squares.

    `own` and `other` are the players' squares, and `ours` and `theirs` their hands. We must hold at least two tiles.
    """
    low, high = lowest(rest), highest(rest)
    own_after = own | 1 << square
    low_is_safe = _their_reply(tables, own_after, other, theirs, low, high) >= lead
    high_is_safe = _their_reply(tables, own_after, other, theirs, high, low) >= lead
    off_low = _shutting(tables, ours, square, low)
    off_high = _shutting(tables, ours, square, high)
    if (low_is_safe | (off_low != 0)) & (high_is_safe | (off_high != 0)) & (low_is_safe | high_is_safe):
        return True
    # Only a forced pass can help. To shut them out once more then takes a second tile.
    passing = off_low & off_high
    if not passing:
        return False
    has_more = popcount(ours) > 2
    for first, last in ((low, high), (high, low)):
        again = _shutting(tables, ours, first, last)
        shuts = (again != 0) & (popcount(again | passing) > 1)
        if _last_two(tables, own_after, other, first, last, shuts, has_more) >= lead:
            return True
    return False


@kernel(inline=True)
def _last_three(
    tables: Any,
    scratch: Any,
    own: int,
    other: int,
    own_hand: int,
    other_hand: int,
    allowed: int,
    empty: int,
    to_gain: int,
) -> int:
    """Do what `endgame_negamax` does, for a position with three empty squares."""
    ours = int64(pointer(tables.tiles)[own_hand])
    theirs = int64(pointer(tables.tiles)[other_hand])
    if (ours & (ours - 1) == 0) | (theirs == 0):
        lines = lines_of(tables, own, other, empty)
        return int(quick_answer(tables, scratch, lines, own, other, own_hand, other_hand, allowed, empty, to_gain))
    scratch.games += 1
    lead = to_gain + score(tables, own) - score(tables, other)
    while allowed:
        square = lowest(allowed)
        allowed &= allowed - 1
        if _succeeds(tables, own, other, ours, theirs, square, empty & ~(1 << square), lead):
            return YES
    return NO


@kernel(NEGAMAX_SIGNATURE)
def endgame_negamax(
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
    """Do what `alphabeta.negamax` does, without the transposition table."""
    scratch.nodes += 1
    empty = tables.everywhere & ~(own | other)
    lines = lines_of(tables, own, other, empty)
    answer = quick_answer(tables, scratch, lines, own, other, own_hand, other_hand, allowed, empty, to_gain)
    if answer != UNKNOWN:
        return int(answer)
    moves = safe_moves(tables, lines, own, own_hand, allowed, empty, to_gain)
    is_careful = popcount(empty) >= _CAREFUL_FROM
    if is_careful and expects_no:
        moves = hopeful_moves(tables, scratch, lines, moves, own, own_hand, allowed, empty, to_gain)
    scoring = mask((lines.made | lines.blocked) > 0) & empty
    passing = ~moves_opening(tables, empty)
    quiet = ~moves_opening(tables, scoring)
    taking = moves_on(scoring)
    while moves:
        if is_careful and not expects_no:
            move = first_move(worthiest(moves, rough_worths(tables, scratch, lines, own_hand, empty)))
        else:
            move = first_move(likeliest(moves, passing, quiet, taking))
        moves &= moves_at(tables.all_but, move)
        square = move & SQUARES - 1
        own_after = own | 1 << square
        hand = own_hand - (1 << 2 * (move // SQUARES))
        rest = empty & ~(1 << square)
        remaining = to_gain - lane(lines.made, square)
        replies = pointer(tables.reach)[move] & empty
        if popcount(rest) == 3:
            scratch.nodes += 1
            if replies:
                answer = 1 - _last_three(
                    tables, scratch, other, own_after, other_hand, hand, replies, rest, 1 - remaining
                )
            else:
                answer = _last_three(tables, scratch, own_after, other, hand, other_hand, rest, rest, remaining)
        elif replies:
            answer = 1 - endgame_negamax(
                tables, scratch, other, own_after, other_hand, hand, replies, 1 - remaining, not expects_no
            )
        else:
            answer = endgame_negamax(tables, scratch, own_after, other, hand, other_hand, rest, remaining, expects_no)
        if answer:
            return YES
        expects_no = True
    return NO
