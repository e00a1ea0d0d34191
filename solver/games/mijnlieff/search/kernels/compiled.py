"""Lets Python call the compiled search."""

import threading
from collections.abc import Callable, Sequence
from functools import cached_property
from math import log2
from typing import Any

import numpy as np

from mijnlieff.base.stopping import run_kernel
from mijnlieff.core.masks import Masks
from mijnlieff.core.searcher import Estimate, Hints
from mijnlieff.jit.kernel import address_of, bound_to
from mijnlieff.jit.records import aligned_zeros, new_record

from ..layers import COST, SUCCESS, cost_offset
from .alphabeta import negamax
from .ordering import NO_MOVE
from .scratch import SCRATCH, SCRATCH_FIELDS
from .tables import MOVES, tables_of
from .transpositions import BUCKET_WORDS
from .width import HAS_NETWORK, SQUARES

_HINTED_FROM = 9  # With fewer placements left, a hint costs the second engine more than it saves.
_NODES_A_BUCKET = 16  # Most nodes are in the endgame, which stores nothing.

_NODES, _NODE_LIMIT, _STOP = (SCRATCH.offset(name) // 8 for name in ("nodes", "node_limit", "stop"))


class CompiledSearch:
    """The compiled search for one set of rules, with its memory. A `bits` argument is a position's `Bits`."""

    def __init__(self, masks: Masks, table_mb: float) -> None:
        self.tables = tables_of(masks)
        self.scratch = new_record(SCRATCH_FIELDS)
        self._words = self.scratch.base.view(np.int64).data  # This is ten times as quick as the record's fields.
        self._negamax = bound_to(negamax, self.tables, self.scratch)
        self._most_bits = int(log2(max(2, table_mb * 2**20 / (8 * BUCKET_WORDS))))
        self._table = aligned_zeros(8 * BUCKET_WORDS << self._most_bits).view(np.int64)
        self.scratch["table"] = self._table.ctypes.data
        self.scratch["table_shift"] = 64 - self._most_bits
        self._lock = threading.RLock()  # The scratch memory serves one search at a time.

    @property
    def nodes(self) -> int:
        return self._words[_NODES]

    @property
    def games(self) -> int:
        return int(self.scratch["games"])

    def clear(self, plies: int | None = None, nodes: int | None = None) -> None:
        """Empty the transposition table, and reset the counts of nodes and games.

        Given the next search's depth or expected nodes, use only as much of the table as it needs: a small table is
        quick to clear, and stays in the processor's cache.
        """
        bits = self._table_bits(plies, nodes)
        self._table[: BUCKET_WORDS << bits] = 0
        self.scratch["table_shift"] = 64 - bits
        self.reset_counts()

    def reset_counts(self) -> None:
        self.scratch["nodes"] = self.scratch["games"] = 0

    def _table_bits(self, plies: int | None, nodes: int | None = None) -> int:
        if plies is not None:
            buckets = 2 ** (3 * plies // 2 - 7)
        else:
            buckets = nodes / _NODES_A_BUCKET if nodes else 1 << self._most_bits
        return min(self._most_bits, int(log2(max(2, buckets))))

    def probe(self, bits: Sequence[int], to_gain: int) -> bool:
        """Return whether the player to move can make at least `to_gain` lines more than the opponent from here on."""
        return bool(self._run(self._negamax, *bits, to_gain, False))

    def gains(self, bits: Sequence[int]) -> list[int]:
        """Return the mover's further lines less the opponent's under best play, for each move by square, then tile."""
        gains = np.empty(MOVES, np.int64)
        count = self._run(self._gains_of_moves, *bits, gains.ctypes.data)
        return gains[:count].tolist()

    def gains_of_many(self, bits: np.ndarray, plies: np.ndarray, *, each_move: bool) -> tuple[np.ndarray, np.ndarray]:
        """Run the kernel `gains_of_many` on rows of `Bits`, given each search's depth. Return its gains and nodes."""
        from .many import gains_of_many  # Importing it compiles it.

        count = len(bits)
        sizes = np.array([self._table_bits(depth) for depth in range(SQUARES + 1)], np.int64)[plies]
        gains = np.empty(count * MOVES, np.int64)
        nodes = np.empty(count, np.int64)
        arrays = np.ascontiguousarray(bits, np.int64), sizes, gains, nodes
        kernel = bound_to(gains_of_many, self.tables, self.scratch)
        written = self._run(kernel, count, each_move, *(array.ctypes.data for array in arrays))
        return gains[:written], nodes

    @cached_property
    def _gains_of_moves(self) -> Callable[..., int]:
        from .every_move import gains_of_moves  # Importing it compiles it, which most commands can do without.

        return bound_to(gains_of_moves, self.tables, self.scratch)

    def _run(self, kernel: Callable[..., int], *arguments: int) -> int:
        """Call a compiled function, passing it the stop flag and node limit by which this thread can be cancelled."""

        def search(stop: int, node_limit: int) -> int:
            self._words[_STOP] = stop
            self._words[_NODE_LIMIT] = node_limit
            return kernel(*arguments)

        with self._lock:
            return run_kernel(search, lambda: self._words[_NODES])

    def moves_to_try(self, bits: Sequence[int], to_gain: int, *, by_network: bool = False) -> list[int]:
        """Return the moves that `probe` would try, best first, or [] if it would answer before ordering any.

        Their features are left in `self.scratch`, and with `by_network` so are the neural network's outputs.
        """
        ranks = self.scratch["ranks"][0]
        with self._lock:
            shallow_from = self.tables["shallow_from"]
            ranks[:] = NO_MOVE
            self.scratch["ranks_only"] = True
            self.tables["shallow_from"] = 0 if by_network else shallow_from
            try:
                self.probe(bits, to_gain)
            finally:
                self.scratch["ranks_only"] = False
                self.tables["shallow_from"] = shallow_from
            return [move for move in np.argsort(ranks)[::-1].tolist() if ranks[move] != NO_MOVE]

    def estimates(self, bits: Sequence[int], to_gain: int) -> dict[tuple[int, int], Estimate]:
        """Map the tile and square of each of `moves_to_try` to its estimated chance of success and search size.

        A move succeeds if it gains `to_gain` lines. The estimates are blank on small boards, which use no network.
        """
        moves = self.moves_to_try(bits, to_gain, by_network=True)
        placements = [divmod(move, SQUARES) for move in moves]
        if not HAS_NETWORK:
            return dict.fromkeys(placements, Estimate())
        outputs = self.scratch["outputs"][moves].astype(float)
        chances = _sigmoid(outputs[:, SUCCESS]).tolist()
        nodes = np.exp(outputs[:, COST] + cost_offset(self.scratch["position_inputs"])).tolist()
        return dict(zip(placements, map(Estimate, chances, nodes), strict=True))

    def as_hints(self) -> Hints:
        """Return this move ordering as a C function for the auditing engine. This object can't search afterwards."""
        from .hints import likeliest_moves

        self.scratch["ranks_only"] = True
        tables, scratch = (np.frombuffer(record, np.uint8).ctypes.data for record in (self.tables, self.scratch))
        return Hints(address_of(likeliest_moves), (tables, scratch), _HINTED_FROM, self)

    def likely_gain(self, bits: Sequence[int]) -> int | None:
        """Return the neural network's guess, from −2 to 1, at the mover's further lines less the opponent's, or None.

        The range errs low, because `probe` has to search every move if it is asked for too much.
        """
        for to_gain in range(1, -3, -1) if HAS_NETWORK else ():
            moves = self.moves_to_try(bits, to_gain, by_network=True)
            if moves and self.scratch["outputs"][moves, SUCCESS].max() > 0:
                return to_gain
        return None

    def likeliest_best(self, bits: Sequence[int]) -> tuple[int, int] | None:
        """Return the tile and square of the move that the neural network rates best, or None if it rates none."""
        chances = np.zeros(MOVES)
        for to_gain in range(-2, 4) if HAS_NETWORK else ():
            moves = self.moves_to_try(bits, to_gain, by_network=True)
            chances[moves] += _sigmoid(self.scratch["outputs"][moves, SUCCESS])
        return divmod(int(chances.argmax()), SQUARES) if chances.any() else None


def _sigmoid(log_odds: Any) -> Any:
    return (1 + np.tanh(log_odds / 2)) / 2
