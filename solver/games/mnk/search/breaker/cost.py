"""A small network that guesses what a proof will cost after each of Breaker's replies. It changes only the work.

Each empty square sums a row of weights for each of its four lanes, chosen by what it sees in the lane's two
directions. Those sums are rectified and pooled, and a hidden layer follows. A reply changes one lane of the few
squares that see it, so only those are worked out again. `scripts/fit_breaker.py` fits the weights, for five in a row.
"""

from typing import Any

from numba import int64

from mijnlieff.jit.bits import highest, lowest, pointer, row_pointer, without_lowest
from mijnlieff.jit.floats import dot, load, plus, plus_times, rectified, save, zeros
from mijnlieff.jit.kernel import kernel

from ..ordering import most_promising
from .needs import undominated
from .work import AXES, REPLIES, SIGHT, UNITS, VIEWS, WORK

E_FOLD = 256  # a cost is a logarithm: this much more means e times the work
LOST = 1000 * E_FOLD  # the cost once all the replies that are considered have failed


@kernel(inline=True)
def _look(work: Any, direction: int, square: int, squares: int, empty: int) -> None:
    """From the view of the next square in that direction."""
    views, near = row_pointer(work.views, direction), row_pointer(work.beyond, direction)[square] & squares
    view = views[lowest(near)] << 1 | (near & empty == 0) if near else 1
    views[square] = view if view < VIEWS else view & VIEWS - 1 | VIEWS // 2


@kernel(inline=True)
def look_around(work: Any, squares: int, empty: int) -> None:
    """Notes each square's views. Those that are on no live line count as blocked."""
    rising = falling = squares
    while rising:
        low, high = lowest(rising), highest(falling)
        rising, falling = without_lowest(rising), falling ^ 1 << high
        for axis in range(AXES):
            _look(work, axis, low, squares, empty)
            _look(work, axis + AXES, high, squares, empty)


@kernel(inline=True)
def _pool(work: Any, empty: int) -> Any:
    pooled = zeros(UNITS)
    while empty:
        square, empty, total = lowest(empty), without_lowest(empty), zeros(UNITS)
        for axis in range(AXES):
            lane = row_pointer(work.views, axis)[square] * VIEWS + row_pointer(work.views, axis + AXES)[square]
            total = plus(total, load(work.lanes, lane))
        save(work.sums, square, total)
        pooled = plus(pooled, rectified(total))
    return pooled


@kernel(inline=True)
def _cost_after(work: Any, pooled: Any, reply: int, squares: int, empty: int) -> int:
    pooled = plus_times(pooled, rectified(load(work.sums, reply)), -1)
    for direction in range(2 * AXES):
        square, ahead, behind = reply, row_pointer(work.views, direction), row_pointer(work.views, direction ^ AXES)
        for between in range(SIGHT):
            near = row_pointer(work.beyond, direction)[square] & squares
            if not near:
                break
            square = lowest(near)
            if near & empty:
                # A lane has the same weights from either end.
                row, cut_short = ahead[square] * VIEWS, behind[square] & (1 << between) - 1 | 1 << between
                old = load(work.sums, square)
                new = plus_times(
                    plus(old, load(work.lanes, row + cut_short)), load(work.lanes, row + behind[square]), -1
                )
                pooled = plus(pooled, plus_times(rectified(new), rectified(old), -1))
    save(work.pooled, 0, pooled)
    even, odd, inputs = load(work.hidden_bias, 0), zeros(UNITS), pointer(work.pooled)
    for unit in range(0, UNITS, 2):  # two sums, so that neither waits for the other
        even = plus_times(even, load(work.hidden, unit), inputs[unit])
        odd = plus_times(odd, load(work.hidden, unit + 1), inputs[unit + 1])
    cost = dot(rectified(plus(even, odd)), load(work.outputs, 0)) + dot(pooled, load(work.outputs, 1))
    return max(1, int64(cost * E_FOLD))


@kernel(int64(WORK, int64, int64, int64, int64))
def list_replies(work: Any, depth: int, squares: int, empty: int, threats: int) -> int:
    """Notes the replies worth considering to the lines at this depth, and their costs. Returns their number."""
    replies, costs = row_pointer(work.replies, depth), row_pointer(work.costs, depth)
    promise, companions = row_pointer(work.promise, depth), row_pointer(work.companions, depth)
    moves, count = threats or undominated(row_pointer(work.lines, depth), empty, promise, companions), 0
    look_around(work, squares, empty)
    pooled = _pool(work, empty)
    while moves and count < REPLIES:
        replies[count] = reply = threats or most_promising(promise, moves)
        costs[count] = _cost_after(work, pooled, lowest(reply), squares, empty)
        moves, count = moves ^ reply, count + 1
    return count
