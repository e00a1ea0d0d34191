"""What a search writes to, apart from its transposition table: counters, and rows to work in."""

import numba
import numpy as np

from .features import MOVE_FEATURES, SQUARE_FEATURES
from .tables import MOVES, SQUARES

SCRATCH_FIELDS = np.dtype(
    [
        ("move_features", np.int8, (MOVE_FEATURES, MOVES)),
        ("square_features", np.int8, (SQUARE_FEATURES, SQUARES)),
        ("per_reply", np.int8, (2, SQUARES)),
        ("table_shift", np.int64),  # chooses how much of the transposition table is in use
        ("nodes", np.int64),
        ("games", np.int64),
        ("stop", np.bool_),
    ],
    align=True,
)
SCRATCH = numba.from_dtype(SCRATCH_FIELDS)
