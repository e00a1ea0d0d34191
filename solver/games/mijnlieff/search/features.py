"""The features by which the quick move ordering ranks moves, and their weights. They suit every board."""

import json
from enum import IntEnum, auto
from functools import cache
from math import prod
from pathlib import Path
from typing import Any

import numpy as np


class _Numbered(IntEnum):
    @staticmethod
    def _generate_next_value_(name: str, start: int, count: int, last_values: list[int]) -> int:
        return count  # from 0, since each is also a row's number


class OfSquare(_Numbered):
    """Features of the square that a move takes. Each counts lines through that square."""

    MADE = auto()  # lines that the move completes
    BLOCKED = auto()  # lines that the opponent would complete there
    OWN_OPEN = auto()  # lines with none of the opponent's tiles
    OTHER_OPEN = auto()  # lines with none of the mover's tiles
    UNTOUCHED = auto()  # lines with no tile
    ANY_OPEN = auto()  # the sum of OWN_OPEN and OTHER_OPEN, up to two


class OfMove(_Numbered):
    """Features of a move's tile, and of its replies: the squares that it leaves the opponent.

    A square's *urgency* is the lines made or blocked there. Its *worth* is twice that, plus the open lines through it.
    """

    REPLIES = auto()
    FORCES_PASS = auto()
    REPLIES_UP_TO_TWO = auto()
    TILES_HELD = auto()  # how many the mover holds of the kind played
    BEST_URGENCY = auto()
    BEST_WORTH = auto()
    ALL_URGENCY = auto()
    BEST_TRADE = auto()  # a reply's worth, less that of our best answer to it
    MOST_ANSWERS = auto()  # the squares that a reply leaves us
    ALL_ANSWERS = auto()
    BEST_THREAT = auto()  # the lines that a reply completes, plus our open lines that it closes
    MOST_SQUEEZE = auto()  # how far under three squares a reply leaves us
    ALL_SQUEEZE = auto()
    REPLIES_UP_TO_FOUR = auto()
    IS_PUSHER = auto()
    IS_DIAGONAL = auto()


SQUARE_FEATURES = len(OfSquare)
MOVE_FEATURES = len(OfMove)
FEATURES = [feature.name.lower() for feature in (*OfSquare, *OfMove)]

# Each stage of a game has its own row of weights. A stage is a combination of three numbers:
STAGES_BY_GAIN = 5  # the lines to gain: −2 or less, −1, 0, 1, and 2 or more
STAGES_BY_LEFT = 17  # the most placements that can still be made: 0 to 16
STAGES_BY_SPARE = 3  # the squares that are sure to stay empty: 0 or 1, 2 to 4, and more
STAGES = STAGES_BY_SPARE, STAGES_BY_LEFT, STAGES_BY_GAIN
WEIGHT_ROWS = prod(STAGES)
WEIGHTS_FILE = Path(__file__).with_name("weights.json")


@cache
def read_weights() -> Any:
    fitted = json.loads(WEIGHTS_FILE.read_text())
    return np.stack([fitted[name] for name in FEATURES], axis=-1).reshape(WEIGHT_ROWS, len(FEATURES))
