"""Two rough move orderings, for where the fitted one of `ordering.py` costs more than it saves."""

from typing import Any

from mijnlieff.jit.bits import choose, lowest, pointer
from mijnlieff.jit.kernel import kernel
from mijnlieff.jit.lanes import fourfold, largest, row, set_row, smaller, truths_of, where

from .cuts import Lines
from .width import moves_where

_PASS_WORTH = 16
_MOST_DANGER = 36
_LEAST_WORTH = -128


@kernel(inline=True)
def _prefer(moves: Any, better: Any) -> Any:
    return choose(bool(moves & better), moves & better, moves)


@kernel(inline=True)
def likeliest(moves: Any, passing: Any, quiet: Any, taking: Any) -> Any:
    """Return the most promising of the moves, by narrowing them to each of three sets in turn, if any are in it.

    `passing` moves force a pass. `quiet` moves keep the opponent off the squares that complete a line for either
    player, and `taking` moves take such a square.
    """
    return _prefer(_prefer(_prefer(moves, passing), quiet), taking)


@kernel(inline=True)
def rough_worths(tables: Any, scratch: Any, lines: Lines, own_hand: int, empty: int) -> Any:
    """Return a byte for each move: the worth of its square, less the danger of all the replies that it allows.

    The weights are powers of two near those that minimised the nodes of 800 endgames on 5×5.
    """
    made, blocked, own_open, other_open = lines
    set_row(scratch.per_reply, 0, (made << 1) + (blocked << 2) + other_open + 2)
    dangers = row(tables.opens, 0) & 0
    while empty:
        reply = lowest(empty)
        empty &= empty - 1
        dangers = dangers + (row(tables.opens, reply) & pointer(scratch.per_reply)[reply])
    dangers = where(dangers == 0, -_PASS_WORTH, smaller(dangers, _MOST_DANGER))
    by_square = (made << 3) + (blocked << 2) + own_open + other_open
    return fourfold(by_square) - dangers + row(tables.held, own_hand)


@kernel(inline=True)
def worthiest(moves: Any, worths: Any) -> Any:
    """Return those of the moves that have the greatest worth."""
    worths = where(truths_of(moves), worths, _LEAST_WORTH)
    return moves & moves_where(worths == largest(worths))
