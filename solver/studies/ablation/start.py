"""Checks an ablation's arguments at once, and loads numba only then."""

from collections.abc import Iterator

from mijnlieff.base.errors import InputError, expect
from mijnlieff.core.game import Game

from . import MAX_SQUARES
from .row import Row

BUDGET = 50_000_000


def ablation(rules: Game, budget: int = BUDGET) -> Iterator[Row]:
    """Plain minimax, each technique added in turn, and last the solver's own search. `budget` is in nodes a row."""
    expect("rules", rules, Game, "rules")
    rules.board.check_size(MAX_SQUARES, "an ablation")
    if budget not in range(1, 10**18):
        raise InputError(f"budget: it is a number of nodes from 1 and under 10^18, unlike {budget}")
    from .measure import measure

    return measure(rules, budget)
