"""Splits a game's tree into subtrees. Moves that are symmetric to each other share one subtree."""

import random
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from mijnlieff.base.errors import InputError
from mijnlieff.core.game import Game
from mijnlieff.core.state import State

MAX_SUBTREES = 500_000
_SUBTREES_PER_CORE = 16  # With this many, the largest subtree leaves few cores idle at the end.
_SAMPLES = 48


class Leaf(NamedTuple):
    """A subtree that is yet to be searched."""

    game: Game
    moves: str
    copies: int
    effort: float  # This is in guessed seconds.


def split(roots: Sequence[State], depth: int) -> list[Leaf]:
    """Return the positions `depth` placements on from each root."""
    leaves = list(islice((leaf for root in roots for leaf in _leaves(root, depth, 1)), MAX_SUBTREES + 1))
    if len(leaves) > MAX_SUBTREES:
        raise _too_deep(depth)
    return leaves


def refuse_too_deep(roots: Sequence[State], depth: int) -> None:
    """Raise `InputError` if a quick estimate shows that this depth gives far more subtrees than the limit."""
    most_possible = len(roots) * 100 ** min(depth, 9)
    if most_possible > MAX_SUBTREES and _estimate(roots, depth) > 1.5 * MAX_SUBTREES:
        raise _too_deep(depth)


def auto_depth(roots: Sequence[State], cores: int) -> int:
    """Return the least depth that keeps the cores busy. Any deeper adds work, since every subtree is solved exactly."""
    depth = 0
    subtrees = float(len(roots))
    while subtrees < _SUBTREES_PER_CORE * cores:
        deeper = _estimate(roots, depth + 1)
        if not subtrees < deeper < MAX_SUBTREES / 2:
            break
        depth += 1
        subtrees = deeper
    return depth


def _leaves(position: State, depth: int, copies: int) -> Iterator[Leaf]:
    if depth == 0 or position.is_over:  # A game that ends above the split is a subtree of its own.
        yield Leaf(position.rules, position.text, copies, position.effort())
        return
    for child, twins in position.distinct_children():
        yield from _leaves(child, depth - 1, copies * len(twins))


def _estimate(roots: Sequence[State], depth: int) -> float:
    """Guess how many subtrees `split` would give, from the branching along random lines (Knuth's estimator)."""
    rng = random.Random(0)
    total = 0
    for sample in range(_SAMPLES):
        position = roots[sample * len(roots) // _SAMPLES]
        lines = len(roots)
        for _ in range(depth):
            if position.is_over or lines > MAX_SUBTREES * _SAMPLES * 2:
                break
            children = position.distinct_children()
            position = rng.choice(children).child
            lines *= len(children)
        total += lines
    return total / _SAMPLES


def _too_deep(depth: int) -> InputError:
    return InputError(f"depth: {depth} gives more subtrees than the limit of {MAX_SUBTREES:,}; choose a smaller one")
