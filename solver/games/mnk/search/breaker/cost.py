"""A small network that guesses the cost of a proof after each of Breaker's replies. It never affects a result.

A square's *view* in a direction is what stands on the next few squares. Its two views along one axis make a *pattern*.
Each empty square sums a row of weights for each of its four patterns. Those sums are rectified and pooled, and a hidden
layer follows. A reply changes one pattern of the few squares that see it, so only those are computed again.
`scripts/fit_breaker.py` fits the weights, for five in a row.
"""

from typing import Any

from numba import int64

from mijnlieff.jit.bits import highest, lowest, pointer, row_pointer, without_lowest
from mijnlieff.jit.floats import dot, load, plus, plus_times, rectified, save, zeros
from mijnlieff.jit.kernel import kernel

from ..ordering import best_move
from .reductions import undominated
from .scratch import AXES, REPLIES, SCRATCH, SIGHT, UNITS, VIEWS

E_FOLD = 256  # Costs are logarithms: this much more means a proof that is e times as large.
LOST = 1000 * E_FOLD  # This is the cost once all the replies that are considered have failed.


@kernel(inline=True)
def _look(scratch: Any, direction: int, square: int, squares: int, empty: int) -> None:
    """Encode what stands on the next few squares in a direction (the square's *view*), from its neighbour's view."""
    views = row_pointer(scratch.views, direction)
    near = row_pointer(scratch.beyond, direction)[square] & squares
    view = views[lowest(near)] << 1 | (near & empty == 0) if near else 1
    views[square] = view if view < VIEWS else view & (VIEWS - 1) | VIEWS // 2  # Drop a square that is out of sight.


@kernel(inline=True)
def look_around(scratch: Any, squares: int, empty: int) -> None:
    """Encode what each of `squares` sees in all eight directions. A view ends at the first square not in `squares`."""
    rising = falling = squares
    while rising:
        low, high = lowest(rising), highest(falling)
        rising = without_lowest(rising)
        falling ^= 1 << high
        for axis in range(AXES):
            _look(scratch, axis, low, squares, empty)
            _look(scratch, axis + AXES, high, squares, empty)


@kernel(inline=True)
def _pool(scratch: Any, empty: int) -> Any:
    """Run the network's first layer: store each empty square's sums, and return their total after a ReLU."""
    pooled = zeros(UNITS)
    while empty:
        square = lowest(empty)
        empty = without_lowest(empty)
        total = zeros(UNITS)
        for axis in range(AXES):
            pattern = row_pointer(scratch.views, axis)[square] * VIEWS + row_pointer(scratch.views, axis + AXES)[square]
            total = plus(total, load(scratch.patterns, pattern))
        save(scratch.sums, square, total)
        pooled = plus(pooled, rectified(total))
    return pooled


@kernel(inline=True)
def _cost_after(scratch: Any, pooled: Any, reply: int, squares: int, empty: int) -> int:
    """Estimate the log of the proof's size once the defender takes square `reply`, by updating `_pool`'s result."""
    pooled = plus_times(pooled, rectified(load(scratch.sums, reply)), -1)
    for direction in range(2 * AXES):
        ahead = row_pointer(scratch.views, direction)
        behind = row_pointer(scratch.views, direction ^ AXES)
        square = reply
        for between in range(SIGHT):
            near = row_pointer(scratch.beyond, direction)[square] & squares
            if not near:
                break
            square = lowest(near)
            if near & empty:
                # A pattern has the same weights from either end.
                row = ahead[square] * VIEWS
                cut_short = behind[square] & ((1 << between) - 1) | 1 << between
                old = load(scratch.sums, square)
                new = plus(old, load(scratch.patterns, row + cut_short))
                new = plus_times(new, load(scratch.patterns, row + behind[square]), -1)
                pooled = plus(pooled, plus_times(rectified(new), rectified(old), -1))
    save(scratch.pooled, 0, pooled)
    inputs = pointer(scratch.pooled)
    even = load(scratch.hidden_bias, 0)
    odd = zeros(UNITS)
    for unit in range(0, UNITS, 2):  # There are two sums, so that neither waits for the other.
        even = plus_times(even, load(scratch.hidden, unit), inputs[unit])
        odd = plus_times(odd, load(scratch.hidden, unit + 1), inputs[unit + 1])
    cost = dot(rectified(plus(even, odd)), load(scratch.outputs, 0)) + dot(pooled, load(scratch.outputs, 1))
    return max(1, int64(cost * E_FOLD))


@kernel(int64(SCRATCH, int64, int64, int64, int64))
def list_replies(scratch: Any, depth: int, squares: int, empty: int, threats: int) -> int:
    """Store the defender's best replies and their estimated costs in row `depth` of `scratch`. Return how many."""
    replies = row_pointer(scratch.replies, depth)
    costs = row_pointer(scratch.costs, depth)
    moves = threats or undominated(scratch, depth, empty)
    count = 0
    look_around(scratch, squares, empty)
    pooled = _pool(scratch, empty)
    while moves and count < REPLIES:
        replies[count] = reply = threats or best_move(row_pointer(scratch.priorities, depth), moves)
        costs[count] = _cost_after(scratch, pooled, lowest(reply), squares, empty)
        moves ^= reply
        count += 1
    return count
