"""Turns a searcher's estimates of moves into the guesses that the agenda works with. They change only the work."""

from collections.abc import Callable, Iterator, Mapping
from math import sqrt
from typing import NamedTuple

from mijnlieff.core.searcher import Estimate
from mijnlieff.core.state import State

Estimator = Callable[[State, int], dict[str, Estimate]]  # like `Searcher.estimates`

# Nodes. Beyond the sizes that it was fitted on, a searcher's order is less to be trusted than its chances.
_HUGE = 3e6
_LOOK_AHEAD_FROM = 1e8  # nodes, against which a few milliseconds are nothing
_LOOK_AHEAD_MOVES = 12
_TRUSTED = 1e9  # nodes; on 5×5 its guesses grew beyond this about as the square of the truth
_FIRST_WORKS = 0.8  # with no estimate: the chance that the first move works, if any does
_SHRINKS = 3  # with no estimate: how many times smaller a move's search is than its position's, if all are tried


class Guess(NamedTuple):
    move: str
    chance: float  # that it works, if those before it have failed
    nodes: float


def guesses_after(
    position: State, children: Mapping[str, State], target: int, estimator: Estimator, chance: float, nodes: float
) -> Iterator[Guess]:
    """The moves of `children`, in the order to try them. `chance` and `nodes` are the guesses for the position."""
    estimates = {move: each for move, each in estimator(position, target).items() if move in children}
    ranked = list(estimates)
    if all((each.nodes or 0) > _HUGE for each in estimates.values()):
        ranked.sort(key=lambda move: -_promise(estimates[move]))
        if nodes > _LOOK_AHEAD_FROM:
            for move in ranked[:_LOOK_AHEAD_MOVES]:
                if children[move].to_move not in (None, position.to_move):
                    estimates[move] = _from_replies(estimator(children[move], target)) or estimates[move]
            ranked.sort(key=lambda move: -_promise(estimates[move]))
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
    yield from (Guess(move, 0, 1) for move in children if move not in estimates)  # the search dismisses these at sight


def _promise(estimate: Estimate) -> float:
    return (estimate.chance or 0) / sqrt(estimate.nodes or 1)


def _from_replies(replies: dict[str, Estimate]) -> Estimate | None:
    """A move works if its best reply fails, and then every reply is searched. That is a ply nearer to the fit."""
    known = [(each.chance, each.nodes) for each in replies.values() if each.chance is not None and each.nodes]
    if not known:
        return None
    fails, nodes = max(known)
    return Estimate(1 - fails, fails * nodes + (1 - fails) * sum(nodes for _, nodes in known))
