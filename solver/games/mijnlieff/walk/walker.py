"""Runs the compiled walk on positions."""

from mijnlieff.base.stopping import run_kernel
from mijnlieff.core.game import Walked
from mijnlieff.core.layout import squares_in
from mijnlieff.core.masks import Masks
from mijnlieff.core.players import sign_of, winner_of
from mijnlieff.jit.kernel import bound_to

from ..position import BasePosition
from .kernels import walk
from .tables import DRAW, moves_on, read_counters, reset_counters, tables_of


class Walker:
    def __init__(self, masks: Masks, order: tuple[int, ...]) -> None:
        self._everywhere = masks.board.everywhere
        self._places = {square: place for place, square in enumerate(order)}
        self._tables = tables_of(masks, order)
        self._kernel = bound_to(walk, self._tables)

    def walk(self, position: BasePosition) -> Walked:
        """Return the winner and the counts that Morley's search gives from this position. The board can't be empty."""
        if position.is_over:
            return Walked(winner_of(position.lead), nodes=1, games=1, positions=1)
        reset_counters(self._tables)
        return run_kernel(lambda stop, _: self._walk(position, stop), lambda: int(self._tables["nodes"]))

    def _walk(self, position: BasePosition, stop: int) -> Walked:
        own, other, own_hand, other_hand, allowed = position.bits
        empty = self._everywhere & ~(own | other)
        self._tables["stop"] = stop
        owners = map(self._renumbered, (own, other))
        result = self._kernel(*owners, own_hand, other_hand, self._as_moves(allowed), self._as_moves(empty))
        winner = winner_of(sign_of(position.to_move) * (result - DRAW))
        return Walked(winner, *read_counters(self._tables))

    def _renumbered(self, squares: int) -> int:
        return sum(1 << self._places[square] for square in squares_in(squares))

    def _as_moves(self, squares: int) -> int:
        return moves_on(self._places[square] for square in squares_in(squares))
