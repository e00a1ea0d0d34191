"""Runs the jitted walk on positions."""

from typing import NamedTuple

import numpy as np

from mijnlieff.core.interface import State, Winner, sign_of, winner_of
from mijnlieff.core.layout import squares_in

from ..position import Position
from ..rules import Rules
from ..tiles import TILES, hand_size, held
from .kernels import DRAW, FIELDS, KINDS, walk
from .order import square_order


class Walked(NamedTuple):
    winner: Winner
    nodes: int  # positions entered one by one; the last placements are scored in bulk
    games: int


class Walker:
    def __init__(self, rules: Rules) -> None:
        order = square_order(rules)
        self._rules = rules
        self._places = {square: place for place, square in enumerate(order)}
        tables = self._tables = np.zeros(1, FIELDS)[0]
        sets = np.arange(len(tables["score"]))
        for line in map(self._renumbered, rules._lines):
            tables["score"] += sets & line == line
        for tile, reach in enumerate(rules._reach):
            for place, square in enumerate(order):
                tables["reach"][4 * place + tile] = self._as_moves(reach[square])
                tables["opens"][place, [self._places[each] for each in squares_in(reach[square])]] |= 3 << 2 * tile
        for hand in range(len(tables["size"])):
            kinds = sum((held(hand, tile) > 0) << tile for tile in range(len(TILES)))
            tables["playable"][hand] = self._as_moves(rules.board.everywhere, kinds)
            tables["kind_count"][hand], tables["size"][hand] = kinds.bit_count(), hand_size(hand)

    def walk(self, position: State) -> Walked:
        """Walks every game that the published search reaches below a position with a tile on the board."""
        if position.is_over:
            return Walked(winner_of(position.lead), nodes=1, games=1)
        assert isinstance(position, Position)
        own, other, own_hand, other_hand, allowed = position._bits
        empty = self._rules.board.everywhere & ~(own | other)
        self._tables["nodes"] = 1
        boards, squares = map(self._renumbered, (own, other)), map(self._as_moves, (allowed, empty))
        games, result = walk(self._tables, *boards, own_hand, other_hand, *squares)
        return Walked(winner_of(sign_of(position.to_move) * (result - DRAW)), int(self._tables["nodes"]), games)

    def _renumbered(self, squares: int) -> int:
        return sum(1 << self._places[square] for square in squares_in(squares))

    def _as_moves(self, squares: int, kinds: int = KINDS) -> int:
        moves = sum(kinds << 4 * self._places[square] for square in squares_in(squares))
        return int(np.uint64(moves).view(np.int64))
