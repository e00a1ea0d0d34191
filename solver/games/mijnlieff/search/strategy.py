"""Writes out a strategy move by move, in the order that docs/checking.md gives, and keeps it small."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache, lru_cache
from math import log
from typing import TYPE_CHECKING

from mijnlieff.base.errors import TooLarge
from mijnlieff.core.layout import squares_in
from mijnlieff.core.masks import KINDS, Masks, held

if TYPE_CHECKING:
    from .kernels.engine import Engine

# Whether the prover is to move; and from the side of the player who is, the squares, the hands and the allowed squares.
Node = tuple[bool, int, int, int, int, int]
Move = tuple[int, int]  # tile, square

_MIRRORED = 4  # with at most so many tiles down, the format merges mirror images
_MEASURED = 1 / 400  # in so large a share of the tree, a move is chosen by what its search costs, not by its looks
_SURE_AFTER = 200_000  # positions, after which the total is projected
_DOUBT = 4  # a projection can be this many times too high, since later lines meet earlier ones
_LINE_WORTH = 0.5  # in a move's looks, against the log of the replies that it leaves


class StrategyWriter:
    def __init__(self, masks: Masks, engine: Engine, gauge: Engine, goal: int, most_positions: int) -> None:
        """The prover must be able to end `goal` lines ahead. `gauge` has a small table, which is often emptied."""
        self._masks, self._engine, self._gauge, self._goal, self._most = masks, engine, gauge, goal, most_positions
        self._everywhere = everywhere = masks.board.everywhere
        self._score = score = lru_cache(1 << 18)(lambda squares: sum(squares & line == line for line in masks.lines))
        # How far the prover would fall short if the opponent got all the other squares.
        self._shortfall = lru_cache(1 << 18)(lambda mine: goal - score(mine) + score(everywhere & ~mine))
        self._done = 0.0  # the share of the tree, guessed
        self.seen: set[object] = set()
        self.moves: list[Move] = []

    def visit(self, node: Node, share: float = 1) -> None:
        is_provers, own, other, _, _, allowed = node
        if not allowed or self._shortfall(own if is_provers else other) <= 0 or (key := self._key(node)) in self.seen:
            self._done += share
            return
        self.seen.add(key)
        if len(self.seen) > _SURE_AFTER and len(self.seen) > self._most * min(1, _DOUBT * self._done):
            raise TooLarge
        if is_provers:
            move, child = self._choose(node, share)
            self.moves.append(move)
            self.visit(child, share)
        else:
            children = list(self._children(node))
            for _, child in children:
                self.visit(child, share / len(children))

    def _key(self, node: Node) -> object:
        is_provers, own, other, own_hand, other_hand, allowed = node
        if (own | other).bit_count() > _MIRRORED:
            return node
        return is_provers, self._masks.board.canonical(own, other, allowed), own_hand, other_hand

    def _children(self, node: Node) -> Iterator[tuple[Move, Node]]:
        is_provers, own, other, own_hand, other_hand, allowed = node
        reach, tiles = self._masks.reach, _tiles(own_hand)
        for square in squares_in(allowed):
            mine = own | 1 << square
            empty = self._everywhere & ~(mine | other)
            for tile, hand in tiles:
                replies = reach[tile][square] & empty
                if other_hand and empty and not replies:
                    yield (tile, square), (is_provers, mine, other, hand, other_hand, empty if hand else 0)
                else:
                    yield (tile, square), (not is_provers, other, mine, other_hand, hand, replies if other_hand else 0)

    def _choose(self, node: Node, share: float) -> tuple[Move, Node]:
        ranked = []
        for move, child in self._children(node):
            shortfall = self._shortfall(child[1] if child[0] else child[2])
            if shortfall <= 0 or child in self.seen:
                return move, child
            replies = 0 if child[0] else child[5].bit_count()
            ranked.append((_LINE_WORTH * shortfall + log(0.5 + replies), move, child))
        sound = ((move, child) for _, move, child in sorted(ranked) if self._holds(child, self._engine))
        return min(sound, key=lambda each: self._nodes(each[1])) if share > _MEASURED else next(sound)

    def _nodes(self, node: Node) -> int:
        self._gauge.clear()
        self._holds(node, self._gauge)
        return self._gauge.nodes

    def _holds(self, node: Node, engine: Engine) -> bool:
        is_provers, own, other, _, _, allowed = node
        lead = self._score(own) - self._score(other)
        if not allowed:
            return (lead if is_provers else -lead) >= self._goal
        return is_provers == engine.probe(node[1:], (self._goal if is_provers else 1 - self._goal) - lead)


@cache
def _tiles(hand: int) -> list[tuple[int, int]]:
    """Each kind that it holds, and the hand without one of those."""
    return [(tile, hand - (1 << 2 * tile)) for tile in range(KINDS) if held(hand, tile)]
