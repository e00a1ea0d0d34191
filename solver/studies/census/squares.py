"""Look-up tables with an entry for every set of squares."""

import numpy as np
from numpy.typing import NDArray

from mijnlieff.core.layout import Layout

Integers = NDArray[np.int64]


def all_sets(board: Layout) -> Integers:
    return np.arange(1 << len(board), dtype=np.int64)


def images(board: Layout) -> Integers:
    """`images[turn, squares]`: where a set goes under each of the board's symmetries."""
    table = np.zeros((len(board.symmetries), 1), np.int64)
    for targets in np.array(board.symmetries, np.int64).T:
        table = np.hstack([table, table | 1 << targets[:, None]])
    return table


def lines_held(board: Layout, length: int) -> Integers:
    """How many lines of this length lie within each set."""
    sets = all_sets(board)
    return sum((sets & line == line for line in board.lines(length)), start=np.zeros_like(sets))
