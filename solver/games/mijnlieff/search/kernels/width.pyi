"""What each width supplies. A set of moves takes `& | ~`, and is true unless it is empty."""

from typing import Any

BITS: int  # in a set of squares
SQUARES: int  # lanes in a vector of squares
HAS_NETWORK: bool  # whether the top of the tree is ordered by `network.py`
HAS_LAST_EIGHT: bool  # whether the bottom is searched by `last_eight.py`
CORNER_BELOW: int  # twice the placements left, plus the empty squares: see `transpositions.bucket_of`
MOVE_SET: Any  # the numpy type of a set of moves
LINE_FIELDS: list[Any]  # the tables behind `through` and `score`

def fill_lines(tables: Any, masks: Any) -> None: ...
def through(tables: Any, squares: int) -> Any:
    """For each square, the lines through it whose other two squares are in the set."""

def score(tables: Any, squares: int) -> int:
    """The lines within the set."""

def lines_of_set(tables: Any, squares: int) -> int:
    """Those lines, with a bit for each. Only with `HAS_LAST_EIGHT`."""

def moves_at(sets: Any, index: int) -> Any:
    """`sets[index]`, for an array of sets of moves."""

def moves_on(squares: int) -> Any:
    """The set of moves that put any tile on these squares."""

def first_move(moves: Any) -> int: ...
