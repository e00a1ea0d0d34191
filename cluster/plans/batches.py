"""Groups subtrees into tasks: large ones alone and first, tiny ones together."""

from itertools import groupby
from math import ceil, log2

from .split import Piece

FEWEST_TASKS = 256
TASKS_PER_CORE = 16
SHORTEST, LONGEST = 0.05, 2.0  # seconds for a batch: against the 3 ms that a task costs, and losing it in a crash

Batch = list[Piece]


def make_batches(pieces: list[Piece], cores: int) -> list[Batch]:
    """Each batch is of one game. `pieces` has each game's together."""
    total = sum(piece.effort for piece in pieces) or SHORTEST  # a finished game takes no effort
    budget = min(max(total / FEWEST_TASKS, SHORTEST), LONGEST, total / (TASKS_PER_CORE * cores))
    batches: list[Batch] = []
    for _, group in groupby(pieces, lambda piece: piece.game):
        of_game = list(group)
        batches += [[piece] for piece in of_game if piece.effort >= budget]
        light = [piece for piece in of_game if piece.effort < budget]
        count = max(bool(light), ceil(sum(piece.effort for piece in light) / budget))
        batches += [light[first::count] for first in range(count)]  # dealt like cards: neighbours are alike in size
    # Sorting by rough size keeps a game's batches together, and a worker takes a moment to change game.
    return sorted(batches, key=lambda batch: -round(log2(max(budget, batch[0].effort))))
