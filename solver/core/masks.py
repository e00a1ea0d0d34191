"""A game of placing tiles to make lines, as the sets of squares that kernels work from.

A hand is one byte, with two bits for the count of each kind of tile. The first kind has the lowest two.
"""

from dataclasses import dataclass
from functools import cache, cached_property

from .layout import Layout

KINDS = 4
MAX_OF_A_KIND = 3
HANDS = 1 << 2 * KINDS


def held(hand: int, tile: int) -> int:
    return hand >> 2 * tile & MAX_OF_A_KIND


@cache
def hand_size(hand: int) -> int:
    return sum(held(hand, tile) for tile in range(KINDS))


@dataclass(frozen=True)
class Masks:
    board: Layout
    lines: tuple[int, ...]
    reach: tuple[tuple[int, ...], ...]  # `reach[tile][square]`: where that placement lets the opponent go, empty or not
    first_squares: int
    hands: tuple[int, int]  # the first player's and the second's
    is_sudden_death: bool = False  # whether the first line ends the game; then a hand never runs out

    def completions(self, owned: int, empty: int) -> dict[int, int]:
        """How many lines a player would make on each empty square that makes any. A key is the set of that square."""
        found: dict[int, int] = {}
        missing = ~owned
        for line in self.lines:
            lack = line & missing
            if not lack & lack - 1 and lack & empty:
                found[lack] = found.get(lack, 0) + 1
        return found

    @cached_property
    def lines_through(self) -> tuple[tuple[int, ...], ...]:
        """For each square, the lines that it lies on."""
        return tuple(tuple(line for line in self.lines if line >> square & 1) for square in range(len(self.board)))
