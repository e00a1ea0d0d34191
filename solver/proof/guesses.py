"""Guess each move's chance and cost from a searcher's estimates. The guesses affect the work, and never a result."""

from collections.abc import Callable, Iterator, Mapping
from math import sqrt
from typing import NamedTuple

from mijnlieff.core.searcher import Estimate
from mijnlieff.core.state import State

Estimator = Callable[[State, int], dict[str, Estimate]]  # `Searcher.estimates` is one.

_REORDER_FROM = 3e6  # The searcher's move order was tuned on smaller searches, so larger ones are sorted by chance.
_LOOK_AHEAD_FROM = 1e8  # Above so many nodes, the few milliseconds of looking a ply ahead don't matter.
_LOOK_AHEAD_MOVES = 12
_TRUSTED_NODES = 1e9  # On 5×5, estimates above this grew about as the square of the true nodes.

# These two apply to a move that has no estimate.
_FIRST_WORKS = 0.8  # This is the chance that the first move works, if any does.
_SHRINKAGE = 3  # The first move's search is this many times smaller than its position's.


class Guess(NamedTuple):
    move: str
    chance: float  # This is the chance that the move gets its player's wanted answer, if the earlier moves have not.
    nodes: float


def guesses_after(
    position: State, children: Mapping[str, State], target: int, estimator: Estimator, chance: float, nodes: float
) -> Iterator[Guess]:
    """Yield each move in the order to try, with a guess at its chance of success and its cost in a probe of `target`.

    `chance` and `nodes` are the same two guesses for the position as a whole.
    """
    estimates = {move: each for move, each in estimator(position, target).items() if move in children}
    ranked = list(estimates)
    if all((each.nodes or 0) > _REORDER_FROM for each in estimates.values()):
        ranked.sort(key=lambda move: -_priority(estimates[move]))
        if nodes > _LOOK_AHEAD_FROM:
            for move in ranked[:_LOOK_AHEAD_MOVES]:
                if children[move].to_move not in (None, position.to_move):
                    estimates[move] = _from_replies(estimator(children[move], target)) or estimates[move]
            ranked.sort(key=lambda move: -_priority(estimates[move]))
    for rank, move in enumerate(ranked, 1):
        estimate = estimates[move]
        if estimate.chance is None:
            works = chance * _FIRST_WORKS / rank
            chance = (chance - works) / (1 - works)
        else:  # Moves tend to fail together, so each earlier failure lowers the odds.
            works = estimate.chance / (estimate.chance + (1 - estimate.chance) * rank)
        if estimate.nodes is None:
            size = nodes / _SHRINKAGE / rank
        else:
            size = min(estimate.nodes, sqrt(estimate.nodes * _TRUSTED_NODES))
        yield Guess(move, works, size)
    # The searcher gives no estimate for a move that it can refute at once.
    yield from (Guess(move, 0, 1) for move in children if move not in estimates)


def _priority(estimate: Estimate) -> float:
    return (estimate.chance or 0) / sqrt(estimate.nodes or 1)


def _from_replies(replies: dict[str, Estimate]) -> Estimate | None:
    """Estimate a move's chance and cost from its replies', since the estimator is more accurate on small searches.

    The move is taken to succeed if the opponent's best-looking reply fails, and in that case every reply is searched.
    """
    known = [(each.chance, each.nodes) for each in replies.values() if each.chance is not None and each.nodes]
    if not known:
        return None
    refuted, refutation_nodes = max(known)
    all_nodes = sum(nodes for _, nodes in known)
    return Estimate(1 - refuted, refuted * refutation_nodes + (1 - refuted) * all_nodes)
