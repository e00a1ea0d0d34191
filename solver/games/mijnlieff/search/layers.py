"""The shape of the network that orders moves high in the tree, and its fitted weights. `kernels/network.py` runs it."""

from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from mijnlieff.core.masks import KINDS, MAX_OF_A_KIND

from .features import MOVE_FEATURES, SQUARE_FEATURES

NETWORK_FROM = 36  # twice the placements left, plus the empty squares: below this it costs more than it saves
MOST_LEFT = 14  # placements: the fit saw little beyond, so the network is told no more
UNITS = 32  # in every layer
ROUNDS = 3  # of looking a move ahead: our next move, the reply, and the move in question
POSITION_INPUTS = 8 + 2 * KINDS
SQUARE_INPUTS = SQUARE_FEATURES + KINDS + 1
MOVE_INPUTS = MOVE_FEATURES + 3
OUTPUTS = 3
PREFERENCE, SUCCESS, COST = range(OUTPUTS)  # a move's rank; the log-odds that it meets the need; log of its nodes

# Each is so many rows of weights, a row for each input.
LAYERS = {
    "position": POSITION_INPUTS,
    "square": SQUARE_INPUTS,
    "line_bias": 1,
    "line_self": UNITS,
    "line_own": UNITS,
    "line_other": UNITS,
    "move_tile": ROUNDS * KINDS * (MAX_OF_A_KIND + 1),  # a bias for each round, kind, and number of that kind held
    "move_self": ROUNDS * UNITS,
    "move_reply": ROUNDS * UNITS,
    "move_inputs": MOVE_INPUTS,
    "last_bias": 1,
    "last": UNITS,
    "outputs": OUTPUTS,
}
NETWORK_FILE = Path(__file__).with_name("network.npz")


@cache
def read_network() -> dict[str, Any]:
    with np.load(NETWORK_FILE) as fitted:
        return {name: fitted[name] for name in LAYERS}
