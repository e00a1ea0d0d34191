"""A search in plain Python that suits any game. A game that supplies no searcher of its own gets this one."""

import ctypes
from collections.abc import Hashable
from typing import Any

from mijnlieff.base.stopping import Stopped, run_kernel

from .bounds import Bounds
from .searcher import Searcher

_ENTRIES_PER_MB = 4000


class MinimaxSearcher(Searcher[Any]):
    """Tries the legal moves in order until one works, and remembers the bounds that it proves by `State.key`."""

    def __init__(self, table_mb: float) -> None:
        self._most_entries = table_mb * _ENTRIES_PER_MB
        self.clear_table()

    @property
    def nodes(self) -> int:
        return self._nodes

    @property
    def games(self) -> int:
        return self._games

    def clear_table(self, *, nodes: int | None = None, position: Any = None) -> None:
        self._table: dict[Hashable, Bounds] = {}
        self._nodes = 0
        self._games = 0

    def search(self, position: Any, target: int) -> bool:
        def run(stop_address: int, node_limit: int) -> bool:
            return self._reaches(position, target, ctypes.c_int64.from_address(stop_address), node_limit)

        return run_kernel(run, lambda: self._nodes)

    def _reaches(self, position: Any, target: int, stop: ctypes.c_int64, node_limit: int) -> bool:
        self._nodes += 1
        self._games += position.is_over
        known = self._table.get(position.key) or position.bounds
        if (answer := known.answer(target)) is not None:
            return answer
        if stop.value or self._nodes > node_limit:
            raise Stopped
        answers = (self._reaches(position.play(move), target, stop, node_limit) for move in position.legal_moves())
        answer = any(answers) if position.to_move == "first" else all(answers)
        if len(self._table) >= self._most_entries:
            self._table.clear()
        self._table[position.key] = known.within(Bounds.of_answer(target, answer))
        return answer
