"""The names that each width's `width.py` supplies. A set of moves takes `& | ~`, and is true unless it is empty."""

from typing import Any

BITS: int  # A set of squares has this many bits.
SQUARES: int  # A vector of squares has this many lanes.
HAS_NETWORK: bool  # If this is set, `network.py` orders the moves at the top of the tree.
HAS_LAST_EIGHT: bool  # If this is set, `last_eight.py` searches the bottom of the tree.
SMALL_BELOW: int  # A position of a smaller size uses only the start of the table: see `transpositions.bucket_of`.
MOVE_SET: Any  # This is the numpy type of a set of moves.
LINE_FIELDS: list[Any]  # `fill_lines` fills these tables, and `through` and `score` read them.

def fill_lines(tables: Any, masks: Any) -> None: ...
def through(tables: Any, squares: int) -> Any:
    """Return a lane for each square, which counts the lines through it whose other two squares are in the set."""

def score(tables: Any, squares: int) -> int:
    """Return the number of lines within the set."""

def lines_of_set(tables: Any, squares: int) -> int:
    """Return a bit for each line within the set. Only a width with `HAS_LAST_EIGHT` has this."""

def moves_at(sets: Any, index: int) -> Any:
    """Return `sets[index]`, for an array of sets of moves."""

def moves_on(squares: int) -> Any:
    """Return the set of moves that put any tile on these squares."""

def first_move(moves: Any) -> int: ...
