"""Runs the jitted walk on positions."""

from functools import partial

import numpy as np

from mijnlieff.core.interface import State, Walked
from mijnlieff.core.layout import squares_in
from mijnlieff.core.masks import Masks, hand_size, held
from mijnlieff.core.players import sign_of, winner_of
from mijnlieff.core.stopping import Brake
from mijnlieff.jit.kernel import bound_to
from mijnlieff.jit.records import new_record
from mijnlieff.jit.sets import all_sets, lines_within

from ..position import Position
from ..tiles import TILES
from . import MAX_SQUARES
from .kernels import DRAW, EVERY_TILE, FIELDS, walk


class Walker:
    def __init__(self, masks: Masks, order: tuple[int, ...]) -> None:
        self._everywhere = masks.board.everywhere
        self._places = {square: place for place, square in enumerate(order)}
        tables = self._tables = new_record(FIELDS)
        self._kernel = bound_to(walk, tables)
        self._brake = Brake(partial(tables.__setitem__, "stop"))
        tables["score"] = lines_within(map(self._renumbered, masks.lines), all_sets(MAX_SQUARES))
        for tile, reach in enumerate(masks.reach):
            for place, square in enumerate(order):
                tables["reach"][4 * place + tile] = self._as_moves(reach[square])
                tables["opens"][place, [self._places[each] for each in squares_in(reach[square])]] |= 3 << 2 * tile
        for hand in range(len(tables["size"])):
            kinds = sum((held(hand, tile) > 0) << tile for tile in range(len(TILES)))
            tables["playable"][hand] = self._as_moves(self._everywhere, kinds)
            tables["kind_count"][hand], tables["size"][hand] = kinds.bit_count(), hand_size(hand)

    def walk(self, position: State) -> Walked:
        """Walks every game that the published search reaches below a position with a tile on the board."""
        if position.is_over:
            return Walked(winner_of(position.lead), nodes=1, games=1)
        assert isinstance(position, Position)
        return self._brake.run(partial(self._walk, position))

    def _walk(self, position: Position) -> Walked:
        own, other, own_hand, other_hand, allowed = position.bits
        empty = self._everywhere & ~(own | other)
        self._tables["nodes"] = 1
        boards, squares = map(self._renumbered, (own, other)), map(self._as_moves, (allowed, empty))
        games, result = self._kernel(*boards, own_hand, other_hand, *squares)
        return Walked(winner_of(sign_of(position.to_move) * (result - DRAW)), int(self._tables["nodes"]), games)

    def _renumbered(self, squares: int) -> int:
        return sum(1 << self._places[square] for square in squares_in(squares))

    def _as_moves(self, squares: int, kinds: int = EVERY_TILE) -> int:
        moves = sum(kinds << 4 * self._places[square] for square in squares_in(squares))
        return int(np.uint64(moves).view(np.int64))
