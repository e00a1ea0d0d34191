"""The census of a game won on points. It ignores who owns a square, which doesn't affect what is legal.

It catches each game in the middle of a move, with the square chosen and the tile not yet. All that matters then is the
two hands and the *spot*: the squares taken and the one just chosen, up to symmetry. A ply is an array for each pair of
hands, of the ways to reach each spot. How a tile leads from spot to spot is listed once, for all hands.
"""

from typing import Any, NamedTuple

import numpy as np
from numba import int32, int64, void
from numpy.typing import NDArray

from mijnlieff.core.layout import squares_in
from mijnlieff.core.masks import Masks, held
from mijnlieff.jit.kernel import kernel
from mijnlieff.jit.sets import Integers, all_sets, images

from .counts import Census

Ways = NDArray[Any]  # The counts are int64, or Python's integers once that might overflow.

# An array takes from at most 8 others (4 tiles, with a pass or without), each by at most 16 squares. So if each of
# those sums to less than this, it can't reach 2^63, even when summed itself.
_SAFE_TOTAL = 1 << 56


class _Steps(NamedTuple):
    """The transitions between two plies' numbered states (`_Spots`): `sources[n]` leads to `targets[n]`."""

    sources: NDArray[np.int32]
    targets: NDArray[np.int32]


class _Spots:
    """Numbers each ply's *spots* from 0. A spot is the set of squares taken and the latest one, up to symmetry."""

    def __init__(self, masks: Masks) -> None:
        self._reach = np.array(masks.reach, np.int64)
        self._squares = np.arange(len(masks.board))
        self._everywhere = masks.board.everywhere
        sets = all_sets(len(masks.board))
        image_of = images(masks.board.symmetries)
        self._least = image_of.min(axis=0)  # This is each set's numerically smallest rotation or reflection.
        self._symmetry = image_of.argmin(axis=0)  # This symmetry gives it.
        self._symmetries = np.array(masks.board.symmetries)
        distinct = sets[self._least == sets]
        self._taken = [distinct[np.bitwise_count(distinct) == ply] for ply in range(len(masks.board) + 2)]
        self._rank = np.zeros_like(sets)
        for taken in self._taken:
            self._rank[taken] = np.arange(len(taken))

    def count(self, ply: int) -> int:
        return len(self._taken[ply]) * ply

    def number(self, ply: int, taken: Integers, square: Integers) -> Integers:
        least = self._least[taken]
        square = self._symmetries[self._symmetry[taken], square]
        return self._rank[least] * ply + np.bitwise_count(least & ((1 << square) - 1))

    def after(self, ply: int, tile: int) -> tuple[_Steps, _Steps, Integers]:
        """Return a tile's transitions if the opponent replies, those if it passes, and the states that force a pass."""
        rank, square = self._members(self._taken[ply])
        taken = self._taken[ply][rank]
        empty = self._everywhere & ~taken
        allowed = self._reach[tile, square] & empty

        def steps(choices: Integers) -> _Steps:
            sources, chosen = self._members(choices)
            targets = self.number(ply + 1, taken[sources] | 1 << chosen, chosen)
            return _Steps(sources.astype(np.int32), targets.astype(np.int32))

        return steps(allowed), steps(np.where(allowed, 0, empty)), np.flatnonzero(allowed == 0)

    def _members(self, sets: Integers) -> tuple[Integers, ...]:
        """Return parallel arrays of indexes and squares, with an entry for each square in each of the sets."""
        return np.nonzero(sets[:, None] >> self._squares & 1)


def count_sequences(masks: Masks, plies: int) -> Census:
    spots = _Spots(masks)
    first_squares = np.array(list(squares_in(masks.first_squares)))
    opening = np.bincount(spots.number(1, 1 << first_squares, first_squares), minlength=spots.count(1))
    layer: dict[tuple[int, int], Ways] = {masks.hands: opening}
    perft: list[int] = []
    finished: list[int] = []
    while layer and len(perft) < plies:
        ply = len(perft) + 1
        effects = [spots.after(ply, tile) for tile in range(len(masks.reach))]
        following: dict[tuple[int, int], Ways] = {}
        placed = ended = 0
        # In this order an array's sources lie close together, so that one ply is freed as the next one fills.
        for own, other in sorted(layer, key=sum):
            ways = layer.pop((own, other))
            total = int(ways.sum())
            if not total:
                continue
            if total >= _SAFE_TOTAL:
                ways = ways.astype(object)
            for tile, (replies, passes, stuck) in enumerate(effects):
                if not held(own, tile):
                    continue
                rest = own - (1 << 2 * tile)
                placed += total
                if not other or ply == len(masks.board):
                    ended += total
                    continue
                if not rest:
                    ended += int(ways[stuck].sum())
                if ply < plies:
                    _spread(ways, replies, following, (other, rest), spots.count(ply + 1))
                    if rest:
                        _spread(ways, passes, following, (rest, other), spots.count(ply + 1))
        if not placed:
            break
        perft.append(placed)
        finished.append(ended)
        layer = following
    return Census(tuple(perft), tuple(finished))


def _spread(ways: Ways, steps: _Steps, layer: dict[tuple[int, int], Ways], hands: tuple[int, int], size: int) -> None:
    """Add each step's count of sequences, `ways[source]`, to `layer[hands][target]`. A new array has `size` entries."""
    if not len(steps.sources):
        return
    if hands not in layer:
        layer[hands] = np.zeros(size, np.int64)
    if ways.dtype == object or layer[hands].dtype == object:
        layer[hands] = layer[hands].astype(object, copy=False)
        np.add.at(layer[hands], steps.targets, ways[steps.sources].astype(object, copy=False))
    else:
        _add_along(ways, steps.sources, steps.targets, layer[hands])


@kernel(void(int64[::1], int32[::1], int32[::1], int64[::1]))
def _add_along(ways: Ways, sources: NDArray[np.int32], targets: NDArray[np.int32], totals: Ways) -> None:
    for step in range(len(sources)):  # An unsigned index spares numba's test for a negative one.
        totals[np.uint32(targets[step])] += ways[np.uint32(sources[step])]
