"""The quick move ordering, which guesses for all moves at once which gives the shortest proof.

A move's rank is a weighted sum of features that mean the same on every board. `scripts/fit_ordering.py` fits the
weights, for each stage of a game. An ordering changes the work, never the answer.
"""

from typing import Any

from mijnlieff.games.mijnlieff.tiles import TILES
from mijnlieff.jit.bits import lowest, pointer
from mijnlieff.jit.kernel import kernel
from mijnlieff.jit.lanes import fourfold, larger, least_of_four, row, set_row, smaller, truths_of, where, widened

from ..features import MOVE_FEATURES, SQUARE_FEATURES, STAGES_BY_GAIN, STAGES_BY_LEFT, OfMove, OfSquare
from .cuts import Lines
from .tables import MOVES

_PUSHER = TILES.index("pusher")
_DIAGONAL = TILES.index("diagonal")
_MANY = 5  # Counts of squares are capped at this, so that their sum fits in a lane.
NO_MOVE = -(1 << 15)
_TOP_RANK = (1 << 15) // MOVES - 1


@kernel(inline=True)
def _over_replies(tables: Any, scratch: Any, empty: int, first: Any, second: Any) -> tuple[Any, Any, Any, Any]:
    """For each move, summarise two per-square vectors over the squares on which the opponent may reply.

    Return the number of those squares, the maximum of `first` on them, and the maximum and the sum of `second`.
    """
    set_row(scratch.per_reply, 0, first)
    set_row(scratch.per_reply, 1, second)
    values = pointer(scratch.per_reply)
    size = len(tables.opens)
    count = most_first = most_second = sum_second = row(tables.opens, 0) & 0
    while empty:
        square = lowest(empty)
        empty &= empty - 1
        opens = row(tables.opens, square)
        count = count - opens
        most_first = larger(most_first, opens & values[square])
        most_second = larger(most_second, opens & values[size + square])
        sum_second = sum_second + (opens & values[size + square])
    return count, most_first, most_second, sum_second


@kernel(inline=True)
def find_features(
    tables: Any, scratch: Any, lines: Lines, untouched: Any, own_hand: int, other_hand: int, empty: int
) -> None:
    """Compute every move's ordering features into `scratch.square_features` and `scratch.move_features`."""
    made, blocked, own_open, other_open = lines
    squares = scratch.square_features
    set_row(squares, OfSquare.MADE, made)
    set_row(squares, OfSquare.BLOCKED, blocked)
    set_row(squares, OfSquare.OWN_OPEN, own_open)
    set_row(squares, OfSquare.OTHER_OPEN, other_open)
    set_row(squares, OfSquare.UNTOUCHED, untouched)
    set_row(squares, OfSquare.ANY_OPEN, smaller(own_open + other_open, 2))

    urgency = made + blocked
    worth = urgency + urgency + own_open + other_open
    replies, best_worth, best_urgency, all_urgency = _over_replies(tables, scratch, empty, worth, urgency)
    moves = scratch.move_features
    set_row(moves, OfMove.REPLIES, replies)
    set_row(moves, OfMove.FORCES_PASS, 1 - smaller(replies, 1))
    set_row(moves, OfMove.REPLIES_UP_TO_TWO, smaller(replies, 2))
    set_row(moves, OfMove.TILES_HELD, row(tables.held, own_hand))
    set_row(moves, OfMove.BEST_URGENCY, best_urgency)
    set_row(moves, OfMove.BEST_WORTH, best_worth)

    # The opponent will choose its tile as we do: to leave us few squares, and poor ones.
    theirs = row(tables.held, other_hand) > 0
    our_best = least_of_four(where(theirs, where(replies == 0, replies - 4, best_worth), 32))
    our_count = least_of_four(where(theirs, smaller(replies, _MANY), _MANY))
    _, best_trade, most_left, all_left = _over_replies(tables, scratch, empty, worth - our_best + 32, our_count)
    _, best_threat, most_squeeze, all_squeeze = _over_replies(
        tables, scratch, empty, blocked + own_open, larger(3 - our_count, 0)
    )
    set_row(moves, OfMove.ALL_URGENCY, all_urgency)
    set_row(moves, OfMove.BEST_TRADE, where(replies == 0, replies, best_trade - 32))
    set_row(moves, OfMove.MOST_ANSWERS, most_left)
    set_row(moves, OfMove.ALL_ANSWERS, all_left)
    set_row(moves, OfMove.BEST_THREAT, best_threat)
    set_row(moves, OfMove.MOST_SQUEEZE, most_squeeze)
    set_row(moves, OfMove.ALL_SQUEEZE, all_squeeze)
    set_row(moves, OfMove.REPLIES_UP_TO_FOUR, smaller(replies, 4))
    size = len(tables.opens)
    tile = row(tables.number, 0) & -size
    one = (replies & 0) + 1
    set_row(moves, OfMove.IS_PUSHER, where(tile == _PUSHER * size, one, 0))
    set_row(moves, OfMove.IS_DIAGONAL, where(tile == _DIAGONAL * size, one, 0))


@kernel(inline=True)
def stage_of(empties: int, left: int, to_gain: int) -> int:
    """Return which row of move-ordering weights to use, given the empty squares, placements left and lines to gain."""
    spare = int(empties - left > 1) + int(empties - left > 4)
    first_row = (spare * STAGES_BY_LEFT + min(left, STAGES_BY_LEFT - 1)) * STAGES_BY_GAIN
    return first_row + min(max(to_gain + STAGES_BY_GAIN // 2, 0), STAGES_BY_GAIN - 1)


@kernel(inline=True)
def rank_moves(tables: Any, scratch: Any, moves: Any, stage: int) -> Any:
    """Rank the moves by a weighted sum of their features, in the encoding of `as_ranks`. Call `find_features` first."""
    weights = pointer(tables.weights)
    first = stage * (SQUARE_FEATURES + MOVE_FEATURES)
    by_square = widened(row(scratch.square_features, 0)) * weights[first]
    for feature in range(1, SQUARE_FEATURES):
        by_square = by_square + widened(row(scratch.square_features, feature)) * weights[first + feature]
    rank = fourfold(by_square)
    first += SQUARE_FEATURES
    for feature in range(MOVE_FEATURES):
        rank = rank + widened(row(scratch.move_features, feature)) * weights[first + feature]
    return as_ranks(tables, moves, rank >> 2)


@kernel(inline=True)
def as_ranks(tables: Any, moves: Any, worths: Any) -> Any:
    """Return a vector of sort keys, in which the largest belongs to the move to try first.

    A key has the move's worth in its high bits and its number in the low ones. It is NO_MOVE if not in `moves`.
    """
    ranks = smaller(larger(worths, -_TOP_RANK), _TOP_RANK) * MOVES | row(tables.number, 0)
    return where(truths_of(moves), ranks, NO_MOVE)
