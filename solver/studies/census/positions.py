"""The census of a sudden-death game: each ply's positions up to symmetry, with the number of ways to reach each.

No count can pass 16!, so 64 bits are plenty. Whole-array operations are quick enough here, and need no compiling.
"""

import numpy as np

from mijnlieff.core.masks import Masks
from mijnlieff.core.players import PLAYERS, Winner
from mijnlieff.jit.sets import Integers, all_sets, images, lines_within

from .counts import Census


def count_positions(masks: Masks, plies: int) -> Census:
    size, everywhere = len(masks.board), masks.board.everywhere
    image_of, has_line = images(masks.board.symmetries).astype(np.uint32), lines_within(masks.lines, all_sets(size)) > 0
    results: dict[Winner, int] = {"first": 0, "second": 0, "draw": 0}
    rows: list[tuple[int, int, int, int]] = []
    mover, waiter, ways = np.zeros(1, np.int64), np.zeros(1, np.int64), np.ones(1, np.int64)
    while len(rows) < plies and len(ways):
        keys, ways = _children(image_of, size, mover, waiter, ways)
        mover, waiter = keys >> size, keys & everywhere
        # An orbit's size is the number of symmetries over the number that leave the position alone.
        unmoved = sum((symmetry[mover] == mover) & (symmetry[waiter] == waiter) for symmetry in image_of)
        won = has_line[waiter]
        over = won | (mover | waiter == everywhere)
        results[PLAYERS[len(rows) % 2]] += int(ways[won].sum())
        results["draw"] += int(ways[over & ~won].sum())
        rows.append((int(ways.sum()), int(ways[over].sum()), int(np.sum(len(image_of) // unmoved)), len(keys)))
        mover, waiter, ways = mover[~over], waiter[~over], ways[~over]
    perft, finished, positions, classes = zip(*rows, strict=True)
    return Census(perft, finished, results, positions, classes)


def _children(
    image_of: np.ndarray, size: int, mover: Integers, waiter: Integers, ways: Integers
) -> tuple[Integers, Integers]:
    """The distinct children's keys, which hold the next mover's squares above the other's, and the ways to each."""
    swapped = image_of[:, waiter] << size | image_of[:, mover]
    taken, parents = mover | waiter, np.arange(len(ways))
    pairs = []
    for square in range(size):
        keys = (swapped | image_of[:, 1 << square, None]).min(axis=0).astype(np.int64)
        pairs.append((keys << 31 | parents)[taken >> square & 1 == 0])  # sorting one array is quicker than argsort
    ordered = np.sort(np.concatenate(pairs))
    keys = ordered >> 31
    starts = np.flatnonzero(np.diff(keys, prepend=-1))
    return keys[starts], np.add.reduceat(ways[ordered & (1 << 31) - 1], starts)
