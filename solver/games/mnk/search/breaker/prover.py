"""Run Breaker's search by turns with the full search, and estimate moves with its network."""

from collections.abc import Callable, Iterator
from math import exp
from typing import Any

from mijnlieff.core.masks import Masks
from mijnlieff.core.searcher import Estimate
from mijnlieff.jit.kernel import bound_to

from ..memory import NODES, Words, signed
from .cost import E_FOLD, LOST
from .lookahead import HOPELESS, guess_cost
from .scratch import new_scratch
from .search import defend

_COST_LIMITS = range(6 * E_FOLD, HOPELESS, 2 * E_FOLD)
_DOUBTFUL = 20 * E_FOLD  # Breaker is likely to lose a position that costs more, and then the search's size is unknown.
_GROWTH = 1.1  # The logarithm of a proof's nodes is about so many times its cost.
_SURE = 0.998  # This is the chance that the defender holds a position that is not doubtful.


class Breaker:
    """The Maker–Breaker search, which tries to prove that the defender (Breaker) can stop every line by blocking."""

    def __init__(self, masks: Masks, memory: Words, table: Words) -> None:
        self._everywhere = masks.board.everywhere
        self._memory = memory
        self._table = table
        self._scratch = scratch = new_scratch(masks)
        self._defend = bound_to(defend, scratch)
        self._guess = bound_to(guess_cost, scratch)

    def race(
        self,
        run: Callable[..., Any],
        full_search: Callable[[int], bool | None],
        attacker: int,
        defender: int,
        attacking: bool,
        confirm: Callable[[], bool],
    ) -> bool | None:
        """Alternate this search with the full one. Return whether the attacker wins, or None if this one gives up.

        This one is the quicker at draws, but only the full search can find a win. So that has a turn each time the
        proof's estimated cost passes a rising limit. `run` calls a kernel, and `full_search` takes a budget of nodes.
        A defence that this search finds counts only if `confirm` then returns true.
        """
        for limit in _COST_LIMITS:
            before = int(self._memory[NODES])
            _, cost = run(self._defend, self._table, *self._position(attacker, defender), attacking, limit)
            if not cost:
                return False if confirm() else None
            if cost >= LOST:
                break
            spent = int(self._memory[NODES]) - before
            if (wins := full_search(int(exp(limit / E_FOLD)) + 2 * spent)) is not None:
                return wins
        return None

    def proof(
        self, run: Callable[..., Any], attacker: int, defender: int, attacking: bool
    ) -> Iterator[tuple[bytes, int]]:
        """Return `Searcher.defence` for this position. `run` calls a kernel."""
        from .writer import write_proof  # The import compiles it, so it waits until here.

        return write_proof(run, self._scratch, self._table, *self._position(attacker, defender), attacking)

    def estimates(self, moves: dict[str, int], attacker: int, defender: int, attacking: bool) -> dict[str, Estimate]:
        """Estimate each move's chance of success and search size, best first. `moves` maps names to squares.

        Return {} if blocking alone looks unlikely to stop the attacker.
        """
        costs = {}
        for name, square in moves.items():
            after = (attacker | 1 << square, defender) if attacking else (attacker, defender | 1 << square)
            costs[name] = self._guess(*self._position(*after), not attacking)
        ranked = sorted(costs, key=costs.__getitem__, reverse=attacking)
        if costs[ranked[0]] > _DOUBTFUL:
            return {}
        chance = 1 - _SURE if attacking else _SURE
        return {
            name: Estimate(chance, exp(_GROWTH * costs[name] / E_FOLD)) if costs[name] <= _DOUBTFUL else Estimate()
            for name in ranked
        }

    def _position(self, attacker: int, defender: int) -> tuple[int, int]:
        """Return the empty squares and the defender's, as signed 64-bit words."""
        return signed(self._everywhere & ~(attacker | defender)), signed(defender)
