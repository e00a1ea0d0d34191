"""The census of a sudden-death game: each ply's positions up to symmetry, with the number of ways to reach each.

No count can pass 16!, so 64 bits are plenty. Whole-array operations are quick enough here, and need no compiling.
"""

import numpy as np

from mijnlieff.core.masks import Masks
from mijnlieff.core.players import PLAYERS, Winner
from mijnlieff.jit.sets import Integers, all_sets, images, lines_within

from .counts import Census


def count_positions(masks: Masks, plies: int) -> Census:
    size = len(masks.board)
    everywhere = masks.board.everywhere
    image_of = images(masks.board.symmetries).astype(np.uint32)
    has_line = lines_within(masks.lines, all_sets(size)) > 0
    results: dict[Winner, int] = {"first": 0, "second": 0, "draw": 0}
    rows: list[tuple[int, int, int, int]] = []
    own = other = np.zeros(1, np.int64)  # `own` holds the mover's squares in each position.
    ways = np.ones(1, np.int64)
    while len(rows) < plies and len(ways):
        keys, ways = _children(image_of, size, own, other, ways)
        own, other = keys >> size, keys & everywhere
        # An orbit's size is the number of symmetries over the number that leave the position alone.
        unmoved = sum((symmetry[own] == own) & (symmetry[other] == other) for symmetry in image_of)
        won = has_line[other]
        over = won | ((own | other) == everywhere)
        results[PLAYERS[len(rows) % 2]] += int(ways[won].sum())
        results["draw"] += int(ways[over & ~won].sum())
        rows.append((int(ways.sum()), int(ways[over].sum()), int(np.sum(len(image_of) // unmoved)), len(keys)))
        own, other, ways = own[~over], other[~over], ways[~over]
    perft, finished, positions, classes = zip(*rows, strict=True)
    return Census(perft, finished, results, positions, classes)


def _children(
    image_of: np.ndarray, size: int, own: Integers, other: Integers, ways: Integers
) -> tuple[Integers, Integers]:
    """Return the next ply's positions up to symmetry, as `(own << size) + other`, and the ways to reach each."""
    swapped = image_of[:, other] << size | image_of[:, own]
    taken = own | other
    parents = np.arange(len(ways))
    pairs = []
    for square in range(size):
        keys = (swapped | image_of[:, 1 << square, None]).min(axis=0).astype(np.int64)
        pairs.append((keys << 31 | parents)[taken >> square & 1 == 0])  # Sorting one array is quicker than argsort.
    ordered = np.sort(np.concatenate(pairs))
    keys = ordered >> 31
    starts = np.flatnonzero(np.diff(keys, prepend=-1))
    return keys[starts], np.add.reduceat(ways[ordered & ((1 << 31) - 1)], starts)
