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
        return count  # Numbering starts at 0, since each member indexes a row.


class OfSquare(_Numbered):
    """Move-ordering features of the square that a move takes. Each counts some of the lines of three through it."""

    MADE = auto()  # The move completes these lines.
    BLOCKED = auto()  # The opponent would complete these lines there.
    OWN_OPEN = auto()  # These lines have none of the opponent's tiles.
    OTHER_OPEN = auto()  # These lines have none of the mover's tiles.
    UNTOUCHED = auto()  # These lines have no tile.
    ANY_OPEN = auto()  # This is the sum of OWN_OPEN and OTHER_OPEN, up to two.


class OfMove(_Numbered):
    """Move-ordering features of a move's tile, and of its *replies*: the squares that the opponent may take next.

    A square's *urgency* is the number of lines that it completes for either player. Its *worth* is twice that, plus
    the lines through it that each player can still make. BEST and MOST are maxima over the replies, and ALL is a sum.
    """

    REPLIES = auto()
    FORCES_PASS = auto()
    REPLIES_UP_TO_TWO = auto()
    TILES_HELD = auto()  # The mover holds this many tiles of the kind played.
    BEST_URGENCY = auto()
    BEST_WORTH = auto()
    ALL_URGENCY = auto()
    BEST_TRADE = auto()  # A trade is a reply's worth, less that of the mover's best answer to it.
    MOST_ANSWERS = auto()  # The answers are the squares that a reply leaves the mover.
    ALL_ANSWERS = auto()
    BEST_THREAT = auto()  # A threat counts the lines that a reply completes, and the mover's lines that it spoils.
    MOST_SQUEEZE = auto()  # A squeeze is how many fewer than three squares a reply leaves the mover.
    ALL_SQUEEZE = auto()
    REPLIES_UP_TO_FOUR = auto()
    IS_PUSHER = auto()
    IS_DIAGONAL = auto()


SQUARE_FEATURES = len(OfSquare)
MOVE_FEATURES = len(OfMove)
FEATURES = [feature.name.lower() for feature in (*OfSquare, *OfMove)]

# Each stage of a game has its own row of weights. A stage is a combination of three numbers.
STAGES_BY_GAIN = 5  # The lines to gain are −2 or less, −1, 0, 1, or 2 and more.
STAGES_BY_LEFT = 17  # The placements that can still be made are 0 to 16.
STAGES_BY_SPARE = 3  # The squares that are sure to stay empty are 0 or 1, 2 to 4, or more.
STAGES = STAGES_BY_SPARE, STAGES_BY_LEFT, STAGES_BY_GAIN
WEIGHT_ROWS = prod(STAGES)
WEIGHTS_FILE = Path(__file__).with_name("weights.json")


@cache
def read_weights() -> Any:
    fitted = json.loads(WEIGHTS_FILE.read_text())
    return np.stack([fitted[name] for name in FEATURES], axis=-1).reshape(WEIGHT_ROWS, len(FEATURES))
