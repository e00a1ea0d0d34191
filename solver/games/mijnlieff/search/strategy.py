"""Writes out a certificate's moves in the order that docs/checking.md gives, choosing moves that keep it small.

The *prover* is the player whose moves it lists.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache
from math import log
from typing import TYPE_CHECKING

from mijnlieff.base.errors import TooLarge
from mijnlieff.core.layout import squares_in
from mijnlieff.core.masks import Masks

from ..tiles import kinds_in

if TYPE_CHECKING:
    from .kernels.compiled import CompiledSearch

Node = tuple[bool, int, int, int, int, int]  # It says whether the prover is to move, and then has the five `Bits`.
Move = tuple[int, int]  # A move is a tile and a square.

_MIRRORED = 4  # With at most so many tiles on the board, the format merges mirror images.
_MEASURED_SHARE = 1 / 400  # Above this share of the tree, each move is searched, and the cheapest is chosen.
_PROJECTED_AFTER = 200_000  # After so many positions, give up early if the projected total is too large.
_PROJECTION_ERROR = 4  # A projection can be this many times too high, since later variations transpose into earlier.
_LINE_WEIGHT = 0.5  # In a move's guessed cost, this weighs each line of shortfall against the log of its replies.


class StrategyWriter:
    def __init__(self, masks: Masks, search: CompiledSearch, meter: CompiledSearch, lead: int, most: int) -> None:
        """Prepare to list the moves by which one player, the prover, ends at least `lead` lines ahead.

        Past `most` positions, `visit` raises `TooLarge`. `meter` is a second search, which measures the nodes that each
        move costs. Its transposition table is emptied each time, so it should be small.
        """
        self._masks = masks
        self._search = search
        self._meter = meter
        self._lead = lead
        self._most = most
        self._everywhere = everywhere = masks.board.everywhere
        self._score = score = lru_cache(1 << 18)(lambda squares: sum(squares & line == line for line in masks.lines))
        # The shortfall is how many lines the prover would lack if the opponent got all the other squares.
        self._shortfall = lru_cache(1 << 18)(lambda own: lead - score(own) + score(everywhere & ~own))
        self._done = 0.0  # This estimates the share of the tree that has been visited.
        self.seen: set[object] = set()
        self.moves: list[Move] = []

    def visit(self, node: Node, share: float = 1) -> None:
        """Append the strategy from this node on to `self.moves`. `share` estimates its fraction of the whole tree."""
        is_provers, own, other, _, _, allowed = node
        if not allowed or self._shortfall(own if is_provers else other) <= 0 or (key := self._key(node)) in self.seen:
            self._done += share
            return
        self.seen.add(key)
        if len(self.seen) > _PROJECTED_AFTER and len(self.seen) > self._most * min(1, _PROJECTION_ERROR * self._done):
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
        reach = self._masks.reach
        tiles = kinds_in(own_hand)
        for square in squares_in(allowed):
            mine = own | 1 << square
            empty = self._everywhere & ~(mine | other)
            for tile in tiles:
                hand = own_hand - (1 << 2 * tile)
                replies = reach[tile][square] & empty
                if other_hand and empty and not replies:
                    yield (tile, square), (is_provers, mine, other, hand, other_hand, empty if hand else 0)
                else:
                    yield (tile, square), (not is_provers, other, mine, other_hand, hand, replies if other_hand else 0)

    def _choose(self, node: Node, share: float) -> tuple[Move, Node]:
        """Return a move that still secures the required lead and looks cheap to prove, and the node after it."""
        ranked = []
        for move, child in self._children(node):
            is_provers, own, other, _, _, allowed = child
            shortfall = self._shortfall(own if is_provers else other)
            if shortfall <= 0 or child in self.seen:
                return move, child
            replies = 0 if is_provers else allowed.bit_count()
            ranked.append((_LINE_WEIGHT * shortfall + log(0.5 + replies), move, child))
        sound = ((move, child) for _, move, child in sorted(ranked) if self._holds(child, self._search))
        return min(sound, key=lambda each: self._nodes(each[1])) if share > _MEASURED_SHARE else next(sound)

    def _nodes(self, node: Node) -> int:
        self._meter.clear()
        self._holds(node, self._meter)
        return self._meter.nodes

    def _holds(self, node: Node, search: CompiledSearch) -> bool:
        """Return whether the player whose strategy this is can force the required final lead from this node."""
        is_provers, own, other, _, _, allowed = node
        lead = self._score(own) - self._score(other)
        if not allowed:
            return (lead if is_provers else -lead) >= self._lead
        return is_provers == search.probe(node[1:], (self._lead if is_provers else 1 - self._lead) - lead)
