"""Groups subtrees into tasks: large ones alone and first, tiny ones together."""

from itertools import groupby
from math import ceil, log2

from .split import Leaf

FEWEST_TASKS = 256
TASKS_PER_CORE = 16
SHORTEST, LONGEST = 0.05, 2.0  # seconds for a batch: against the 3 ms that a task costs, and losing it in a crash

Batch = list[Leaf]


def make_batches(leaves: list[Leaf], cores: int) -> list[Batch]:
    """Each batch is of one game. `leaves` has each game's together."""
    total = sum(leaf.effort for leaf in leaves) or SHORTEST  # a finished game takes no effort
    budget = min(max(total / FEWEST_TASKS, SHORTEST), LONGEST, total / (TASKS_PER_CORE * cores))
    batches: list[Batch] = []
    for _, group in groupby(leaves, lambda leaf: leaf.game):
        of_game = list(group)
        batches += [[leaf] for leaf in of_game if leaf.effort >= budget]
        light = [leaf for leaf in of_game if leaf.effort < budget]
        count = max(bool(light), ceil(sum(leaf.effort for leaf in light) / budget))
        batches += [light[first::count] for first in range(count)]  # dealt like cards: neighbours are alike in size
    # Sorting by rough size keeps a game's batches together, and a worker takes a moment to change game.
    return sorted(batches, key=lambda batch: -round(log2(max(budget, batch[0].effort))))
