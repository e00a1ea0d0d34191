"""Plays and solves many positions at once with numpy. One by one, Python would take longer than their searches do.

Every result must equal what `position.py` and `MarginSearcher` give for that position alone, including its nodes.
"""

from collections.abc import Hashable, Iterator, Sequence
from functools import cache
from itertools import chain, compress, pairwise, repeat
from typing import Any

import numpy as np

from mijnlieff.core.diagram import Diagram
from mijnlieff.core.masks import HANDS, KINDS, hand_size, held
from mijnlieff.core.players import PLAYERS

from .effort import ONE_CALL_SECONDS, seconds_to_solve
from .position import BaseRules
from .tiles import LOOKS, TILES

_LETTERS = np.array([[case(LOOKS[name].letter) for name in TILES] for case in (str.upper, str.lower)])
_HAND_SIZES = np.array([hand_size(hand) for hand in range(HANDS)])
_effort = cache(seconds_to_solve)


class PositionArray:
    """The unfinished and quickly solved positions among some texts, on a board of up to 16 squares.

    It takes only texts that are legal moves in standard notation, one space apart. `ManyPositions` describes its use.
    """

    def __init__(self, rules: BaseRules, texts: Sequence[str]) -> None:
        self._rules = rules
        self._size = len(rules.board)
        self._names = list(rules.placements)  # A move's number is its index here, which is `square * KINDS + tile`.
        moves, lengths = self._read(texts)
        states, letters = self._play(moves, lengths)
        efforts = self._efforts(states[:-1])
        is_taken = efforts <= ONE_CALL_SECONDS
        self.texts = list(compress(texts, is_taken.tolist()))
        self.efforts = efforts[is_taken].tolist()
        self._bits = states[:-1, is_taken]
        self._sides = states[-1, is_taken]
        self._letters = letters[is_taken]
        self._last_squares = moves[np.cumsum(lengths)[is_taken] - 1] // KINDS

    def keys(self) -> Iterator[Hashable]:
        own, other, own_hand, other_hand, allowed = self._bits
        images = 1 << np.array(self._rules.board.symmetries).T
        keys = np.zeros((1, 1), int)
        for squares in (own, other, allowed):
            keys = keys << self._size | self._members(squares) @ images
        return zip(*np.array([keys.min(axis=1), own_hand, other_hand, self._sides]).tolist(), strict=True)

    def solve(self, searcher: Any, *, brief: bool) -> Iterator[tuple[Any, ...]]:
        own, other, own_hand, _, allowed = self._bits
        # A gain is the mover's further lines less the opponent's. Moves come by position, then square, then tile.
        gains, nodes = searcher.gains_of_many(self._bits.T, each_move=not brief)
        leads = self._scores(own) - self._scores(other)
        signs = 1 - 2 * self._sides  # These turn the mover's margin into the first player's.
        best: list[Any] = [None] * len(self.texts)
        options = best
        if not brief:
            is_held = np.column_stack([held(own_hand, tile) for tile in range(KINDS)]) > 0
            is_legal = (self._members(allowed) > 0)[:, :, None] & is_held[:, None, :]
            rows, moves = np.divmod(np.flatnonzero(is_legal), len(self._names))
            order = np.lexsort((-gains, rows))
            gains = gains[order]
            names = np.array(self._names, object)[moves[order]].tolist()
            pairs = list(zip(names, ((leads[rows] + gains) * signs[rows]).tolist(), strict=True))
            edges = rows.searchsorted(np.arange(len(self.texts) + 1))
            options = [pairs[start:end] for start, end in pairwise(edges.tolist())]
            starts = edges[:-1]
            best_ends = starts + np.bincount(rows[gains == gains[starts][rows]])
            best = [names[start:end] for start, end in zip(starts.tolist(), best_ends.tolist(), strict=True)]
            gains = gains[starts]
        movers = [PLAYERS[side] for side in self._sides.tolist()]
        margins = (leads + gains) * signs
        return zip(self._diagrams(), movers, margins.tolist(), best, options, nodes.tolist(), strict=True)

    def _read(self, texts: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
        """Return all the texts' moves end to end, and how many each has. Any other word is a move off the board."""
        numbers = {name: number for number, name in enumerate(self._names)}
        words = [text.split(" ", self._size - 1) for text in texts]
        moves = map(numbers.get, chain.from_iterable(words), repeat(len(numbers)))
        return np.fromiter(moves, int), np.fromiter(map(len, words), int)

    def _play(self, moves: np.ndarray, lengths: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Play all the games in step. Return a column of `Bits` and the mover's side for each, and a row of letters.

        A game that is over, or has an illegal move, has no allowed square.
        """
        masks = self._rules.masks
        reach = np.array(masks.reach).T.ravel()
        starts = np.cumsum(lengths) - lengths
        states = np.tile([*self._rules.start().bits, 0], (len(lengths), 1)).T.copy()
        letters = np.full((len(lengths), self._size + 1), ".")  # The last column is for moves off the board.
        for ply in range(lengths.max(initial=0)):
            rows = np.flatnonzero(lengths > ply)
            move = moves[starts[rows] + ply]
            square, tile = np.divmod(move, KINDS)
            own, other, own_hand, other_hand, allowed, side = states.take(rows, axis=1)
            is_legal = (allowed >> square & 1 > 0) & (held(own_hand, tile) > 0)
            letters[rows, square] = _LETTERS[side, tile]
            own |= 1 << square
            own_hand -= 1 << 2 * tile
            empty = np.where(is_legal & (other_hand > 0), masks.board.everywhere & ~(own | other), 0)
            replies = reach.take(move, mode="clip") & empty
            after_pass = own, other, own_hand, other_hand, np.where(own_hand, empty, 0), side
            states[:, rows] = np.where(replies, (other, own, other_hand, own_hand, replies, 1 - side), after_pass)
        return states, letters[:, :-1]

    def _efforts(self, bits: np.ndarray) -> np.ndarray:
        """Return the effort of each column of `Bits`, or infinity if it has no allowed square."""
        goes_on = bits[-1] > 0
        own, other, own_hand, other_hand, allowed = bits[:, goes_on]
        empties = self._size - np.bitwise_count(own | other)
        counts = np.array([empties, _HAND_SIZES[own_hand], _HAND_SIZES[other_hand], np.bitwise_count(allowed)])
        efforts = np.full(len(goes_on), np.inf)
        efforts[goes_on] = list(map(_effort, repeat(self._size), *counts.tolist()))
        return efforts

    def _diagrams(self) -> Any:
        board = self._rules.board
        blank = str(Diagram(board, (".",) * self._size, None))
        marks = np.tile(list(blank), (len(self.texts), 1))
        marks[:, [(board.height - 1 - y) * (board.width + 1) + x for x, y in board.cells]] = self._letters
        endings = np.array([f" last={name}" for name in board.names])
        return (marks.view(f"U{len(blank)}").ravel() + endings[self._last_squares]).tolist()

    def _members(self, sets: np.ndarray) -> np.ndarray:
        """Return a row for each set of squares, with 1 for each square in it and 0 for the others."""
        return sets[:, None] >> np.arange(self._size) & 1

    def _scores(self, sets: np.ndarray) -> Any:
        lines = np.array(self._rules.masks.lines, int)
        return np.count_nonzero(sets[:, None] & lines == lines, axis=1)
