"""Turns a searcher's opinions of moves into the guesses that the agenda works with. They change only the work."""

from collections.abc import Iterator
from math import sqrt
from typing import NamedTuple

from mijnlieff.core.interface import Prospect

# Nodes. Beyond the sizes that it was fitted on, a searcher's order favours moves that are cheap but hopeless, while its
# chances stay fair.
_HUGE = 3e6
_TRUSTED = 1e9  # nodes; on 5×5 its guesses grew beyond this about as the square of the truth
_FIRST_WORKS = 0.8  # with no opinion: the chance that the first move works, if any does
_SHRINKS = 3  # with no opinion: how many times smaller a move's search is than its position's, if all are tried


class Guess(NamedTuple):
    move: str
    chance: float  # that it works, if those before it have failed
    nodes: float


def guesses_after(moves: list[str], prospects: dict[str, Prospect], chance: float, nodes: float) -> Iterator[Guess]:
    """The moves of a position, in the order to try them. `chance` and `nodes` are the guesses for the position."""
    ranked = [move for move in prospects if move in moves]
    if all((prospects[move].nodes or 0) > _HUGE for move in ranked):
        ranked.sort(key=lambda move: -(prospects[move].chance or 0) / sqrt(prospects[move].nodes or 1))
    for rank, move in enumerate(ranked, 1):
        opinion = prospects[move]
        if opinion.chance is None:
            works = chance * _FIRST_WORKS / rank
            chance = (chance - works) / (1 - works)
        else:
            works = opinion.chance / (opinion.chance + (1 - opinion.chance) * rank)  # moves tend to fail together
        size = nodes / _SHRINKS / rank if opinion.nodes is None else min(opinion.nodes, sqrt(opinion.nodes * _TRUSTED))
        yield Guess(move, works, size)
    yield from (Guess(move, 0, 1) for move in moves if move not in prospects)  # the search dismisses these at sight
