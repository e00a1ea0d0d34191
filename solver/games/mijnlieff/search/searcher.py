"""Exact margins of Mijnlieff positions, from the kernels."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from math import log2
from typing import TypeVar

import numpy as np

from mijnlieff.core.interface import Searcher, Solved, State
from mijnlieff.core.masks import Masks
from mijnlieff.core.players import Player, sign_of
from mijnlieff.core.stopping import Brake, Stopped
from mijnlieff.jit.records import aligned_zeros, new_record

from ..position import Position
from .alphabeta import probe
from .scratch import SCRATCH_FIELDS
from .tables import tables_of
from .transpositions import BUCKET_WORDS

_Answer = TypeVar("_Answer")
_INSTANT = 0.01  # seconds, by `State.effort`: such a search isn't worth a thread


class MarginSearcher(Searcher):
    def __init__(self, masks: Masks, table_mb: float) -> None:
        self.tables, self.scratch = tables_of(masks), new_record(SCRATCH_FIELDS)
        self._squares = len(masks.board)
        self._most_bits = int(log2(max(2, table_mb * 2**20 / (8 * BUCKET_WORDS))))
        self._table = aligned_zeros(8 * BUCKET_WORDS << self._most_bits).view(np.int64)
        self._brake = Brake(partial(self.scratch.__setitem__, "stop"))
        self.scratch["table_shift"] = 64 - self._most_bits

    @property
    def nodes(self) -> int:
        return int(self.scratch["nodes"])

    def forget(self) -> None:
        self._brake.run(lambda: self._clear(self._most_bits), is_quick=True)

    def solve(self, position: State) -> Solved:
        def afresh() -> Solved:
            # Only as much of the table as this position can use: a small one is quick to clear, and stays cached.
            self._clear(min(self._most_bits, max(1, 3 * (self._squares - len(position.moves)) // 2 - 7)))
            try:
                return Solved(self._margin(position), self.nodes, int(self.scratch["games"]))
            finally:  # entries hold whole keys, so those left behind are harmless
                self.scratch["table_shift"] = 64 - self._most_bits

        return Solved(position.lead, nodes=1, games=1) if position.is_over else self._ask(position, afresh)

    def margin(self, position: State) -> int:
        return position.lead if position.is_over else self._ask(position, lambda: self._margin(position))

    def secures(self, position: State, player: Player, lines: int) -> bool:
        lead = sign_of(player) * position.lead
        if position.is_over:
            return lead >= lines
        is_mover = position.to_move == player
        need = lines - lead if is_mover else 1 - lines + lead
        return is_mover == self._ask(position, lambda: self._gains(position, need))

    def _ask(self, position: State, question: Callable[[], _Answer]) -> _Answer:
        return self._brake.run(question, is_quick=position.effort() < _INSTANT)

    def _clear(self, bits: int) -> None:
        self._table[: BUCKET_WORDS << bits] = 0
        self.scratch["table_shift"] = 64 - bits
        self.scratch["nodes"] = self.scratch["games"] = 0

    def _gains(self, position: State, need: int) -> bool:
        assert isinstance(position, Position)
        answer = probe(self.tables, self.scratch, self._table, *position.bits, need)
        if self.scratch["stop"]:
            raise Stopped
        return bool(answer)

    def _margin(self, position: State) -> int:
        # Most margins are close to the present lead, and a probe is cheap unless it is close to the margin.
        gain = 0
        if self._gains(position, gain):
            while self._gains(position, gain + 1):
                gain += 1
        else:
            gain -= 1
            while not self._gains(position, gain):
                gain -= 1
        return position.lead + sign_of(position.to_move) * gain
