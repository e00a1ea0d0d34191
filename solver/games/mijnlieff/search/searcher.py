"""Exact margins of Mijnlieff positions, from the kernels."""

from __future__ import annotations

import threading
from functools import partial
from math import log2

import numpy as np

from mijnlieff.core.interface import Player, Searcher, Solved, State, Winner, sign_of
from mijnlieff.core.stopping import interruptibly

from ..position import Bits, Position
from ..rules import Rules
from .alphabeta import probe
from .tables import aligned_zeros, geometry_of
from .transpositions import BUCKET_WORDS

_QUICK_FROM = 2  # with this many tiles on the board, a probe ends too soon to need Ctrl-C


class MarginSearcher(Searcher):
    def __init__(self, rules: Rules, table_mb: float) -> None:
        self.geometry = geometry_of(rules)
        self._rules = rules
        self._most_bits = int(log2(max(2, table_mb * 2**20 / (8 * BUCKET_WORDS))))
        self._table = aligned_zeros(8 * BUCKET_WORDS << self._most_bits).view(np.int64)
        self._lock = threading.Lock()  # the kernels release the GIL, and write to the geometry and the table
        self.geometry["table_shift"] = 64 - self._most_bits

    def clear(self, position: State) -> None:
        """Empties as much of the table as this position can use: a small table is quick to clear and stays cached."""
        empties = len(self._rules.board) - len(position.moves)
        bits = min(self._most_bits, max(1, 3 * empties // 2 - 7))
        with self._lock:
            self._table[: BUCKET_WORDS << bits] = 0
            self.geometry["table_shift"] = 64 - bits
            self.geometry["nodes"] = self.geometry["games"] = 0

    def solve(self, position: State) -> Solved:
        if position.is_over:
            return Solved(position.lead, nodes=1, games=1)
        self.clear(position)
        margin = self.margin(position)
        # Back to the whole table. Entries hold whole keys, so those left behind are harmless.
        self.geometry["table_shift"] = 64 - self._most_bits
        return Solved(margin, int(self.geometry["nodes"]), int(self.geometry["games"]))

    def secures(self, position: State, player: Player | None, lines: int) -> bool:
        """Whether `player` can end at least `lines` ahead, by one probe."""
        lead = sign_of(player) * position.lead
        if position.is_over:
            return lead >= lines
        assert isinstance(position, Position)
        is_mover = position.to_move == player
        ask = partial(self._probe, position._bits, lines - lead if is_mover else 1 - lines + lead)
        return is_mover == (interruptibly(ask) if len(position.moves) < _QUICK_FROM else ask())

    def _probe(self, bits: Bits, need: int) -> bool:
        with self._lock:
            return bool(probe(self.geometry, self._table, *bits, need))

    def margin(self, position: State) -> int:
        # Most margins are close to the present lead, and a probe is cheap unless it is close to the margin.
        mover = position.to_move
        lines = sign_of(mover) * position.lead
        if self.secures(position, mover, lines):
            while self.secures(position, mover, lines + 1):
                lines += 1
        else:
            lines -= 1
            while not self.secures(position, mover, lines):
                lines -= 1
        return sign_of(mover) * lines

    def winner(self, position: State) -> Winner:
        """Who wins, which takes fewer probes than by how much."""
        if self.secures(position, "second", 1):
            return "second"
        return "first" if self.secures(position, "first", 1) else "draw"

    def keeps(self, child: State, mover: Player, margin: int) -> bool:
        return self.secures(child, mover, sign_of(mover) * margin)
