"""Breaker's search as the searcher uses it: by turns with the full search, and for estimates."""

from collections.abc import Callable
from math import exp
from typing import Any

from mijnlieff.core.masks import Masks
from mijnlieff.core.searcher import Estimate
from mijnlieff.jit.kernel import bound_to

from ..memory import NODES, Words, signed
from .cost import E_FOLD, LOST
from .lookahead import HOPELESS, guess_cost
from .search import defend
from .work import new_work

_LIMITS = range(6 * E_FOLD, HOPELESS, 2 * E_FOLD)
_DOUBTFUL = 20 * E_FOLD  # a position that looks dearer is likely to be lost, and then its size is unknown
_GROWTH = 1.1  # the logarithm of a proof's nodes is about so many times its cost's
_SURE = 0.998


class Breaker:
    """`attacker` and `defender` are the players' squares, and `attacking` says who moves."""

    def __init__(self, masks: Masks, memory: Words, table: Words) -> None:
        self._everywhere, self._memory, self._table, work = masks.board.everywhere, memory, table, new_work(masks)
        self._defend, self._guess = bound_to(defend, work), bound_to(guess_cost, work)

    def race(
        self,
        run: Callable[..., Any],
        full_search: Callable[[int], bool | None],
        attacker: int,
        defender: int,
        attacking: bool,
    ) -> bool | None:
        """Whether the attacker wins; None once Breaker has given up. `run` runs a kernel, and `full_search` a budget.

        Breaker is the quicker at draws, but only the full search can find a win. That has a turn each time that
        Breaker's proof comes to look dearer than a limit, which rises.
        """
        for limit in _LIMITS:
            before = int(self._memory[NODES])
            _, cost = run(self._defend, self._table, *self._position(attacker, defender), attacking, limit)
            if not 0 < cost < LOST:
                return None if cost else False
            if (wins := full_search(int(exp(limit / E_FOLD)) + 2 * (int(self._memory[NODES]) - before))) is not None:
                return wins
        return None

    def estimates(self, moves: dict[str, int], attacker: int, defender: int, attacking: bool) -> dict[str, Estimate]:
        """Of these moves and their squares, the likeliest to work first. Empty if it has no opinion."""
        costs = {}
        for name, square in moves.items():
            after = (attacker | 1 << square, defender) if attacking else (attacker, defender | 1 << square)
            costs[name] = self._guess(*self._position(*after), not attacking)
        ranked = sorted(costs, key=costs.__getitem__, reverse=attacking)
        if costs[ranked[0]] > _DOUBTFUL:
            return {}
        return {
            name: Estimate(1 - _SURE if attacking else _SURE, exp(_GROWTH * costs[name] / E_FOLD))
            if costs[name] <= _DOUBTFUL
            else Estimate()
            for name in ranked
        }

    def _position(self, attacker: int, defender: int) -> tuple[int, int]:
        return signed(self._everywhere & ~(attacker | defender)), signed(defender)
