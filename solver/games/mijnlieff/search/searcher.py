"""Exact margins of Mijnlieff positions, from the kernels."""

from __future__ import annotations

from functools import cached_property, partial
from importlib import import_module
from typing import TYPE_CHECKING

from mijnlieff.core.masks import Masks, hand_size
from mijnlieff.core.players import Player
from mijnlieff.core.searcher import Estimate, Hints, Searcher, Strategy
from mijnlieff.core.state import State

from ..position import Position
from ..tiles import TILES
from ..widths import width_for
from .strategy import StrategyWriter

if TYPE_CHECKING:
    from .kernels.engine import Engine

_GUESSED_FROM = 15  # empty squares
_IN_ONE_CALL_SECONDS = 0.005  # by `State.effort`
_BEYOND = 64  # more lines than a board has, and few enough for a lane


class MarginSearcher(Searcher):
    def __init__(self, masks: Masks, table_mb: float, *, is_wide: bool = False) -> None:
        """`is_wide` takes the wide form even for a board that the narrow one holds."""
        self._masks = masks
        self._squares, self._tiles = len(masks.board), sum(map(hand_size, masks.hands))
        width = "wide" if is_wide else width_for(self._squares)
        self._new_engine = partial(import_module(f".{width}.engine", __package__).Engine, masks)
        self.engine: Engine = self._new_engine(table_mb)

    @property
    def nodes(self) -> int:
        return self.engine.nodes

    @property
    def games(self) -> int:
        return self.engine.games

    def clear_table(self, *, nodes: int | None = None, position: State | None = None) -> None:
        self.engine.clear(min(self._squares, self._tiles + 2) - position.ply if position else None, nodes)

    def search(self, position: State, target: int) -> bool:
        assert isinstance(position, Position)
        return (position.to_move == "first") == self.engine.probe(position.bits, _need(position, target))

    def solve_moves(self, position: State) -> list[int]:
        """In a larger position, skipping twins and choosing the first probes are worth the calls from Python."""
        assert isinstance(position, Position)
        if position.effort() > _IN_ONE_CALL_SECONDS:
            return super().solve_moves(position)
        self.clear_table(position=position)
        return position.leads_after(self.engine.gains(position.bits))

    def first_target(self, position: State) -> int:
        """Two probes are enough for a margin if the first is next to it. At the start, the lead is the best guess."""
        assert isinstance(position, Position)
        is_worth_a_guess = 2 <= position.ply <= self._squares - _GUESSED_FROM
        if not is_worth_a_guess or (need := self.engine.likely_need(position.bits)) is None:
            return position.holding_target
        return position.lead + (need if position.to_move == "first" else 1 - need)

    def estimates(self, position: State, target: int) -> dict[str, Estimate]:
        assert isinstance(position, Position)
        estimates = self._ranker.estimates(position.bits, _need(position, target))
        return {position.rules.move(TILES[tile], square): Estimate(*estimate) for tile, square, *estimate in estimates}

    @cached_property
    def _ranker(self) -> Engine:
        """Its table stays empty, and so hides no move."""
        return self._new_engine(0)

    def strategy(self, position: State, player: Player, lines: int, most_positions: int) -> Strategy:
        assert isinstance(position, Position)
        writer = StrategyWriter(self._masks, self.engine, self._new_engine(0.25), lines, most_positions)
        writer.visit((position.to_move == player, *position.bits))
        names = {placement: move for move, placement in position.rules.placements.items()}
        return Strategy([names[move] for move in writer.moves], len(writer.seen))

    def hints(self) -> Hints:
        return self._new_engine(0).as_hints()

    def guess(self, position: State) -> str | None:
        assert isinstance(position, Position)
        found = self.engine.likeliest_best(position.bits)
        return found and position.rules.move(TILES[found[0]], found[1])


def _need(position: State, target: int) -> int:
    """What the player to move must gain on the opponent for the answer that suits them."""
    short = target - position.lead
    return max(-_BEYOND, min(_BEYOND, short if position.to_move == "first" else 1 - short))
