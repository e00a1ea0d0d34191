"""Finds the margins of a position's moves gradually, so that whatever is proved so far can be shown or played."""

import math
from collections.abc import Callable, Iterable

from mijnlieff.core.bounds import UNBOUNDED, Bounds
from mijnlieff.core.players import sign_of
from mijnlieff.core.state import State, Twins

from .oracle import Oracle

_FIRST_BUDGET = 300_000  # Each probe may take this many nodes. The table keeps most of an unfinished one's work.
_FIRST_TRY = 20_000  # In the hunt for one best move, the likeliest may take this many nodes.
_GROWTH = 3  # The budget is multiplied by this after each pass over the moves.


class MoveValues:
    """Tracks the bounds that an oracle has for an unfinished position and for each of its moves."""

    def __init__(
        self, position: State, oracle: Oracle, on_change: Callable[[list[str]], None] = lambda _: None
    ) -> None:
        """`on_change` is called whenever more is known, with the moves whose bounds have changed."""
        self._position = position
        self._oracle = oracle
        self._on_change = on_change
        self._twins = position.distinct_children()
        self.of_position = UNBOUNDED
        self.of_moves = dict.fromkeys(position.legal_moves(), UNBOUNDED)

    @property
    def leading(self) -> list[str]:
        """The moves that are so far proved to guarantee the most for the player to move."""
        secured = {move: lead for move, bounds in self.of_moves.items() if (lead := self._secured(bounds)) is not None}
        most = max(secured.values(), default=None)
        return [move for move, lead in secured.items() if lead == most]

    @property
    def best(self) -> list[str]:
        """The moves that are proved to keep the margin."""
        margin = self.of_position.margin
        return [] if margin is None else [move for move, bounds in self.of_moves.items() if bounds.margin == margin]

    def likeliest_best(self, guesses: list[str]) -> list[str]:
        """Return the first of the guesses that is proved to guarantee the most, and its symmetric twins.

        If none guarantees anything, it is the first of those that may still give the most.
        """
        mover = self._position.to_move

        def promise(move: str) -> float:
            most = self.of_moves[move].within(self._position.rules.margins)[mover == "first"]
            return math.inf if most is None else sign_of(mover) * most

        proved = self.best or self.leading
        choice = max([move for move in guesses if move in proved] or guesses, key=promise)
        return next(twins.moves for twins in self._twins if choice in twins.moves)

    def update(self, changed: Iterable[Twins] | None = None) -> None:
        """Read the oracle's bounds again, for the `changed` moves or else for all."""
        mover = self._position.to_move
        old_moves = dict(self.of_moves)
        old_position = self.of_position
        for child, moves in self._twins if changed is None else changed:
            self.of_moves |= dict.fromkeys(moves, self._oracle.known(child).within(old_moves[moves[0]]))
        self._oracle.remember(self._position, Bounds.of_choice(mover, list(self.of_moves.values())))
        self.of_position = self._closed(self._oracle.known(self._position))
        ceiling = self.of_position.ceiling_of(mover)
        self.of_moves = {move: self._closed(bounds.within(ceiling)) for move, bounds in self.of_moves.items()}
        moves = [move for move, bounds in self.of_moves.items() if bounds != old_moves[move]]
        if moves or self.of_position != old_position:
            self._on_change(moves)

    def narrow(self, budget: int) -> None:
        """Search for the position's own margin, until one probe takes more than `budget` nodes."""
        position = self._position
        self._oracle.remember(
            position, self._oracle.searchers(position.rules).narrow(position, self.of_position, budget)
        )
        self.update([])

    def prove_a_best_move(self, guesses: list[str]) -> None:
        """Search until a move is proved to keep the margin, trying hardest for the first of the `guesses`.

        It looks for a move that keeps the present lead before one that gains, so that a stop leaves a safe move.
        """
        ranks = {move: rank for rank, move in enumerate(guesses)}
        order = sorted(self._twins, key=lambda twins: min(ranks.get(move, len(ranks)) for move in twins.moves))
        while not self.best:
            self._find_move_for(self._next_target(), order)

    def complete(self) -> None:
        """Search until every move's margin is exact, and store each in the oracle."""
        oracle = self._oracle
        budget = _FIRST_BUDGET
        while unknown := [each for each in self._twins if oracle.known(each.child).margin is None]:
            for twins in unknown:
                child = twins.child
                known = oracle.known(child)
                found = oracle.searchers(child.rules).narrow(child, known, budget)
                if found != known.within(child.bounds):
                    oracle.remember(child, found)
                    self.update([twins])
            budget *= _GROWTH
        self.update()

    def _next_target(self) -> int:
        """Return the next target: one that matches the position's own guarantee by a move, or else raises it."""
        position = self._position
        secured = self._secured(self.of_position)
        if secured is None or secured in map(self._secured, self.of_moves.values()):
            return self.of_position.within(position.rules.margins).next_target(position.holding_target)
        return secured if position.to_move == "first" else 1 - secured

    def _find_move_for(self, target: int, order: list[Twins]) -> None:
        """Probe the moves by turns, with growing budgets, until one gets the mover's way on `target` or none can."""
        wanted = self._position.to_move == "first"
        searcher = self._oracle.searchers(self._position.rules)
        budget = _FIRST_TRY
        while unknown := [each for each in order if self.of_moves[each.moves[0]].answer(target) is None]:
            for rank, twins in enumerate(unknown, 1):
                if (answer := searcher.probe_within(twins.child, target, budget // rank**2)) is not None:
                    self._oracle.remember(twins.child, Bounds.of_answer(target, answer))
                if answer == wanted:
                    self.update()
                    return
            self.update()
            budget *= _GROWTH

    def _closed(self, bounds: Bounds) -> Bounds:
        """Return the bounds, made exact if one of them reaches the highest or lowest margin that the rules allow."""
        tight = bounds.within(self._position.rules.margins)
        return bounds if tight.margin is None else tight

    def _secured(self, bounds: Bounds) -> int | None:
        """Return the final lead that the bounds guarantee the player to move, or None if they rule out no result."""
        side = self._position.to_move == "second"  # This is the index of that player's guarantee in a `Bounds`.
        bound = bounds[side]
        if bound is None or bound == self._position.rules.margins[side]:
            return None
        return sign_of(self._position.to_move) * bound
