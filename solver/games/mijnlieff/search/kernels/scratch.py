"""What a search writes to, apart from its transposition table: counters, and rows to work in."""

import numba
import numpy as np

from ..features import MOVE_FEATURES, SQUARE_FEATURES
from ..layers import MOVE_INPUTS, OUTPUTS, POSITION_INPUTS, SQUARE_INPUTS, UNITS
from .subsets import LOCAL_FIELDS
from .tables import MOVES
from .width import HAS_LAST_EIGHT, HAS_NETWORK, SQUARES

_NETWORK_FIELDS = [
    ("states", np.float32, (SQUARES, UNITS)),
    ("kept", np.float32, (SQUARES, UNITS)),  # each square's message to itself
    ("sent", np.float32, (SQUARES, UNITS)),  # and to others
    ("position_inputs", np.float32, (POSITION_INPUTS,)),
    ("square_inputs", np.float32, (SQUARES, SQUARE_INPUTS)),
    ("move_inputs", np.float32, (MOVES, MOVE_INPUTS)),
    ("outputs", np.float32, (MOVES, OUTPUTS)),
    ("partners", np.int64, (2, SQUARES)),  # for the player to move, and for the opponent
]
SCRATCH_FIELDS = np.dtype(
    [
        *([("local", LOCAL_FIELDS)] if HAS_LAST_EIGHT else ()),
        ("move_features", np.int8, (MOVE_FEATURES, MOVES)),
        ("ranks", np.int16, (1, MOVES)),
        *(_NETWORK_FIELDS if HAS_NETWORK else ()),
        ("square_features", np.int8, (SQUARE_FEATURES, SQUARES)),
        ("per_reply", np.int8, (2, SQUARES)),
        ("table", np.int64),  # the address of the transposition table
        ("table_shift", np.int64),  # chooses how much of it is in use
        ("nodes", np.int64),
        ("games", np.int64),
        ("node_limit", np.int64),  # the search gives up once its nodes pass this
        ("stop", np.int64),  # or once the word at this address is set
        ("ranks_only", np.bool_),  # whether it is to leave the first position's `ranks`, and try no move
    ],
    align=True,
)
SCRATCH = numba.from_dtype(SCRATCH_FIELDS)
