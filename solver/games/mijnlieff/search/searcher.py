"""Exact margins of Mijnlieff positions, from the kernels."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property, partial
from importlib import import_module
from typing import TYPE_CHECKING, TypeVar

from mijnlieff.core.bounds import Bounds
from mijnlieff.core.interface import INSTANT, Prospect, Searcher, Solved, State, Strategy
from mijnlieff.core.masks import Masks, hand_size
from mijnlieff.core.players import Player, sign_of
from mijnlieff.core.stopping import Brake, Stopped

from ..position import Position
from ..tiles import TILES
from . import width_for
from .strategy import StrategyWriter

if TYPE_CHECKING:
    from .kernels.engine import Engine

_Answer = TypeVar("_Answer")
_BEYOND = 64  # more lines than a board has, and few enough for a lane
_NODES_A_BUCKET = 16  # most nodes are in the endgame, which stores nothing


class MarginSearcher(Searcher):
    def __init__(self, masks: Masks, table_mb: float, *, is_wide: bool = False) -> None:
        """`is_wide` takes the wide form even for a board that the narrow one holds."""
        self._masks = masks
        self._squares, self._tiles = len(masks.board), sum(map(hand_size, masks.hands))
        width = "wide" if is_wide else width_for(self._squares)
        self._new_engine = partial(import_module(f".{width}.engine", __package__).Engine, masks)
        self.engine: Engine = self._new_engine(table_mb)
        self._brake = Brake(self.engine.set_stop)

    @property
    def nodes(self) -> int:
        return self.engine.nodes

    @property
    def games(self) -> int:
        return self.engine.games

    def forget(self, nodes: int | None = None) -> None:
        self._brake.run(lambda: self.engine.clear_buckets(nodes and nodes / _NODES_A_BUCKET), is_quick=True)

    def solve(self, position: State) -> Solved:
        def afresh() -> Solved:
            self.engine.clear(min(self._squares, self._tiles + 2) - position.ply)
            try:
                return Solved(self._margin(position), self.nodes, self.engine.games)
            finally:
                self.engine.use_whole_table()

        return Solved(position.lead, nodes=1, games=1) if position.is_over else self._ask(position, afresh)

    def margin(self, position: State) -> int:
        return position.lead if position.is_over else self._ask(position, lambda: self._margin(position))

    def secures(self, position: State, player: Player, lines: int) -> bool:
        if position.is_over:
            return sign_of(player) * position.lead >= lines
        need = _need(position, player, lines)
        return (position.to_move == player) == self._ask(position, lambda: self._gains(position, need))

    def reaches(self, position: State, target: int, budget: int) -> bool | None:
        def search() -> bool | None:
            try:
                return (position.to_move == "first") == self._gains(position, _need(position, "first", target))
            except Stopped:
                return None  # if it was halted, the brake raises this again

        if position.is_over:
            return position.lead >= target
        self.engine.allow(budget)  # outside the brake, or it could undo a halt
        try:
            return self._ask(position, search)
        finally:
            self.engine.set_stop(False)

    def prospects(self, position: State, target: int) -> dict[str, Prospect]:
        assert isinstance(position, Position)
        opinions = self._ranker.opinions(position.bits, _need(position, "first", target))
        return {position.rules.move(TILES[tile], square): Prospect(*opinion) for tile, square, *opinion in opinions}

    @cached_property
    def _ranker(self) -> Engine:
        """Its table stays empty, and so hides no move."""
        return self._new_engine(0)

    def strategy(self, position: State, player: Player, lines: int, most_positions: int) -> Strategy:
        assert isinstance(position, Position)
        writer = StrategyWriter(self._masks, self.engine, self._new_engine(0.25), lines, most_positions)
        self._brake.run(lambda: writer.visit((position.to_move == player, *position.bits)))
        names = {placement: move for move, placement in position.rules.placements.items()}
        return Strategy([names[move] for move in writer.moves], len(writer.seen))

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
        lead, bounds = sign_of(mover) * position.lead, Bounds()
        while (margin := bounds.margin) is None:
            self.proved = position.rules, bounds
            is_secured = self._gains(position, need)
            bounds = bounds.after_probe(mover, lead + need, is_secured=is_secured)
            need += 1 if is_secured else -1
        return margin


def _need(position: State, player: Player, lines: int) -> int:
    """What the player to move must gain to have their way, where `player` wants to end `lines` ahead."""
    short = lines - sign_of(player) * position.lead
    return max(-_BEYOND, min(_BEYOND, short if position.to_move == player else 1 - short))
