"""The memory of Breaker's search: the board's geometry, the network's weights, and lists with a row for each depth."""

from pathlib import Path
from typing import Any

import numba
import numpy as np

from mijnlieff.core.layout import squares_in
from mijnlieff.core.masks import Masks
from mijnlieff.jit.records import new_record

from .. import MAX_SQUARES
from ..memory import signed

WEIGHTS_FILE = Path(__file__).with_name("cost.npz")
UNITS = 32  # in each layer of the network
SIGHT = 4  # how many squares it sees in each direction
VIEWS = 2 << SIGHT  # a view has a bit for each square in sight, set if it is held, and then a 1 to end it
STEPS = ((-1, 0), (0, -1), (-1, -1), (1, -1), (1, 0), (0, 1), (1, 1), (-1, 1))  # four to lower squares, then opposites
AXES = len(STEPS) // 2
REPLIES = 10  # that are considered after each move
LAYERS = {"lanes": VIEWS * VIEWS, "hidden": UNITS, "hidden_bias": 1, "outputs": 2}  # so many rows of weights

_DEPTHS = MAX_SQUARES + 4  # a move goes one deeper, and a look ahead two more
_LINES = AXES * MAX_SQUARES + 1  # a list of lines ends with a zero
_FIELDS = np.dtype(
    [
        *((name, np.float32, (rows, UNITS)) for name, rows in LAYERS.items()),
        ("sums", np.float32, (MAX_SQUARES, UNITS)),  # of each empty square's lanes
        ("pooled", np.float32, (1, UNITS)),
        ("beyond", np.int64, (len(STEPS), MAX_SQUARES)),  # the next square, as a set
        ("views", np.int64, (len(STEPS), MAX_SQUARES)),
        ("lines", np.int64, (_DEPTHS, _LINES)),  # lane by lane, so that lines that overlap are neighbours
        ("promise", np.int64, (_DEPTHS, MAX_SQUARES)),
        ("companions", np.int64, (_DEPTHS, MAX_SQUARES)),  # the squares that are in every need that this one is in
        ("replies", np.int64, (_DEPTHS, REPLIES)),
        ("costs", np.int64, (_DEPTHS, REPLIES)),
        ("move_costs", np.int64, MAX_SQUARES),
        ("unanswered", np.int64, _DEPTHS),  # the attacker's moves that are still to be tried
        # The pairing's. A *group* is a run of lines, and its *choice* the empty squares that they share.
        *((name, np.int64, _LINES) for name in ("first", "end", "choice", "pair", "queue", "taken_from")),
        *((name, np.int64, MAX_SQUARES) for name in ("owner", "wanted_by")),
    ]
)
WORK = numba.from_dtype(_FIELDS)


def new_work(masks: Masks) -> Any:
    """Its list at depth 0 has every line."""
    work, cells = new_record(_FIELDS), masks.board.cells
    for direction, step in enumerate(STEPS):
        work["beyond"][direction, : len(cells)] = [
            signed(masks.board.neighbours(at, [step])) for at in range(len(cells))
        ]

    def lane_and_place(line: int) -> tuple[int, ...]:
        squares = list(squares_in(line))
        (x, y), (last_x, last_y) = cells[squares[0]], cells[squares[-1]]
        return last_x - x, last_y - y, x * last_y - y * last_x, line

    work["lines"][0, : len(masks.lines)] = [signed(line) for line in sorted(masks.lines, key=lane_and_place)]
    with np.load(WEIGHTS_FILE) as weights:
        for name in LAYERS:
            work[name][:] = weights[name]
    return work
