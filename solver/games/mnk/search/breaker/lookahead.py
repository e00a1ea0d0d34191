"""A better guess at a position's cost than the network's own, from its guesses a move further on."""

from math import exp, log
from typing import Any

from numba import boolean, int64

from mijnlieff.jit.bits import lowest, pointer, popcount, row_pointer, without_lowest
from mijnlieff.jit.kernel import kernel

from .. import MAX_SQUARES
from .cost import E_FOLD, list_replies
from .needs import keep_least, simplify, undominated
from .pairing import find_pairing
from .work import WORK

HOPELESS = 28 * E_FOLD  # what a lost position counts as
_UNSHARED = 0.4  # of the cost of each move but the dearest: zones and the table save the rest


@kernel(inline=True)
def _cheapest_reply(work: Any, depth: int, empty: int, blocked: int) -> int:
    squares, threats = keep_least(row_pointer(work.lines, depth - 1), row_pointer(work.lines, depth), empty, blocked)
    cost = HOPELESS if squares else 0
    if squares and popcount(threats) < 2:
        for index in range(list_replies(work, depth, squares, empty & squares, threats)):
            cost = min(cost, row_pointer(work.costs, depth)[index])
    return cost


@kernel(int64(WORK, int64, int64, int64))
def look_ahead(work: Any, depth: int, empty: int, blocked: int) -> int:
    """With the attacker to move, on the lines one depth up. Notes each move's cost, or 0 if it needs no search."""
    lines, move_costs = row_pointer(work.lines, depth), pointer(work.move_costs)
    for square in range(MAX_SQUARES):
        move_costs[square] = 0
    is_lost, squares, aside = simplify(row_pointer(work.lines, depth - 1), lines, empty, blocked)
    empty &= squares & ~aside
    if is_lost or not squares or find_pairing(work, lines, empty, empty):
        return HOPELESS * is_lost
    moves = undominated(lines, empty, row_pointer(work.promise, depth), row_pointer(work.companions, depth))
    total, dearest = 0.0, 0
    while moves:
        cost = move_costs[lowest(moves)] = _cheapest_reply(work, depth + 1, empty ^ moves & -moves, 0)
        moves, total, dearest = without_lowest(moves), total + exp(cost / E_FOLD), max(dearest, cost)
    return min(int(E_FOLD * log(1 + _UNSHARED * total + (1 - _UNSHARED) * exp(dearest / E_FOLD))), HOPELESS)


@kernel(int64(WORK, int64, int64, boolean))
def guess_cost(work: Any, empty: int, blocked: int, attacking: bool) -> int:
    """Of a position in which the attacker, who has no line yet, holds the other squares."""
    return int(look_ahead(work, int64(1), empty, blocked) if attacking else _cheapest_reply(work, 1, empty, blocked))
