"""Turns a searcher's estimates of moves into the guesses that the agenda works with. They change only the work."""

from collections.abc import Iterator
from math import sqrt
from typing import NamedTuple

from mijnlieff.core.searcher import Estimate

# Nodes. Beyond the sizes that it was fitted on, a searcher's order favours moves that are cheap but hopeless, while its
# chances stay fair.
_HUGE = 3e6
_TRUSTED = 1e9  # nodes; on 5×5 its guesses grew beyond this about as the square of the truth
_FIRST_WORKS = 0.8  # with no estimate: the chance that the first move works, if any does
_SHRINKS = 3  # with no estimate: how many times smaller a move's search is than its position's, if all are tried


class Guess(NamedTuple):
    move: str
    chance: float  # that it works, if those before it have failed
    nodes: float


def guesses_after(moves: list[str], estimates: dict[str, Estimate], chance: float, nodes: float) -> Iterator[Guess]:
    """The moves of a position, in the order to try them. `chance` and `nodes` are the guesses for the position."""
    ranked = [move for move in estimates if move in moves]
    if all((estimates[move].nodes or 0) > _HUGE for move in ranked):
        ranked.sort(key=lambda move: -(estimates[move].chance or 0) / sqrt(estimates[move].nodes or 1))
    for rank, move in enumerate(ranked, 1):
        estimate = estimates[move]
        if estimate.chance is None:
            works = chance * _FIRST_WORKS / rank
            chance = (chance - works) / (1 - works)
        else:
            works = estimate.chance / (estimate.chance + (1 - estimate.chance) * rank)  # moves tend to fail together
        size = (
            nodes / _SHRINKS / rank if estimate.nodes is None else min(estimate.nodes, sqrt(estimate.nodes * _TRUSTED))
        )
        yield Guess(move, works, size)
    yield from (Guess(move, 0, 1) for move in moves if move not in estimates)  # the search dismisses these at sight
