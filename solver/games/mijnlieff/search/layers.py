"""The shape of the networks that order moves high in the tree, and their weights. `kernels/network.py` runs them."""

from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from mijnlieff.core.masks import KINDS, MAX_OF_A_KIND

from .features import MOVE_FEATURES, SQUARE_FEATURES

DEPTHS = {"shallow": 1, "deep": 3}  # in blocks
# Sizes, which are twice the placements left plus the empty squares. Below them each costs more than it saves.
NETWORK_FROM, DEEP_FROM = 36, 42
MOST_LEFT = 14  # placements: the fit saw little beyond, so a network is told no more
UNITS = 32  # in every layer
POSITION_INPUTS = 8 + 2 * KINDS
SQUARE_INPUTS = SQUARE_FEATURES + KINDS + 1
MOVE_INPUTS = MOVE_FEATURES + 3
OUTPUTS = 3
PREFERENCE, SUCCESS, COST = range(OUTPUTS)  # a move's rank; the log-odds that it meets the need; log of its nodes


def layers_of(depth: int) -> dict[str, int]:
    """Each is so many rows of weights, a row for each input."""
    rounds = 2 * depth + 1  # of looking a move ahead: ours and theirs in each block, and the move in question
    return {
        "position": POSITION_INPUTS,
        "square": SQUARE_INPUTS,
        "line_bias": depth,
        **dict.fromkeys(("line_self", "line_own", "line_other", "line_all"), depth * UNITS),
        "move_tile": rounds * KINDS * (MAX_OF_A_KIND + 1),  # a bias for each round, kind, and number of that kind held
        "move_self": rounds * UNITS,
        "move_reply": rounds * UNITS,
        "move_inputs": MOVE_INPUTS,
        "last_bias": 1,
        "last": UNITS,
        "outputs": OUTPUTS,
    }


def network_file(name: str) -> Path:
    return Path(__file__).with_name(f"{name}.npz")


@cache
def read_network(name: str) -> dict[str, Any]:
    with np.load(network_file(name)) as fitted:
        return {layer: fitted[layer] for layer in layers_of(DEPTHS[name])}
