"""The shape of the networks that order moves high in the tree, and their weights. `kernels/network.py` runs them."""

from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from mijnlieff.core.masks import KINDS, MAX_OF_A_KIND

from .features import MOVE_FEATURES, SQUARE_FEATURES

DEPTHS = {"shallow": 1, "deep": 3}  # Each network has this many blocks of layers.
# A position's *size* is twice its placements left, plus its empty squares. Below these, a network doesn't pay.
SHALLOW_FROM = 39
DEEP_FROM = 45
MOST_LEFT = 14  # The input for placements left is capped at this, because few training samples had more.
UNITS = 32  # Every layer has this many.
POSITION_INPUTS = 8 + 2 * KINDS
SQUARE_INPUTS = SQUARE_FEATURES + KINDS + 1
MOVE_INPUTS = MOVE_FEATURES + 3
OUTPUTS = 3
# The outputs are a move's rank, the log-odds that it reaches the target, and the log of the nodes in its search.
PREFERENCE, SUCCESS, COST = range(OUTPUTS)
SPARE_SQUARES = 2  # This input of a position counts the squares that are sure to stay empty.


def cost_offset(position_inputs: Any) -> Any:
    """Return what to add to the output `COST`. The cut-off on candidates saves more where squares are to spare.

    The constants match the guesses to the nodes of 4,500 probes in three proofs, on 5×4 and 5×5.
    """
    return 0.4 - 0.28 * position_inputs[SPARE_SQUARES].clip(max=5)


def layers_of(depth: int) -> dict[str, int]:
    """Return the number of rows in each weight matrix of a move-ordering network with `depth` blocks of layers."""
    rounds = 2 * depth + 1  # Each block looks a move ahead for each player, and a last round judges the move itself.
    return {
        "position": POSITION_INPUTS,
        "square": SQUARE_INPUTS,
        "line_bias": depth,
        **dict.fromkeys(("line_self", "line_own", "line_other", "line_all"), depth * UNITS),
        "move_tile": rounds * KINDS * (MAX_OF_A_KIND + 1),  # There is a bias for each round, kind and number held.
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
