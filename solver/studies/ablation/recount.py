"""Count the nodes of plain alpha-beta on a sudden-death game without visiting them all.

With no table, the tree below a node depends on its position and its window alone, so its size can be remembered.
"""

import numpy as np
from numba import boolean, int64, types
from numpy.typing import NDArray

from mijnlieff.core.masks import Masks
from mijnlieff.jit.kernel import kernel
from mijnlieff.jit.sets import all_sets, lines_within

from . import MAX_SQUARES
from .search import UNBOUNDED, Words

_SLOTS = 4_000_037  # This is a prime. A subtree that loses its slot is simply counted again.


def count_alpha_beta(masks: Masks) -> tuple[int, int]:
    """Return the margin and the nodes that `search.measure` would give with alpha-beta alone."""
    has_line = lines_within(masks.lines, all_sets(len(masks.board))) > 0
    margin, nodes = _subtree(np.zeros((_SLOTS, 3), np.int64), has_line, 0, 0, masks.board.everywhere, -1, 1)
    return margin, nodes


@kernel(types.UniTuple(int64, 2)(int64[:, ::1], boolean[::1], int64, int64, int64, int64, int64))
def _subtree(
    known: Words, has_line: NDArray[np.bool], own: int, other: int, empty: int, alpha: int, beta: int
) -> tuple[int, int]:
    """Return the mover's alpha-beta value and the nodes that finding it would visit, memoising both in `known`."""
    if has_line[other]:
        return -1, 1
    if not empty:
        return 0, 1
    key = ((own << MAX_SQUARES | other) << 2 | (alpha + 1)) << 2 | (beta + 1)
    slot = key % _SLOTS
    if known[slot, 0] == key:
        return known[slot, 1], known[slot, 2]
    best = -UNBOUNDED
    nodes = 1
    moves = empty
    while moves and best < beta:
        move = moves & -moves
        moves ^= move
        margin, below = _subtree(known, has_line, other, own | move, empty ^ move, -beta, -max(alpha, best))
        best = max(best, -margin)
        nodes += below
    known[slot, 0], known[slot, 1], known[slot, 2] = key, best, nodes
    return best, nodes
