"""Look-up tables with an entry for each set of squares. Free of numba."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

Integers = NDArray[np.int64]


def all_sets(squares: int) -> Integers:
    return np.arange(1 << squares, dtype=np.int64)


def lines_within(lines: Iterable[int], sets: NDArray[Any]) -> NDArray[np.int8]:
    """How many of the lines lie within each set."""
    counts = np.zeros(len(sets), np.int8)
    sets = sets.astype(np.uint32, copy=False)  # narrower is quicker
    for line in lines:
        counts += sets & line == line
    return counts


def images(symmetries: Sequence[Sequence[int]]) -> Integers:
    """`images[turn, squares]`: where a set goes under each of a board's symmetries."""
    table = np.zeros((len(symmetries), 1), np.int64)
    for targets in np.array(symmetries, np.int64).T:
        table = np.hstack([table, table | 1 << targets[:, None]])
    return table
