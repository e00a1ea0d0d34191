"""Turns the kernel's one question into margins and lengths."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeVar

from mijnlieff.core.bounds import Bounds
from mijnlieff.core.errors import InputError
from mijnlieff.core.interface import Preference, Prospect, Searcher, Solved, State
from mijnlieff.core.masks import Masks
from mijnlieff.core.players import Player, sign_of
from mijnlieff.core.stopping import Brake

from .attack import attacker_wins
from .memory import AGE, BUCKETS, GAMES, LIMIT, NO_LIMIT, NODES, new_memory, promise_of_moves
from .table import AGES, BUCKET_WORDS, NEVER, new_table

_Answer = TypeVar("_Answer")
_ANY_NUMBER = NEVER - 1  # of moves
_INSTANT = 14  # with no more empty squares than this, a search isn't worth a thread


class MnkSearcher(Searcher):
    def __init__(self, masks: Masks, table_mb: float) -> None:
        self._masks = masks
        self._proofs = _Proofs(masks, table_mb)
        self._brake = Brake(self._proofs.set_stop)

    @property
    def nodes(self) -> int:
        return int(self._proofs.memory[NODES])

    @property
    def games(self) -> int:
        return int(self._proofs.memory[GAMES])

    def forget(self, nodes: int | None = None) -> None:
        self._brake.run(self._proofs.forget, is_quick=True)

    def solve(self, position: State) -> Solved:
        def afresh() -> Solved:
            self._proofs.forget()
            return Solved(self._margin(position), self.nodes, self.games)

        return Solved(position.lead, 1, 1) if position.is_over else self._ask(position, afresh)

    def margin(self, position: State) -> int:
        return position.lead if position.is_over else self._ask(position, lambda: self._margin(position))

    def secures(self, position: State, player: Player, lines: int) -> bool:
        if position.is_over or lines not in (0, 1):
            return sign_of(player) * position.lead >= lines
        must_win = lines == 1  # otherwise it is enough that the opponent can't
        attacking = (position.to_move == player) == must_win
        return self._ask(position, lambda: self._proofs.wins(position, attacking=attacking)) == must_win

    def reaches(self, position: State, target: int, budget: int) -> bool | None:
        limit = self._proofs.memory[LIMIT] = self.nodes + budget
        try:
            answer = self.secures(position, "first", target)
        finally:
            self._proofs.set_stop(False)
        return None if self.nodes > limit else answer

    def prospects(self, position: State, target: int) -> dict[str, Prospect]:
        own, other = position.owners[:: sign_of(position.to_move)]
        attacking = (position.to_move == "first") == (target > 0)
        promise, squares = promise_of_moves(self._masks, own, other, attacking), self._masks.board.by_name
        ranked = sorted(position.legal_moves(), key=lambda move: (promise[squares[move]], squares[move]), reverse=True)
        return dict.fromkeys(ranked, Prospect())

    def moves_to_end(self, position: State, prefer: Preference = "fast") -> int:
        if prefer not in ("fast", "slow"):
            raise InputError(f"prefer: {prefer!r} is neither 'fast' nor 'slow'")
        if prefer == "slow":
            from . import slow  # noqa: F401  (compiled only for those who ask, and before any clock starts)
        if position.is_over:
            return 0
        return self._ask(position, lambda: self._proofs.moves_to_end(position, self._margin(position), prefer))

    def _margin(self, position: State) -> int:
        mover = position.to_move
        self.proved = position.rules, Bounds()
        if self._proofs.wins(position, attacking=True):
            return sign_of(mover)
        self.proved = position.rules, Bounds().after_probe(mover, 1, is_secured=False)
        return -sign_of(mover) * self._proofs.wins(position, attacking=False)

    def _ask(self, position: State, question: Callable[[], _Answer]) -> _Answer:
        if position.rules.masks != self._masks:
            raise InputError(f"this searcher is for another game than {position.rules!r}")
        return self._brake.run(question, is_quick=_empties(position) <= _INSTANT)


class _Proofs:
    """A table, and the memory to search with it. Past its limit, its answers mean nothing and it stores none."""

    def __init__(self, masks: Masks, table_mb: float) -> None:
        self._lines = masks.lines
        self._table = new_table(table_mb)
        self.memory = new_memory(masks)
        self.memory[BUCKETS], self.memory[AGE] = len(self._table) // BUCKET_WORDS, 1

    def set_stop(self, is_stopped: bool) -> None:
        self.memory[LIMIT] = -1 if is_stopped else NO_LIMIT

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

    def moves_to_end(self, position: State, margin: int, prefer: Preference) -> int:
        if not margin:
            return _empties(position)
        winner_moves = margin == sign_of(position.to_move)
        if prefer == "slow":
            from .slow import longest_win

            winner, loser = position.owners[::margin]
            return longest_win(self.memory, self._lines, winner, loser, winner_moves, self._still_wins)
        enough = (moves for moves in range(1, NEVER) if self.wins(position, attacking=winner_moves, moves=moves))
        return 2 * next(enough, 0) - winner_moves

    def _still_wins(self, winner: int, loser: int) -> bool:
        return bool(attacker_wins(self.memory, self._table, loser, winner, False, _ANY_NUMBER))


def _empties(position: State) -> int:
    return len(position.rules.board) - position.ply
