"""The search's order of moves, for the second engine to call. It is compiled only for an audit."""

from typing import Any

from numba import int64

from mijnlieff.jit.kernel import kernel
from mijnlieff.jit.lanes import largest, row, set_row, where

from .alphabeta import negamax
from .ordering import NO_MOVE
from .scratch import SCRATCH
from .tables import MOVES, TABLES
from .width import SQUARES

_NAMED = 4  # moves


@kernel(int64(TABLES, SCRATCH, int64, int64, int64, int64, int64, int64), is_called_from_c=True)
def likeliest_moves(
    tables: Any, scratch: Any, own: int, other: int, own_hand: int, other_hand: int, allowed: int, need: int
) -> int:
    """Each in a byte, as `32 * tile + square`; the bytes after them are all ones. The scratch must be `ranks_only`."""
    set_row(scratch.ranks, 0, row(tables.number, 0) & 0 | NO_MOVE)
    negamax(tables, scratch, own, other, own_hand, other_hand, allowed, need)
    ranks, named = row(scratch.ranks, 0), -1
    for place in range(_NAMED):
        best = largest(ranks)
        if best == NO_MOVE:
            break
        ranks, move = where(ranks == best, NO_MOVE, ranks), best & MOVES - 1
        named ^= (255 - 32 * (move // SQUARES) - move % SQUARES) << 8 * place
    return named
