"""Offers the search's move ordering as a C function, for the second engine. It is compiled only for an audit."""

from typing import Any

from mijnlieff.jit.kernel import kernel
from mijnlieff.jit.lanes import largest, row, set_row, where

from .alphabeta import negamax
from .ordering import NO_MOVE
from .scratch import SEARCH_SIGNATURE
from .tables import MOVES
from .width import SQUARES

_MOST_HINTS = 4


@kernel(SEARCH_SIGNATURE, is_called_from_c=True)
def likeliest_moves(
    tables: Any, scratch: Any, own: int, other: int, own_hand: int, other_hand: int, allowed: int, to_gain: int
) -> int:
    """Return the first few moves that the search would try. `scratch.ranks_only` must be set.

    Each move is a byte, `32 * tile + square`, from the lowest byte up. The unused bytes are all ones.
    """
    set_row(scratch.ranks, 0, row(tables.number, 0) & 0 | NO_MOVE)
    negamax(tables, scratch, own, other, own_hand, other_hand, allowed, to_gain, False)
    ranks = row(scratch.ranks, 0)
    hints = -1
    for place in range(_MOST_HINTS):
        best = largest(ranks)
        if best == NO_MOVE:
            break
        ranks = where(ranks == best, NO_MOVE, ranks)
        move = best & MOVES - 1
        hints ^= (255 - 32 * (move // SQUARES) - move % SQUARES) << 8 * place
    return hints
