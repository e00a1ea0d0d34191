"""What the quick ordering looks at. Each means the same on every board."""

import json
from enum import IntEnum, auto
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np


class _Numbered(IntEnum):
    @staticmethod
    def _generate_next_value_(name: str, start: int, count: int, last_values: list[int]) -> int:
        return count  # from 0, since each is also a row's number


class OfSquare(_Numbered):
    """Counts of the lines through the square that a move takes."""

    MADE = auto()  # that it completes
    BLOCKED = auto()  # that the opponent would complete there
    HOPED = auto()  # that we can still make
    SPOILED = auto()  # that the opponent could still have made
    UNTOUCHED = auto()  # with no tile on them
    ALIVE = auto()  # hoped or spoiled, up to two


class OfMove(_Numbered):
    """Of the squares that a move leaves the opponent.

    A square's *urgency* is the lines made or blocked there, and its *worth* adds those hoped or spoiled.
    """

    REPLIES = auto()
    FORCES_PASS = auto()
    REPLIES_UP_TO_TWO = auto()
    TILES_HELD = auto()  # of the kind that it spends
    BEST_URGENCY = auto()
    BEST_WORTH = auto()
    ALL_URGENCY = auto()
    BEST_TRADE = auto()  # a reply's worth, less that of our best answer to it
    MOST_ANSWERS = auto()  # the squares that a reply leaves us
    ALL_ANSWERS = auto()
    BEST_THREAT = auto()  # the lines that a reply makes or spoils
    MOST_SQUEEZE = auto()  # how far under three squares a reply leaves us
    ALL_SQUEEZE = auto()
    REPLIES_UP_TO_FOUR = auto()
    IS_PUSHER = auto()
    IS_DIAGONAL = auto()


SQUARE_FEATURES, MOVE_FEATURES = len(OfSquare), len(OfMove)
FEATURES = [feature.name.lower() for feature in (*OfSquare, *OfMove)]

# There is a row of weights for each stage of a game, which is a mix of these.
NEEDS = 5  # −2 or less, −1, 0, 1, and 2 or more
LEFTS = 17  # the most placements that can still be made, up to 16
SPARES = 3  # the squares that are sure to stay empty: none or 1, 2 to 4, and more
WEIGHT_ROWS = SPARES * LEFTS * NEEDS
WEIGHTS_FILE = Path(__file__).with_name("weights.json")


@cache
def read_weights() -> Any:
    fitted = json.loads(WEIGHTS_FILE.read_text())
    return np.stack([fitted[name] for name in FEATURES], axis=-1).reshape(WEIGHT_ROWS, len(FEATURES))
