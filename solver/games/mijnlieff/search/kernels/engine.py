"""The kernels with their memory, for callers in Python."""

import threading
from collections.abc import Callable, Sequence
from functools import cached_property
from math import log2

import numpy as np

from mijnlieff.base.stopping import run_kernel
from mijnlieff.core.masks import Masks
from mijnlieff.core.searcher import Hints
from mijnlieff.jit.kernel import address_of, bound_to
from mijnlieff.jit.records import aligned_zeros, new_record

from ..layers import COST, SUCCESS
from .alphabeta import negamax
from .ordering import NO_MOVE
from .scratch import SCRATCH, SCRATCH_FIELDS
from .subsets import fill_fixed
from .tables import MOVES, tables_of
from .transpositions import BUCKET_WORDS
from .width import HAS_LAST_EIGHT, HAS_NETWORK, SQUARES

_HINTED_FROM = 7  # placements left: below this a hint costs the second engine more than it saves
_NODES_A_BUCKET = 16  # most nodes are in the endgame, which stores nothing

_NODES, _NODE_LIMIT, _STOP = (SCRATCH.offset(name) // 8 for name in ("nodes", "node_limit", "stop"))


class Engine:
    def __init__(self, masks: Masks, table_mb: float) -> None:
        self.tables, self.scratch = tables_of(masks), new_record(SCRATCH_FIELDS)
        if HAS_LAST_EIGHT:
            fill_fixed(self.scratch["local"], self.tables)
        self._words = self.scratch.base.view(np.int64).data  # ten times as quick to reach as the record's fields
        self._negamax = bound_to(negamax, self.tables, self.scratch)
        self._most_bits = int(log2(max(2, table_mb * 2**20 / (8 * BUCKET_WORDS))))
        self._table = aligned_zeros(8 * BUCKET_WORDS << self._most_bits).view(np.int64)
        self.scratch["table"] = self._table.ctypes.data
        self.scratch["table_shift"] = 64 - self._most_bits
        self._lock = threading.RLock()  # the scratch serves one search at a time

    @property
    def nodes(self) -> int:
        return self._words[_NODES]

    @property
    def games(self) -> int:
        return int(self.scratch["games"])

    def clear(self, plies: int | None = None, nodes: int | None = None) -> None:
        """Given the size of a search, goes on with a table to suit: a small one is quick to clear, and stays cached."""
        buckets = 2 ** (3 * plies // 2 - 7) if plies is not None else nodes / _NODES_A_BUCKET if nodes else None
        bits = self._most_bits if buckets is None else min(self._most_bits, int(log2(max(2, buckets))))
        self._table[: BUCKET_WORDS << bits] = 0
        self.scratch["table_shift"] = 64 - bits
        self.scratch["nodes"] = self.scratch["games"] = 0

    def probe(self, bits: Sequence[int], need: int) -> bool:
        """`alphabeta.negamax`, under the present stop tokens."""
        return bool(self._run(self._negamax, *bits, need))

    def gains(self, bits: Sequence[int]) -> list[int]:
        """`every_move.gains_of_moves`, likewise."""
        gains = np.empty(MOVES, np.int64)
        return list(gains[: self._run(self._gains_of_moves, *bits, gains.ctypes.data)].tolist())

    @cached_property
    def _gains_of_moves(self) -> Callable[..., int]:
        from .every_move import gains_of_moves  # compiled only for those who ask

        return bound_to(gains_of_moves, self.tables, self.scratch)

    def _run(self, kernel: Callable[..., int], *arguments: int) -> int:
        def search(stop: int, node_limit: int) -> int:
            self._words[_STOP], self._words[_NODE_LIMIT] = stop, node_limit
            return kernel(*arguments)

        with self._lock:
            return run_kernel(search, lambda: self._words[_NODES])

    def moves_to_try(self, bits: Sequence[int], need: int, *, by_network: bool = False) -> list[int]:
        """The moves that the search would choose among, the likeliest first; none if it needs no ordering.

        Their features are left in the scratch, and with `by_network` its outputs too.
        """
        ranks, usual = self.scratch["ranks"][0], self.tables["network_from"]
        with self._lock:
            ranks[:], self.scratch["ranks_only"], self.tables["network_from"] = (
                NO_MOVE,
                True,
                0 if by_network else usual,
            )
            try:
                self.probe(bits, need)
            finally:
                self.scratch["ranks_only"], self.tables["network_from"] = False, usual
            return [move for move in np.argsort(ranks)[::-1].tolist() if ranks[move] != NO_MOVE]

    def estimates(self, bits: Sequence[int], need: int) -> list[tuple[int, int, float | None, float | None]]:
        """The tile and square of each of `moves_to_try`, with the network's chance of success and guess at nodes."""
        moves = self.moves_to_try(bits, need, by_network=True)
        if not HAS_NETWORK:
            return [(*divmod(move, SQUARES), None, None) for move in moves]
        outputs = self.scratch["outputs"][moves].astype(float)
        chances, nodes = (1 + np.tanh(outputs[:, SUCCESS] / 2)) / 2, np.exp(outputs[:, COST])
        each = zip(moves, chances.tolist(), nodes.tolist(), strict=True)
        return [(move // SQUARES, move % SQUARES, chance, size) for move, chance, size in each]

    def as_hints(self) -> Hints:
        """After which it serves nothing else."""
        from .hints import likeliest_moves

        self.scratch["ranks_only"] = True
        words = (np.frombuffer(record, np.uint8).ctypes.data for record in (self.tables, self.scratch))
        return Hints(address_of(likeliest_moves), (next(words), next(words)), _HINTED_FROM, self)

    def likely_need(self, bits: Sequence[int]) -> int | None:
        """The greatest that the network expects to be met. It errs low, as a probe that fails searches every move."""
        for need in range(1, -3, -1) if HAS_NETWORK else ():
            moves = self.moves_to_try(bits, need, by_network=True)
            if moves and self.scratch["outputs"][moves, SUCCESS].max() > 0:
                return need
        return None

    def likeliest_best(self, bits: Sequence[int]) -> tuple[int, int] | None:
        """The tile and square whose chances, of meeting each of several needs, the network puts highest in all."""
        if not HAS_NETWORK:
            return None
        chances = np.zeros(MOVES)
        for need in range(-2, 4):
            moves = self.moves_to_try(bits, need, by_network=True)
            chances[moves] += 1 + np.tanh(self.scratch["outputs"][moves, SUCCESS] / 2)
        return divmod(int(chances.argmax()), SQUARES) if chances.any() else None
