"""Exact margins of Mijnlieff positions, from the kernels."""

from __future__ import annotations

from collections.abc import Callable
from importlib import import_module
from typing import TYPE_CHECKING, TypeVar

from mijnlieff.core.bounds import Bounds
from mijnlieff.core.interface import INSTANT, Searcher, Solved, State
from mijnlieff.core.masks import Masks, hand_size
from mijnlieff.core.players import Player, sign_of
from mijnlieff.core.stopping import Brake

from ..position import Position
from ..tiles import TILES
from . import width_for

if TYPE_CHECKING:
    from .kernels.engine import Engine

_Answer = TypeVar("_Answer")
_BEYOND = 64  # more lines than a board has, and few enough for a lane


class MarginSearcher(Searcher):
    def __init__(self, masks: Masks, table_mb: float, *, is_wide: bool = False) -> None:
        """`is_wide` takes the wide form even for a board that the narrow one holds."""
        self._squares, self._tiles = len(masks.board), sum(map(hand_size, masks.hands))
        width = "wide" if is_wide else width_for(self._squares)
        self.engine: Engine = import_module(f".{width}.engine", __package__).Engine(masks, table_mb)
        self._brake = Brake(self.engine.set_stop)

    @property
    def nodes(self) -> int:
        return self.engine.nodes

    def forget(self) -> None:
        self._brake.run(self.engine.clear, is_quick=True)

    def solve(self, position: State) -> Solved:
        def afresh() -> Solved:
            self.engine.clear(min(self._squares, self._tiles + 2) - len(position.moves))
            try:
                return Solved(self._margin(position), self.nodes, self.engine.games)
            finally:
                self.engine.use_whole_table()

        return Solved(position.lead, nodes=1, games=1) if position.is_over else self._ask(position, afresh)

    def margin(self, position: State) -> int:
        return position.lead if position.is_over else self._ask(position, lambda: self._margin(position))

    def secures(self, position: State, player: Player, lines: int) -> bool:
        lead = sign_of(player) * position.lead
        if position.is_over:
            return lead >= lines
        is_mover = position.to_move == player
        need = max(-_BEYOND, min(_BEYOND, lines - lead if is_mover else 1 - lines + lead))
        return is_mover == self._ask(position, lambda: self._gains(position, need))

    def guess(self, position: State) -> str | None:
        assert isinstance(position, Position)
        found = self._brake.run(lambda: self.engine.likeliest_best(position.bits), is_quick=True)
        return found and position.rules.move(TILES[found[0]], found[1])

    def _ask(self, position: State, question: Callable[[], _Answer]) -> _Answer:
        return self._brake.run(question, is_quick=position.effort() < INSTANT)

    def _gains(self, position: State, need: int) -> bool:
        assert isinstance(position, Position)
        return self.engine.gains(position.bits, need)

    def _margin(self, position: State) -> int:
        # Most margins are close to the present lead, and a probe is cheap unless it is close to the margin.
        mover, need = position.to_move, 0
        lead, self.bounds = sign_of(mover) * position.lead, Bounds()
        while (margin := self.bounds.margin) is None:
            is_secured = self._gains(position, need)
            self.bounds = self.bounds.after_probe(mover, lead + need, is_secured=is_secured)
            need += 1 if is_secured else -1
        return margin
