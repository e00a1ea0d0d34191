"""The kernels with their memory, for callers in Python."""

from collections.abc import Sequence
from math import log2

import numpy as np

from mijnlieff.core.masks import Masks
from mijnlieff.core.stopping import Stopped
from mijnlieff.jit.kernel import unchecked
from mijnlieff.jit.records import aligned_zeros, new_record

from .alphabeta import gains
from .ordering import NO_MOVE
from .scratch import SCRATCH_FIELDS
from .tables import tables_of
from .transpositions import BUCKET_WORDS

NO_LIMIT = 1 << 62
_gains = unchecked(gains)


class Engine:
    def __init__(self, masks: Masks, table_mb: float) -> None:
        self.tables, self.scratch = tables_of(masks), new_record(SCRATCH_FIELDS)
        self._most_bits = int(log2(max(2, table_mb * 2**20 / (8 * BUCKET_WORDS))))
        self._table = aligned_zeros(8 * BUCKET_WORDS << self._most_bits).view(np.int64)
        self.scratch["table"] = self._table.ctypes.data
        self.use_whole_table()
        self.set_stop(False)

    @property
    def nodes(self) -> int:
        return int(self.scratch["nodes"])

    @property
    def games(self) -> int:
        return int(self.scratch["games"])

    def set_stop(self, is_stopped: bool) -> None:
        self.scratch["limit"] = -1 if is_stopped else NO_LIMIT

    def clear(self, plies: int | None = None) -> None:
        """Given the plies to search, goes on with a table to suit: a small one is quick to clear, and stays cached."""
        bits = self._most_bits if plies is None else min(self._most_bits, max(1, 3 * plies // 2 - 7))
        self._table[: BUCKET_WORDS << bits] = 0
        self.scratch["table_shift"] = 64 - bits
        self.scratch["nodes"] = self.scratch["games"] = 0

    def use_whole_table(self) -> None:
        """Entries hold whole keys, so those left from a smaller table are harmless."""
        self.scratch["table_shift"] = 64 - self._most_bits

    def gains(self, bits: Sequence[int], need: int) -> bool:
        """`alphabeta.gains`. Raises `Stopped` if the nodes pass their limit."""
        answer = _gains(self.tables, self.scratch, *bits, need)
        if self.scratch["nodes"] > self.scratch["limit"]:
            raise Stopped
        return bool(answer)

    def moves_to_try(self, bits: Sequence[int], need: int) -> list[int]:
        """The moves that the search would choose among, the likeliest first. Their features are left in the scratch."""
        from .inspection import rank  # compiled only for those who ask

        unchecked(rank)(self.tables, self.scratch, *bits, need)
        ranks = self.scratch["ranks"][0]
        return [int(move) for move in np.argsort(ranks)[::-1] if ranks[move] != NO_MOVE]
