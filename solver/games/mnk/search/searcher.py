"""Turns the kernel's one question into margins and lengths."""

from __future__ import annotations

import threading
from collections.abc import Callable
from typing import TypeVar

from mijnlieff.core.errors import InputError
from mijnlieff.core.interface import Player, Preference, Searcher, Solved, State, sign_of
from mijnlieff.core.stopping import interruptibly

from ..rules import MnkRules
from .attack import attacker_wins
from .memory import AGE, BUCKETS, GAMES, NODES, STOP, new_memory
from .table import AGES, BUCKET_WORDS, NEVER, new_table

_Answer = TypeVar("_Answer")
_ANY_NUMBER = NEVER - 1  # of moves
_INSTANT = 14  # with no more empty squares than this, a search isn't worth a thread


class MnkSearcher(Searcher):
    def __init__(self, rules: MnkRules, table_mb: float) -> None:
        self._rules, self._table_mb = rules, table_mb
        self._lock = threading.Lock()
        self._proofs = _Proofs(rules, table_mb)

    def solve(self, position: State) -> Solved:
        def afresh(proofs: _Proofs) -> Solved:
            proofs.forget()
            margin = proofs.margin(position)
            return Solved(margin, int(proofs.memory[NODES]), int(proofs.memory[GAMES]))

        return Solved(position.lead, 1, 1) if position.is_over else self._ask(position, afresh)

    def margin(self, position: State) -> int:
        return position.lead if position.is_over else self._ask(position, lambda proofs: proofs.margin(position))

    def keeps(self, child: State, mover: Player, margin: int) -> bool:
        if child.is_over:
            return child.lead == margin
        worth = margin * sign_of(mover)
        if worth < 0:
            return True
        return self._ask(child, lambda proofs: proofs.wins(child, attacking=worth == 0)) == (worth > 0)

    def moves_to_end(self, position: State, prefer: Preference = "fast") -> int:
        if prefer not in ("fast", "slow"):
            raise InputError(f"prefer: {prefer!r} is neither 'fast' nor 'slow'")
        return 0 if position.is_over else self._ask(position, lambda proofs: proofs.moves_to_end(position, prefer))

    def _ask(self, position: State, question: Callable[[_Proofs], _Answer]) -> _Answer:
        if position.rules != self._rules:
            raise InputError(f"this searcher is for {self._rules!r}, not {position.rules!r}")
        with self._lock:
            if self._proofs.memory[STOP]:  # an abandoned search may still be writing to these
                self._proofs = _Proofs(self._rules, self._table_mb)
            proofs = self._proofs
            if _empties(position) <= _INSTANT:
                return question(proofs)
            return interruptibly(lambda: question(proofs), proofs.stop)


class _Proofs:
    """A table, and the memory to search with it. Once stopped, its answers mean nothing."""

    def __init__(self, rules: MnkRules, table_mb: float) -> None:
        self._lines = rules._lines
        self._table = new_table(table_mb)
        self.memory = new_memory(rules)
        self.memory[BUCKETS], self.memory[AGE] = len(self._table) // BUCKET_WORDS, 1

    def stop(self) -> None:
        self.memory[STOP] = 1

    def forget(self) -> None:
        """Empties the table by ageing it, since wiping it would take longer than most searches."""
        self.memory[NODES] = self.memory[GAMES] = 0
        if self.memory[AGE] == AGES - 1:
            self._table[:] = 0
        self.memory[AGE] = self.memory[AGE] % (AGES - 1) + 1

    def wins(self, position: State, *, attacking: bool, moves: int = _ANY_NUMBER) -> bool:
        """Whether the player to move (if `attacking`) or else the opponent can force a line in so many moves."""
        own, other = position.owners[:: sign_of(position.to_move)]
        return bool(attacker_wins(self.memory, self._table, own, other, attacking, moves))

    def margin(self, position: State) -> int:
        worth = 1 if self.wins(position, attacking=True) else -self.wins(position, attacking=False)
        return worth * sign_of(position.to_move)

    def moves_to_end(self, position: State, prefer: Preference) -> int:
        margin = self.margin(position)
        if not margin:
            return _empties(position)
        winner_moves = margin == sign_of(position.to_move)
        if prefer == "slow":
            from .slow import longest_win  # compiled only for those who ask

            winner, loser = position.owners[::margin]
            return longest_win(self.memory, self._lines, winner, loser, winner_moves, self._still_wins)
        enough = (moves for moves in range(1, NEVER) if self.wins(position, attacking=winner_moves, moves=moves))
        return 2 * next(enough, 0) - winner_moves

    def _still_wins(self, winner: int, loser: int) -> bool:
        return bool(attacker_wins(self.memory, self._table, loser, winner, False, _ANY_NUMBER))


def _empties(position: State) -> int:
    return len(position.rules.board) - len(position.moves)
