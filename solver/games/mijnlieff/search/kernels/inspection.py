"""Shows the ordering's view of a position, to those who fit it or who choose moves outside the search."""

from typing import Any

from numba import int64, void

from mijnlieff.jit.kernel import kernel
from mijnlieff.jit.lanes import set_row

from .cuts import UNKNOWN, lines_of, safe_moves, settle
from .ranking import ranks_of
from .scratch import SCRATCH
from .tables import TABLES


@kernel(void(TABLES, SCRATCH, int64, int64, int64, int64, int64, int64))
def rank(
    tables: Any, scratch: Any, own: int, other: int, own_hand: int, other_hand: int, allowed: int, need: int
) -> None:
    """Leaves the ranks in the scratch. No move has one if the position needs no search."""
    empty = tables.everywhere & ~(own | other)
    lines = lines_of(tables, own, other, empty)
    if settle(tables, scratch, lines, own, other, own_hand, other_hand, allowed, empty, need) != UNKNOWN:
        allowed = 0
    moves = safe_moves(tables, lines, own, own_hand, allowed, empty, need)
    set_row(scratch.ranks, 0, ranks_of(tables, scratch, lines, moves, own, other, own_hand, other_hand, allowed, need))
