"""The memory of Breaker's search: the board's geometry, the network's weights, and lists with a row for each depth."""

from pathlib import Path
from typing import Any

import numba
import numpy as np

from mijnlieff.core.layout import squares_in
from mijnlieff.core.masks import Masks
from mijnlieff.jit.records import new_record

from .. import MAX_SQUARES
from ..memory import LIST_LENGTH, signed

WEIGHTS_FILE = Path(__file__).with_name("cost.npz")
UNITS = 32  # Each layer of the network has this many.
SIGHT = 4  # The network sees this many squares in each direction.
VIEWS = 2 << SIGHT  # A view has a bit for each square in sight, set if the attacker holds it, and then a 1 to end it.
# The first four steps lead to lower squares, and the rest are their opposites.
STEPS = ((-1, 0), (0, -1), (-1, -1), (1, -1), (1, 0), (0, 1), (1, 1), (-1, 1))
AXES = len(STEPS) // 2
REPLIES = 10  # This many replies are considered after each move.
LAYERS = {"patterns": VIEWS * VIEWS, "hidden": UNITS, "hidden_bias": 1, "outputs": 2}  # These count rows of weights.

DEPTHS = MAX_SQUARES + 4  # A move goes one deeper, and a look ahead two more.
_FIELDS = np.dtype(
    [
        *((name, np.float32, (rows, UNITS)) for name, rows in LAYERS.items()),
        ("sums", np.float32, (MAX_SQUARES, UNITS)),  # Each empty square sums the weights of its patterns here.
        ("pooled", np.float32, (1, UNITS)),
        ("beyond", np.int64, (len(STEPS), MAX_SQUARES)),  # This is the next square in each direction, as a set.
        ("views", np.int64, (len(STEPS), MAX_SQUARES)),
        ("lines", np.int64, (DEPTHS, LIST_LENGTH)),  # A row lists the attacker's live lines, and then a zero.
        ("priorities", np.int64, (DEPTHS, MAX_SQUARES)),
        ("dominators", np.int64, (DEPTHS, MAX_SQUARES)),  # These empty squares lie on all of a square's lines.
        ("replies", np.int64, (DEPTHS, REPLIES)),
        ("costs", np.int64, (DEPTHS, REPLIES)),
        ("move_costs", np.int64, MAX_SQUARES),
        ("unanswered", np.int64, DEPTHS),  # These moves of the attacker's are still to be tried.
        # `find_pairing` uses the rest. A group is the lines from `first` to `end`, and `choices` their shared squares.
        *((name, np.int64, LIST_LENGTH) for name in ("first", "end", "choices", "pair", "queue", "taken_from")),
        *((name, np.int64, MAX_SQUARES) for name in ("owner", "wanted_by")),
    ]
)
SCRATCH = numba.from_dtype(_FIELDS)


def new_scratch(masks: Masks) -> Any:
    """Return the search's working memory for one board, with the network's weights and all winning lines loaded."""
    scratch = new_record(_FIELDS)
    cells = masks.board.cells
    for direction, step in enumerate(STEPS):
        for square in range(len(cells)):
            scratch["beyond"][direction, square] = signed(masks.board.neighbours(square, [step]))

    def axis_and_place(line: int) -> tuple[int, ...]:
        """Return a sort key that makes neighbours of the lines that overlap along a row, column or diagonal."""
        squares = list(squares_in(line))
        (x, y), (last_x, last_y) = cells[squares[0]], cells[squares[-1]]
        return last_x - x, last_y - y, x * last_y - y * last_x, line

    scratch["lines"][0, : len(masks.lines)] = [signed(line) for line in sorted(masks.lines, key=axis_and_place)]
    with np.load(WEIGHTS_FILE) as weights:
        for name in LAYERS:
            scratch[name][:] = weights[name]
    return scratch
