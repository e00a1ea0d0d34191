"""The search of the last few squares, where a table and careful ordering cost more than they save.

The last three are not searched but worked out, since there the choice of tile matters only for the squares that it
shuts the opponent out of, and shutting out more is never worse.
"""

from typing import Any

from numba import int64

from mijnlieff.jit.bits import choose, highest, lowest, pointer, popcount
from mijnlieff.jit.kernel import kernel
from mijnlieff.jit.lanes import lane, mask

from .cuts import NO, UNKNOWN, YES, lines_of, moves_opening, safe_moves, settle
from .scratch import SCRATCH
from .tables import TABLES
from .width import SQUARES, first_move, moves_at, moves_on, score

ENDGAME = 6  # empty squares
LAST_TILES = 4  # in both hands, on a board with squares to spare


@kernel(inline=True)
def _shutting(tables: Any, tiles: int, square: int, shut: int) -> int:
    """Those of `tiles` that, placed on `square`, keep the opponent off `shut`."""
    return int(tiles & pointer(tables.shuts)[square * SQUARES + shut])


@kernel(inline=True)
def _last_two(tables: Any, taker: int, rival: int, first: int, last: int, shuts: bool, has_more: bool) -> int:
    """The taker's final lead after it takes `first`. The rival holds a tile, and gets `last` unless it is shut out."""
    return score(tables, taker | 1 << first | (shuts & has_more) << last) - score(tables, rival | (1 - shuts) << last)


@kernel(inline=True)
def _their_reply(tables: Any, mine: int, other: int, theirs: int, reply: int, last: int) -> int:
    """Our final lead if they take `reply`, and shut us out of `last` where they can."""
    shuts, has_more = _shutting(tables, theirs, reply, last) != 0, theirs & (theirs - 1) != 0
    return -int(_last_two(tables, other, mine, reply, last, shuts, has_more))


@kernel(inline=True)
def _square_meets(tables: Any, own: int, other: int, ours: int, theirs: int, square: int, rest: int, goal: int) -> bool:
    """Whether taking `square` ends with a lead of `goal`, when two more are empty. We hold two tiles or more."""
    low, high = lowest(rest), highest(rest)
    mine = own | 1 << square
    low_is_safe = _their_reply(tables, mine, other, theirs, low, high) >= goal
    high_is_safe = _their_reply(tables, mine, other, theirs, high, low) >= goal
    off_low, off_high = _shutting(tables, ours, square, low), _shutting(tables, ours, square, high)
    if (low_is_safe | (off_low != 0)) & (high_is_safe | (off_high != 0)) & (low_is_safe | high_is_safe):
        return True
    # Only a forced pass can help. To shut them out once more then takes a second tile.
    passing = off_low & off_high
    if not passing:
        return False
    again = _shutting(tables, ours, low, high)  # what shuts one square from another does so both ways
    shuts, has_more = (again != 0) & (popcount(again | passing) > 1), popcount(ours) > 2
    low_first = _last_two(tables, mine, other, low, high, shuts, has_more)
    return bool(max(low_first, _last_two(tables, mine, other, high, low, shuts, has_more)) >= goal)


@kernel(inline=True)
def _last_three(
    tables: Any, scratch: Any, own: int, other: int, own_hand: int, other_hand: int, allowed: int, empty: int, need: int
) -> int:
    """The same question as `endgame_negamax`, with three empty squares."""
    ours, theirs = int64(pointer(tables.tiles)[own_hand]), int64(pointer(tables.tiles)[other_hand])
    if (ours & (ours - 1) == 0) | (theirs == 0):
        lines = lines_of(tables, own, other, empty)
        return int(settle(tables, scratch, lines, own, other, own_hand, other_hand, allowed, empty, need))
    scratch.games += 1
    goal = need + score(tables, own) - score(tables, other)
    while allowed:
        square = lowest(allowed)
        allowed &= allowed - 1
        if _square_meets(tables, own, other, ours, theirs, square, empty & ~(1 << square), goal):
            return YES
    return NO


@kernel(inline=True)
def _prefer(moves: Any, better: Any) -> Any:
    return choose(bool(moves & better), moves & better, moves)


@kernel(inline=True)
def likeliest(moves: Any, passing: Any, quiet: Any, taking: Any) -> Any:
    """First come moves that force a pass, then those that keep the opponent off the *hot* squares, which make or block
    a line. Among equals, taking a hot square comes first."""
    return _prefer(_prefer(_prefer(moves, passing), quiet), taking)


@kernel(int64(TABLES, SCRATCH, int64, int64, int64, int64, int64, int64))
def endgame_negamax(
    tables: Any, scratch: Any, own: int, other: int, own_hand: int, other_hand: int, allowed: int, need: int
) -> int:
    """The same question and answer as `alphabeta.negamax`."""
    scratch.nodes += 1
    empty = tables.everywhere & ~(own | other)
    lines = lines_of(tables, own, other, empty)
    answer = settle(tables, scratch, lines, own, other, own_hand, other_hand, allowed, empty, need)
    if answer != UNKNOWN:
        return int(answer)
    moves = safe_moves(tables, lines, own, own_hand, allowed, empty, need)
    hot = mask((lines.made | lines.blocked) > 0) & empty
    passing, quiet, taking = ~moves_opening(tables, empty), ~moves_opening(tables, hot), moves_on(hot)
    while moves:
        move = first_move(likeliest(moves, passing, quiet, taking))
        moves &= moves_at(tables.all_but, move)
        square = move & SQUARES - 1
        mine, hand, rest = own | 1 << square, own_hand - (1 << 2 * (move // SQUARES)), empty & ~(1 << square)
        still = need - lane(lines.made, square)
        replies = pointer(tables.reach)[move] & empty
        if popcount(rest) == 3:
            scratch.nodes += 1
            if replies:
                answer = 1 - _last_three(tables, scratch, other, mine, other_hand, hand, replies, rest, 1 - still)
            else:
                answer = _last_three(tables, scratch, mine, other, hand, other_hand, rest, rest, still)
        elif replies:
            answer = 1 - endgame_negamax(tables, scratch, other, mine, other_hand, hand, replies, 1 - still)
        else:
            answer = endgame_negamax(tables, scratch, mine, other, hand, other_hand, rest, still)
        if answer:
            return YES
    return NO
