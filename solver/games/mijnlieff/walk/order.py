"""The order in which the published search tries moves, and its counterpart on other boards."""

from collections.abc import Callable

from mijnlieff.core.game import Walked
from mijnlieff.core.masks import Masks
from mijnlieff.core.state import State

from ..box import NAMED_LAYOUTS
from . import MAX_SQUARES

# From github.com/KateMorley/mijnlieff-solver. The order is part of the count's definition.
PUBLISHED_SQUARES = "b2 c2 b3 c3 d1 d4 a4 a1 b1 c1 a2 d2 a3 d3 b4 c4"
PUBLISHED_GAMES = 1_132_845_697  # ours is compared with it


def square_order(masks: Masks) -> tuple[int, ...]:
    """The published order on the standard board; elsewhere, the squares on most lines first."""
    if str(masks.board) == NAMED_LAYOUTS["square"]:
        return tuple(masks.board.by_name[name] for name in PUBLISHED_SQUARES.split())
    return tuple(sorted(range(len(masks.board)), key=lambda square: -len(masks.lines_through[square])))


class MorleysSearch:
    def __init__(self, masks: Masks, *, is_standard: bool) -> None:
        masks.board.check_size(MAX_SQUARES, "a count")
        self.games = PUBLISHED_GAMES if is_standard else None
        self._masks, self._order = masks, square_order(masks)

    def moves_in_order(self, position: State) -> list[str]:
        """The moves that the search would try here. The first tile goes only on the lowest of symmetric squares."""
        symmetries = self._masks.board.symmetries
        squares = {
            move: position.rules.parts(move)[1] for move in position.legal_moves()
        }  # each square's tiles in order
        tried = [
            move for move, at in squares.items() if position.ply or at == min(symmetry[at] for symmetry in symmetries)
        ]
        return sorted(tried, key=lambda move: self._order.index(squares[move]))

    def walker(self) -> Callable[[State], Walked]:
        from .walker import Walker

        return Walker(self._masks, self._order).walk
