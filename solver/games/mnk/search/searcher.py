"""The searcher of m,n,k games. It gets margins and game lengths by asking whether an attacker can force a line."""

import threading
from collections.abc import Callable, Iterator
from functools import partial
from typing import TYPE_CHECKING, Any

from mijnlieff.base.errors import InputError
from mijnlieff.base.stopping import NO_LIMIT, run_kernel
from mijnlieff.core.bounds import UNBOUNDED, Bounds
from mijnlieff.core.layout import mask_of
from mijnlieff.core.masks import Masks
from mijnlieff.core.players import sign_of
from mijnlieff.core.searcher import DefenceCheck, Estimate, NoDefence, Pace, Searcher
from mijnlieff.core.state import State

from .attack import NEVER, attacker_wins
from .memory import AGE, GAMES, NODE_LIMIT, NODES, STOP, move_priorities, new_memory, signed
from .table import BUCKET_WORDS, new_table

if TYPE_CHECKING:
    from .breaker.prover import Breaker

_UNLIMITED_MOVES = NEVER - 1
_GLANCE_MOVES = 3  # This many of the opponent's moves are enough to see an open three, or a four that leads to one.


class MnkSearcher(Searcher):
    def __init__(
        self, masks: Masks, table_mb: float, *, with_breaker: bool = False, check: DefenceCheck | None = None
    ) -> None:
        """Prepare to search. With a `check`, each defence that Breaker's search finds is written out and must pass."""
        self._masks = masks
        self._check = check
        self._table = new_table(table_mb)
        self._memory = new_memory(masks, len(self._table) // BUCKET_WORDS)
        self._lock = threading.Lock()  # The memory serves one search at a time.
        self._breaker = self._new_breaker() if with_breaker else None

    @property
    def nodes(self) -> int:
        return int(self._memory[NODES])

    @property
    def games(self) -> int:
        return int(self._memory[GAMES])

    def clear_table(self, *, nodes: int | None = None, position: State | None = None) -> None:
        """Make the table's entries too old to match, since wiping it would take longer than most searches."""
        self._memory[NODES] = self._memory[GAMES] = 0
        self._memory[AGE] += 1

    def begin_task(self) -> None:
        self._memory[NODES] = self._memory[GAMES] = 0

    def search(self, position: State, target: int) -> bool:
        """Return whether the first player can win, if `target` is 1, or can at least draw, if it is 0."""
        return self._wins(position, attacking=_is_attacking(position, target)) == (target > 0)

    def first_target(self, position: State) -> int:
        return int(position.to_move == "first")  # A win is likelier for the player to move.

    def estimates(self, position: State, target: int) -> dict[str, Estimate]:
        own, other = position.owners[:: sign_of(position.to_move)]
        attacking = _is_attacking(position, target)
        moves = {move: self._masks.board.by_name[move] for move in position.legal_moves()}
        if self._breaker and not any(self._masks.completions(own, mask_of(moves.values()))):
            with self._lock:
                if guessed := self._breaker.estimates(moves, *_by_role(own, other, attacking), attacking):
                    return guessed
        priorities = move_priorities(self._masks, own, other, attacking)
        ranked = sorted(moves, key=lambda move: (priorities[moves[move]], moves[move]), reverse=True)
        return dict.fromkeys(ranked, Estimate())

    def moves_to_end(self, position: State, pace: Pace = "fast", known: Bounds = UNBOUNDED) -> int:
        if pace not in position.rules.paces:
            raise InputError(f"prefer: {pace!r} is neither 'fast' nor 'slow'")
        if position.is_over:
            return 0
        if not (margin := self.narrow(position, known).exact):
            return len(position.rules.board) - position.ply
        winner_moves = margin == sign_of(position.to_move)
        if pace == "slow":
            from .slow import longest_win  # The import compiles it, so it waits until here.

            winner, loser = position.owners[::margin]
            return longest_win(self._run, self._masks, winner, loser, winner_moves, self._still_wins)
        enough = (moves for moves in range(1, NEVER) if self._wins(position, attacking=winner_moves, moves=moves))
        return 2 * next(enough) - winner_moves

    def quickest_wins(self, position: State) -> list[str]:
        win = sign_of(position.to_move)
        later_moves = self.moves_to_end(position, known=Bounds(win, win)) // 2

        def wins_in_time(child: State) -> bool:
            if child.is_over or not later_moves:
                return child.lead == win
            return self._wins(child, attacking=False, moves=later_moves)

        return [move for move in position.legal_moves() if wins_in_time(position.play(move))]

    def sensible_moves(self, position: State) -> list[str]:
        """Return the moves that win at once, or else those that put off longest a loss within a few moves."""
        children = {move: position.play(move) for move in position.legal_moves()}
        if ends := [move for move, child in children.items() if child.lead]:
            return ends
        moves = list(children)
        for within in range(1, _GLANCE_MOVES + 1):
            moves = [move for move in moves if not self._wins(children[move], attacking=True, moves=within)] or moves
        return moves

    def defence(self, position: State) -> Iterator[tuple[bytes, int]]:
        own, other = position.owners[:: sign_of(position.to_move)]
        return (self._breaker or self._new_breaker()).proof(self._run, own, other, True)

    def _new_breaker(self) -> "Breaker":
        from .breaker.prover import Breaker  # The import compiles it, so it waits until here.

        return Breaker(self._masks, self._memory, self._table)

    def _is_confirmed(self, attacker: int, defender: int, attacking: bool) -> bool:
        """Return whether the defence that Breaker's search has just found passes the check, if there is a check."""
        if not (self._check and self._breaker):
            return True
        pieces = (piece for piece, _ in self._breaker.proof(self._run, attacker, defender, attacking))
        try:
            return self._check(defender, self._masks.board.everywhere & ~(attacker | defender), not attacking, pieces)
        except NoDefence:
            return False

    def _wins(self, position: State, *, attacking: bool, moves: int = _UNLIMITED_MOVES) -> bool:
        """Return whether the attacker, who is to move if `attacking`, can force a line within so many moves."""
        if position.rules.masks != self._masks:
            raise InputError(f"this searcher is for another game than {position.rules!r}")
        own, other = position.owners[:: sign_of(position.to_move)]
        search = partial(self._run, attacker_wins, self._table, signed(own), signed(other), attacking, moves)
        wins = None
        if self._breaker and moves == _UNLIMITED_MOVES:
            roles = _by_role(own, other, attacking)
            confirm = partial(self._is_confirmed, *roles, attacking)
            wins = self._breaker.race(self._run, lambda nodes: search(budget=nodes), *roles, attacking, confirm)
        return bool(search() if wins is None else wins)

    def _still_wins(self, winner: int, loser: int) -> bool:
        """Return whether the winner can force a line, with the loser to move."""
        return bool(self._run(attacker_wins, self._table, signed(loser), signed(winner), False, _UNLIMITED_MOVES))

    def _run(self, kernel: Callable[..., Any], *arguments: object, budget: int = NO_LIMIT) -> Any:
        """Run a kernel on the search's memory and these arguments. Return None if it passes the budget of nodes."""

        def search(stop: int, node_limit: int) -> Any:
            self._memory[STOP] = stop
            self._memory[NODE_LIMIT] = min(node_limit, self.nodes + budget)
            answer = kernel(self._memory, *arguments)
            return None if self.nodes > self._memory[NODE_LIMIT] else answer

        with self._lock:
            return run_kernel(search, lambda: self.nodes)


def _by_role(own: int, other: int, attacking: bool) -> tuple[int, int]:
    """Return the attacker's squares, and the defender's."""
    return (own, other) if attacking else (other, own)


def _is_attacking(position: State, target: int) -> bool:
    return (position.to_move == "first") == (target > 0)
