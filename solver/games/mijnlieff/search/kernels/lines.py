"""Finds the lines within a set of squares, by looking up each half of the set."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from mijnlieff.games.mijnlieff.widths import MAX_SQUARES
from mijnlieff.jit.bits import pointer
from mijnlieff.jit.kernel import kernel
from mijnlieff.jit.sets import all_sets

_HALF = (MAX_SQUARES + 1) // 2
_LOW_HALF = (1 << _HALF) - 1
COVERED_FIELD = ("covered", np.int64, (2, 1 << _HALF))  # These lines lack no square in the given half of a set.


def fill_covered(tables: Any, lines: Sequence[int]) -> None:
    assert len(lines) < 64  # The 5×5 board has 48.
    halves = all_sets(_HALF)
    for number, line in enumerate(lines):
        for half, squares in enumerate((line & _LOW_HALF, line >> _HALF)):
            tables["covered"][half] |= (halves & squares == squares) << number


@kernel(inline=True)
def lines_of_set(tables: Any, squares: int) -> int:
    """Return a bit for each line within the set."""
    covered = pointer(tables.covered)
    return int(covered[squares & _LOW_HALF] & covered[(1 << _HALF) + (squares >> _HALF)])
