"""Finds exact margins of Mijnlieff positions with the compiled search."""

from __future__ import annotations

from functools import cached_property, partial
from importlib import import_module
from typing import TYPE_CHECKING

import numpy as np

from mijnlieff.core.masks import Masks, hand_size
from mijnlieff.core.players import Player
from mijnlieff.core.searcher import Estimate, Hints, Searcher, Strategy

from ..effort import ONE_CALL_SECONDS
from ..position import BasePosition
from ..tiles import TILES
from ..widths import width_for
from .strategy import StrategyWriter

if TYPE_CHECKING:
    from .kernels.compiled import CompiledSearch

_GUESSED_FROM = 15  # With fewer empty squares, asking the network for a first target doesn't pay.
_MOST_TO_GAIN = 64  # This is more lines than a board has, and few enough to fit in a lane.


class MarginSearcher(Searcher[BasePosition]):
    def __init__(self, masks: Masks, table_mb: float, *, is_wide: bool = False) -> None:
        """`is_wide` selects the code for boards of over 16 squares even if the board is smaller."""
        self._masks = masks
        self._squares = len(masks.board)
        self._most_plies = min(self._squares, sum(map(hand_size, masks.hands)) + 2)
        width = "wide" if is_wide else width_for(self._squares)
        self._new_search = partial(import_module(f".{width}.compiled", __package__).CompiledSearch, masks)
        self.compiled: CompiledSearch = self._new_search(table_mb)

    @property
    def nodes(self) -> int:
        return self.compiled.nodes

    @property
    def games(self) -> int:
        return self.compiled.games

    def clear_table(self, *, nodes: int | None = None, position: BasePosition | None = None) -> None:
        self.compiled.clear(self._most_plies - position.ply if position else None, nodes)

    def begin_task(self) -> None:
        self.compiled.reset_counts()

    def search(self, position: BasePosition, target: int) -> bool:
        return (position.to_move == "first") == self.compiled.probe(position.bits, _to_gain(position, target))

    def solve_moves(self, position: BasePosition) -> list[int]:
        if position.effort() > ONE_CALL_SECONDS:  # Skipping symmetric moves then pays for the calls from Python.
            return super().solve_moves(position)
        self.clear_table(position=position)
        return position.leads_after(self.compiled.gains(position.bits))

    def gains_of_many(self, bits: np.ndarray, *, each_move: bool) -> tuple[np.ndarray, np.ndarray]:
        """Solve each row of `Bits` afresh. Return the positions' gains or their moves' gains, and each one's nodes."""
        plies = self._most_plies - np.bitwise_count(bits[:, 0] | bits[:, 1])
        return self.compiled.gains_of_many(bits, plies, each_move=each_move)

    def first_target(self, position: BasePosition) -> int:
        is_worth_a_guess = 2 <= position.ply <= self._squares - _GUESSED_FROM  # At the start, the lead guesses better.
        if not is_worth_a_guess or (gain := self.compiled.likely_gain(position.bits)) is None:
            return position.holding_target
        return position.lead + (gain if position.to_move == "first" else 1 - gain)

    def estimates(self, position: BasePosition, target: int) -> dict[str, Estimate]:
        estimates = self._ranker.estimates(position.bits, _to_gain(position, target))
        return {_move(position, *placement): estimate for placement, estimate in estimates.items()}

    @cached_property
    def _ranker(self) -> CompiledSearch:
        """A separate search for ordering moves. Its transposition table stays empty, so it never skips a move."""
        return self._new_search(0)

    def strategy(self, position: BasePosition, player: Player, lines: int, most_positions: int) -> Strategy:
        writer = StrategyWriter(self._masks, self.compiled, self._new_search(0.25), lines, most_positions)
        writer.visit((position.to_move == player, *position.bits))
        names = {placement: _move(position, *placement) for placement in set(writer.moves)}
        return Strategy([names[placement] for placement in writer.moves], len(writer.seen))

    def hints(self) -> Hints:
        return self._new_search(0).as_hints()

    def guess(self, position: BasePosition) -> str | None:
        placement = self.compiled.likeliest_best(position.bits)
        return placement and _move(position, *placement)


def _move(position: BasePosition, tile: int, square: int) -> str:
    return position.rules.move(TILES[tile], square)


def _to_gain(position: BasePosition, target: int) -> int:
    """Return how many more lines than the opponent the mover must make from here, to get their way on `target`.

    The first player wants a final margin of at least `target`, and the second wants less.
    """
    shortfall = target - position.lead
    to_gain = shortfall if position.to_move == "first" else 1 - shortfall
    return max(-_MOST_TO_GAIN, min(_MOST_TO_GAIN, to_gain))
