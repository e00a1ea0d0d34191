"""The memory that a search writes to, apart from its transposition table: its counters, limits and working rows."""

import numba
import numpy as np

from ..features import MOVE_FEATURES, SQUARE_FEATURES
from ..layers import MOVE_INPUTS, OUTPUTS, POSITION_INPUTS, SQUARE_INPUTS, UNITS
from .tables import LEVELS, MOVES, PAGE_WORDS, TABLES
from .width import HAS_NETWORK, SQUARES

_NETWORK_FIELDS = [
    ("states", np.float32, (SQUARES, UNITS)),
    ("kept", np.float32, (SQUARES, UNITS)),  # This is each square's message to itself.
    ("sent", np.float32, (SQUARES, UNITS)),  # This is each square's message to the others.
    ("position_inputs", np.float32, (POSITION_INPUTS,)),
    ("square_inputs", np.float32, (SQUARES, SQUARE_INPUTS)),
    ("move_inputs", np.float32, (MOVES, MOVE_INPUTS)),
    ("outputs", np.float32, (MOVES, OUTPUTS)),
    ("partners", np.int64, (2, SQUARES)),  # The first row is the mover's, and the second the opponent's.
]
SCRATCH_FIELDS = np.dtype(
    [
        # `candidates.py` describes the first four.
        ("having", np.int64, (SQUARES, PAGE_WORDS)),
        ("gaining", np.int64, (1, LEVELS * PAGE_WORDS)),
        ("despite", np.int64, (SQUARES, PAGE_WORDS)),  # These candidates are left after a reply on each square.
        ("hopes", np.int32, (1, SQUARES)),
        ("move_features", np.int8, (MOVE_FEATURES, MOVES)),
        ("ranks", np.int16, (1, MOVES)),
        *(_NETWORK_FIELDS if HAS_NETWORK else ()),
        ("square_features", np.int8, (SQUARE_FEATURES, SQUARES)),
        ("per_reply", np.int8, (2, SQUARES)),
        ("levels", np.int8, (1, SQUARES)),  # The mover needs this many lines after a reply on each square.
        ("table", np.int64),  # This is the address of the transposition table.
        ("table_shift", np.int64),  # A hash is shifted down by this, which sets how much of the table is used.
        ("nodes", np.int64),
        ("games", np.int64),
        ("node_limit", np.int64),  # The search gives up once its nodes pass this.
        ("stop", np.int64),  # It also gives up once the word at this address is set.
        ("ranks_only", np.bool_),  # If this is set, the search stores the root's `ranks` and tries no move.
    ],
    align=True,
)
SCRATCH = numba.from_dtype(SCRATCH_FIELDS)
SEARCH_SIGNATURE = numba.int64(TABLES, SCRATCH, *[numba.int64] * 6)  # It takes the five `Bits`, and one more number.
NEGAMAX_SIGNATURE = numba.int64(TABLES, SCRATCH, *[numba.int64] * 6, numba.boolean)
