"""Splits a game into subtrees, dropping symmetric twins."""

import random
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from mijnlieff.base.errors import InputError
from mijnlieff.core.game import Game
from mijnlieff.core.state import State

MAX_SUBTREES = 500_000
SUBTREES_PER_CORE = 16  # enough that the largest subtree leaves few cores idle at the end


class Leaf(NamedTuple):
    """A subtree that is yet to be searched."""

    game: Game
    moves: str
    copies: int
    effort: float  # guessed seconds

    @classmethod
    def of(cls, position: State, copies: int) -> "Leaf":
        return cls(position.rules, position.text, copies, position.effort())


def _leaves(position: State, depth: int, copies: int) -> Iterator[Leaf]:
    if depth == 0 or position.is_over:  # a game that ends above the split is a subtree of its own
        yield Leaf.of(position, copies)
        return
    for child, twins in position.distinct_children():
        yield from _leaves(child, depth - 1, copies * len(twins))


def split(roots: Sequence[State], depth: int) -> list[Leaf]:
    """The positions `depth` placements on from each root."""
    leaves = list(islice((leaf for root in roots for leaf in _leaves(root, depth, 1)), MAX_SUBTREES + 1))
    if len(leaves) > MAX_SUBTREES:
        raise InputError(f"depth: {depth} gives more subtrees than the limit of {MAX_SUBTREES:,}; choose a smaller one")
    return leaves


def estimate(roots: Sequence[State], depth: int) -> float:
    """Roughly how many subtrees `split` would give, from the branching along random lines (Knuth's estimator)."""
    rng, total, samples = random.Random(0), 0, 48
    for sample in range(samples):
        position, lines = roots[sample * len(roots) // samples], len(roots)
        for _ in range(depth):
            if position.is_over or lines > MAX_SUBTREES * samples * 2:
                break
            children = position.distinct_children()
            position, lines = rng.choice(children).child, lines * len(children)
        total += lines
    return total / samples


def refuse_too_deep(roots: Sequence[State], depth: int) -> None:
    """Refuses at once what `split` would take long to refuse."""
    if len(roots) * 100 ** min(depth, 9) > MAX_SUBTREES and estimate(roots, depth) > 1.5 * MAX_SUBTREES:
        raise InputError(
            f"depth: {depth} gives far more subtrees than the limit of {MAX_SUBTREES:,}; choose a smaller one"
        )


def auto_depth(roots: Sequence[State], cores: int) -> int:
    """The least depth that keeps the cores busy. Any deeper adds work, since every subtree is solved exactly."""
    depth, subtrees = 0, float(len(roots))
    while subtrees < SUBTREES_PER_CORE * cores:
        deeper = estimate(roots, depth + 1)
        if not subtrees < deeper < MAX_SUBTREES / 2:
            break
        depth, subtrees = depth + 1, deeper
    return depth
