"""Guesses which move gives the shortest proof, for all 64 moves at once. It changes the work, never the answer.

A move's rank is a weighted sum of features that mean the same on every board. `scripts/fit_ordering.py` fits the
weights, for each number of empty squares and each need.
"""

from typing import Any

from mijnlieff.jit.bits import lowest, pointer
from mijnlieff.jit.kernel import kernel
from mijnlieff.jit.lanes import fourfold, larger, least_of_four, row, set_row, smaller, truths_of, where, wide

from ..tiles import TILES
from .tables import MOVE_FEATURES, MOVES, NEEDS, SQUARE_FEATURES, SQUARES

_PUSHER, _DIAGONAL = TILES.index("pusher"), TILES.index("diagonal")
NO_MOVE = -(1 << 15)
_TOP_RANK = (1 << 15) // MOVES - 1


@kernel(inline=True)
def _over_replies(geometry: Any, empty: int, first: Any, second: Any) -> tuple[Any, Any, Any, Any]:
    """For each move: its number of reply squares, the most of `first` on them, and the most and sum of `second`."""
    set_row(geometry.per_reply, 0, first)
    set_row(geometry.per_reply, 1, second)
    values = pointer(geometry.per_reply)
    count = most_first = most_second = sum_second = row(geometry.opens, 0) & 0
    while empty:
        square = lowest(empty)
        empty &= empty - 1
        opens = row(geometry.opens, square)
        count = count - opens
        most_first = larger(most_first, opens & values[square])
        most_second = larger(most_second, opens & values[SQUARES + square])
        sum_second = sum_second + (opens & values[SQUARES + square])
    return count, most_first, most_second, sum_second


@kernel(inline=True)
def find_features(geometry: Any, own: int, other: int, own_hand: int, other_hand: int, empty: int) -> None:
    """Fills the geometry's feature rows, looking at the move, the reply, and our move after that."""
    made, blocked = row(geometry.through, own), row(geometry.through, other)
    hoped, spoiled = row(geometry.through, own | empty), row(geometry.through, other | empty)
    squares = geometry.square_features
    set_row(squares, 0, made)
    set_row(squares, 1, blocked)
    set_row(squares, 2, hoped)
    set_row(squares, 3, spoiled)
    set_row(squares, 4, row(geometry.through, empty))
    set_row(squares, 5, smaller(hoped + spoiled, 2))

    urgency = made + blocked
    worth = urgency + urgency + hoped + spoiled
    replies, best_worth, best_urgency, all_urgency = _over_replies(geometry, empty, worth, urgency)
    moves = geometry.move_features
    set_row(moves, 0, replies)
    set_row(moves, 1, 1 - smaller(replies, 1))  # forces a pass
    set_row(moves, 2, smaller(replies, 2))
    set_row(moves, 3, row(geometry.held, own_hand))
    set_row(moves, 4, best_urgency)
    set_row(moves, 5, best_worth)

    # The opponent will choose its tile as we do: to leave us few squares, and poor ones.
    theirs = row(geometry.held, other_hand) > 0
    our_best = least_of_four(where(theirs, where(replies == 0, replies - 4, best_worth), 32))
    our_count = least_of_four(where(theirs, replies, SQUARES))
    _, best_trade, most_left, all_left = _over_replies(geometry, empty, worth - our_best + 32, our_count)
    _, best_threat, most_squeeze, all_squeeze = _over_replies(
        geometry, empty, blocked + hoped, larger(3 - our_count, 0)
    )
    set_row(moves, 6, all_urgency)
    set_row(moves, 7, where(replies == 0, replies, best_trade - 32))
    set_row(moves, 8, most_left)
    set_row(moves, 9, all_left)
    set_row(moves, 10, best_threat)
    set_row(moves, 11, most_squeeze)
    set_row(moves, 12, all_squeeze)
    set_row(moves, 13, smaller(replies, 4))
    tile, one = row(geometry.number, 0) & -SQUARES, (replies & 0) + 1
    set_row(moves, 14, where(tile == _PUSHER * SQUARES, one, 0))
    set_row(moves, 15, where(tile == _DIAGONAL * SQUARES, one, 0))


@kernel(inline=True)
def weights_row(empties: int, need: int) -> int:
    return empties * NEEDS + min(max(need + NEEDS // 2, 0), NEEDS - 1)


@kernel(inline=True)
def rank_moves(geometry: Any, moves: int, empties: int, need: int) -> Any:
    """Lanes in which the largest is the move to try first, with its number in the low bits. Needs `find_features`."""
    weights, first = pointer(geometry.weights), weights_row(empties, need) * (SQUARE_FEATURES + MOVE_FEATURES)
    by_square = wide(row(geometry.square_features, 0)) * weights[first]
    for feature in range(1, SQUARE_FEATURES):
        by_square = by_square + wide(row(geometry.square_features, feature)) * weights[first + feature]
    rank, first = fourfold(by_square), first + SQUARE_FEATURES
    for feature in range(MOVE_FEATURES):
        rank = rank + wide(row(geometry.move_features, feature)) * weights[first + feature]
    number = row(geometry.number, 0)
    return where(truths_of(moves), smaller(larger(rank >> 2, -_TOP_RANK), _TOP_RANK) * MOVES | number, NO_MOVE)
