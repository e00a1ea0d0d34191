"""The names that each width's `width.py` supplies. A set of moves takes `& | ~`, and is true unless it is empty."""

from typing import Any

BITS: int  # A set of squares has this many bits.
SQUARES: int  # A vector of squares has this many lanes.
HAS_NETWORK: bool  # If this is set, `network.py` orders the moves at the top of the tree.
ENDGAME_SIZE: int  # `endgame.py` searches positions up to this size: twice the placements left, plus the empty squares.
SMALL_BELOW: int  # A position of a smaller size uses only the start of the table: see `transpositions.bucket_of`.
MOVE_SET: Any  # This is the numpy type of a set of moves.
LINE_FIELDS: list[Any]  # `fill_lines` fills these tables, and `through` and `score` read them.

def fill_lines(tables: Any, masks: Any) -> None: ...
def through(tables: Any, squares: int) -> Any:
    """Return a lane for each square, which counts the lines through it whose other two squares are in the set."""

def score(tables: Any, squares: int) -> int:
    """Return the number of lines within the set."""

def moves_at(sets: Any, index: int) -> Any:
    """Return `sets[index]`, for an array of sets of moves."""

def moves_on(squares: int) -> Any:
    """Return the set of moves that put any tile on these squares."""

def moves_where(truths: Any) -> Any:
    """Return the set of moves whose lanes are true."""

def first_move(moves: Any) -> int: ...
