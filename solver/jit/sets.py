"""Builds look-up tables that have an entry for each set of squares. This module doesn't import numba."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

Integers = NDArray[np.int64]


def all_sets(squares: int) -> Integers:
    return np.arange(1 << squares, dtype=np.int64)


def first_sets_by_size(squares: int, largest: int, count: int) -> NDArray[np.int32]:
    """Return a row for each size up to `largest`, with the `count` lowest sets of that size, or all and then zeros."""
    by_size = [np.zeros(int(size == 0), np.int32) for size in range(largest + 1)]
    for square in range(squares):
        for size in range(largest, 0, -1):
            by_size[size] = np.concatenate([by_size[size], by_size[size - 1] | 1 << square])[:count]
    return np.array([np.pad(sets, (0, count - len(sets))) for sets in by_size])


def lines_within(lines: Iterable[int], sets: NDArray[Any]) -> NDArray[np.int8]:
    """Return how many of the lines lie within each set."""
    counts = np.zeros(len(sets), np.int8)
    sets = sets.astype(np.uint32, copy=False)  # Numbers of 32 bits are quicker.
    for line in lines:
        counts += sets & line == line
    return counts


def fill_pair_counts(table: NDArray[np.int8], pairs: Iterable[tuple[int, int, int]]) -> None:
    """Set `table[set, column]` to the number of that column's pairs within the set. A pair is (column, low, high)."""
    squares = (len(table) - 1).bit_length()
    links = np.zeros((squares, squares, table.shape[1]), np.int8)
    for column, low, high in pairs:
        links[high, low, column] += 1
    table[0] = 0
    for high in range(squares):  # A set has the pairs that include its highest square, and the pairs of the rest.
        gained = table[1 << high : 2 << high]
        gained[0] = 0
        for low in range(high):
            gained[1 << low : 2 << low] = gained[: 1 << low] + links[high, low]
        gained += table[: 1 << high]


def images(symmetries: Sequence[Sequence[int]]) -> Integers:
    """Return a table whose entry `[symmetry, set]` is the image of that set of squares under that symmetry."""
    table = np.zeros((len(symmetries), 1), np.int64)
    for targets in np.array(symmetries, np.int64).T:
        table = np.hstack([table, table | 1 << targets[:, None]])
    return table
