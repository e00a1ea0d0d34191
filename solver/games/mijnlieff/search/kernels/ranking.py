"""Chooses between the two orderings."""

from typing import Any

from mijnlieff.jit.bits import popcount
from mijnlieff.jit.kernel import kernel

from .cuts import Lines, placements_left
from .network import judge_moves
from .ordering import find_features, rank_moves, stage_of
from .width import HAS_NETWORK


@kernel(inline=True)
def ranks_of(
    tables: Any,
    scratch: Any,
    lines: Lines,
    moves: Any,
    own: int,
    other: int,
    own_hand: int,
    other_hand: int,
    allowed: int,
    need: int,
) -> Any:
    """Lanes in which the largest is the move to try first, with its number in the low bits."""
    empty = tables.everywhere & ~(own | other)
    empties, left = popcount(empty), placements_left(tables, own_hand, other_hand, empty)
    find_features(tables, scratch, lines, own_hand, other_hand, empty)
    if HAS_NETWORK:  # noqa: SIM102  (alone, so that numba drops the branch)
        if 2 * left + empties >= tables.network_from:
            return judge_moves(tables, scratch, moves, own, other, own_hand, other_hand, allowed, need)
    return rank_moves(tables, scratch, moves, stage_of(empties, left, need))
