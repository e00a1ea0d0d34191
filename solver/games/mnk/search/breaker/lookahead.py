"""Improve on the network's guess at a position's cost, by combining its guesses a move further on."""

from math import exp, log
from typing import Any

from numba import boolean, int64

from mijnlieff.jit.bits import lowest, pointer, popcount, row_pointer, without_lowest
from mijnlieff.jit.kernel import kernel

from .. import MAX_SQUARES
from .cost import E_FOLD, list_replies
from .pairing import find_pairing
from .reductions import keep_minimal, simplify, undominated
from .scratch import SCRATCH

HOPELESS = 28 * E_FOLD  # This is the cost of a position that Breaker loses.
_UNSHARED = 0.4  # Each move but the costliest adds this share of its proof: zones and the table save the rest.


@kernel(inline=True)
def _cheapest_reply(scratch: Any, depth: int, empty: int, blocked: int) -> int:
    """Return the lowest estimated proof cost among the defender's moves against `scratch.lines[depth - 1]`."""
    squares, threats = keep_minimal(scratch, depth - 1, depth, empty, blocked)
    cost = HOPELESS if squares else 0
    if squares and popcount(threats) < 2:
        for index in range(list_replies(scratch, depth, squares, empty & squares, threats)):
            cost = min(cost, row_pointer(scratch.costs, depth)[index])
    return cost


@kernel(int64(SCRATCH, int64, int64, int64))
def look_ahead(scratch: Any, depth: int, empty: int, blocked: int) -> int:
    """Estimate the cost of proving that `scratch.lines[depth - 1]` can all be blocked, with the attacker to move.

    Also fill `scratch.move_costs` with the cost after each of the attacker's moves, or 0 if it takes no search.
    """
    move_costs = pointer(scratch.move_costs)
    for square in range(MAX_SQUARES):
        move_costs[square] = 0
    is_lost, squares, paired = simplify(scratch, depth, empty, blocked)
    empty &= squares & ~paired
    if is_lost or not squares or find_pairing(scratch, depth, empty, empty):
        return HOPELESS * is_lost
    moves = undominated(scratch, depth, empty)
    total = 0.0
    costliest = 0
    while moves:
        cost = move_costs[lowest(moves)] = _cheapest_reply(scratch, depth + 1, empty ^ (moves & -moves), 0)
        moves = without_lowest(moves)
        total += exp(cost / E_FOLD)
        costliest = max(costliest, cost)
    size = 1 + _UNSHARED * total + (1 - _UNSHARED) * exp(costliest / E_FOLD)
    return min(int(E_FOLD * log(size)), HOPELESS)


@kernel(int64(SCRATCH, int64, int64, boolean))
def guess_cost(scratch: Any, empty: int, blocked: int, attacking: bool) -> int:
    """Estimate the log of the size of a proof that the defender can block every line.

    The attacker holds all squares but `empty` and `blocked`, and has no line yet.
    """
    if attacking:
        return int(look_ahead(scratch, int64(1), empty, blocked))
    return int(_cheapest_reply(scratch, 1, empty, blocked))
