"""The order in which the published search tries moves, and its counterpart on other boards."""

from collections.abc import Callable

from mijnlieff.core.game import Walked
from mijnlieff.core.masks import Masks

from ..box import NAMED_LAYOUTS
from ..position import BasePosition
from . import MAX_SQUARES

# This order is from github.com/KateMorley/mijnlieff-solver, and is part of the count's definition.
PUBLISHED_SQUARES = "b2 c2 b3 c3 d1 d4 a4 a1 b1 c1 a2 d2 a3 d3 b4 c4"
PUBLISHED_GAMES = 1_132_845_697  # `count` compares its own total with this.


def square_order(masks: Masks) -> tuple[int, ...]:
    """Return the order in which to try squares: Morley's on the standard board, or else those on most lines first."""
    if str(masks.board) == NAMED_LAYOUTS["square"]:
        return tuple(masks.board.by_name[name] for name in PUBLISHED_SQUARES.split())
    return tuple(sorted(range(len(masks.board)), key=lambda square: -len(masks.lines_through[square])))


class MorleysSearch:
    def __init__(self, masks: Masks, *, is_standard: bool) -> None:
        masks.board.check_size(MAX_SQUARES, "a count")
        self.games = PUBLISHED_GAMES if is_standard else None
        self._masks = masks
        self._order = square_order(masks)

    def moves_in_order(self, position: BasePosition) -> list[str]:
        """Return the legal moves in the search's order. The first tile goes only on the lowest of symmetric squares."""
        squares = self._order
        if not position.ply:
            squares = tuple(at for at in squares if at == min(images[at] for images in self._masks.board.symmetries))
        legal = position.legal_moves()  # Each square's tiles are already in the published order.
        return [move for square in squares for move in legal if position.rules.parts(move)[1] == square]

    def walker(self) -> Callable[[BasePosition], Walked]:
        from .walker import Walker

        return Walker(self._masks, self._order).walk
