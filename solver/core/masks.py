"""Describes a game of placing tiles to make lines, as bitmasks of squares for the compiled code.

A hand is one byte, with two bits for the count of each kind of tile. The first kind has the lowest two.
"""

from dataclasses import dataclass
from functools import cache, cached_property

from .layout import Layout

KINDS = 4
MAX_OF_A_KIND = 3
HANDS = 1 << 2 * KINDS


def held(hand: int, tile: int) -> int:
    """Return how many tiles of this kind the hand holds."""
    return hand >> 2 * tile & MAX_OF_A_KIND


@cache
def hand_size(hand: int) -> int:
    return sum(held(hand, tile) for tile in range(KINDS))


@dataclass(frozen=True)
class Masks:
    board: Layout
    lines: tuple[int, ...]
    reach: tuple[tuple[int, ...], ...]  # `reach[tile][square]` is where the opponent may then go, if it is empty.
    first_squares: int  # The first tile may go on these squares.
    hands: tuple[int, int]  # The first player's hand comes first.
    is_sudden_death: bool = False  # If so, the first line ends the game, and a hand never runs out.

    def completions(self, owned: int, empty: int) -> dict[int, int]:
        """Return how many lines the player would complete on each empty square, keyed by its bit."""
        found: dict[int, int] = {}
        unowned = ~owned
        for line in self.lines:
            missing = line & unowned
            if not missing & missing - 1 and missing & empty:  # Just one square is missing, and it is empty.
                found[missing] = found.get(missing, 0) + 1
        return found

    @cached_property
    def lines_through(self) -> tuple[tuple[int, ...], ...]:
        """The lines that pass through each square."""
        return tuple(tuple(line for line in self.lines if line >> square & 1) for square in range(len(self.board)))
