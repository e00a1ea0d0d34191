"""Folds subtrees' values back up to the root by minimax."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator

from mijnlieff.base.errors import InputError
from mijnlieff.core.bounds import UNBOUNDED, Bounds
from mijnlieff.core.players import Winner
from mijnlieff.core.state import State

from .schema import Subtree


def replay(root: State, lines: Iterable[str]) -> Iterator[State]:
    """The position after each line, which begins with the root's set-up. Shared beginnings are played only once."""
    known = {"": root.rules.start(), **{each.text: each for each in root.history()}}

    def reach(moves: str) -> State:
        if moves in known:
            return known[moves]
        before, _, last = moves.rpartition(" ")
        if before not in known:
            known[before] = reach(before)
        return known[before].play(last)

    return map(reach, lines)


class Tree:
    """What a run's rows prove about the positions from its root down to its subtrees, in any symmetric form."""

    def __init__(self, root: State, rows: list[Subtree], depth: int) -> None:
        self.root, self.depth = root, depth
        positions = replay(root, (row.moves for row in rows))
        self._rows = {position.key: row for position, row in zip(positions, rows, strict=True)}
        self._margins: dict[Hashable, int | None] = {}
        self._bounds: dict[Hashable, Bounds] = {}

    def has_every_move(self, position: State) -> bool:
        """Whether the run deals with each move from here, and not only with those that its rows name."""
        return True

    def margin(self, position: State) -> int | None:
        """None where rows are missing, below the subtrees, and in a count."""
        key = position.key
        if key not in self._margins:
            self._margins[key] = self._fold_margin(position, key)
        return self._margins[key]

    def bounds(self, position: State) -> Bounds:
        """What the rows so far prove of the margin."""
        key = position.key
        if key not in self._bounds:
            if position.is_over or key in self._rows:
                self._bounds[key] = position.bounds if position.is_over else self._rows[key].bounds
            else:
                after = list(map(self.bounds, self._children(position, key)))
                self._bounds[key] = Bounds.of_choice(position.to_move, after) if after else UNBOUNDED
        return self._bounds[key]

    def value(self, position: State | None = None) -> int:
        """The margin of the root, or of a position above the subtrees, in a finished solve."""
        margin = self.margin(position or self.root)
        if margin is None:
            raise InputError("the run is damaged: its rows don't cover every move")
        return margin

    def winner(self, position: State) -> Winner | None:
        """Known more often than the margin: one winning move is enough, and a count has winners too."""
        return self.bounds(position).winner

    def _has_rows_below(self, position: State, key: Hashable) -> bool:
        return position.ply < self.root.ply + self.depth

    def _children(self, position: State, key: Hashable) -> list[State]:
        return [position.play(move) for move in position.legal_moves()] if self._has_rows_below(position, key) else []

    def _fold_margin(self, position: State, key: Hashable) -> int | None:
        if position.is_over:
            return position.lead
        if key in self._rows:
            return self._rows[key].margin
        margins = [self.margin(child) for child in self._children(position, key)]
        known = [margin for margin in margins if margin is not None]
        # Whose turn it is comes from the position, not the ply, since a pass breaks the alternation.
        return (max if position.to_move == "first" else min)(known) if known and known == margins else None


class SparseTree(Tree):
    """For rows that cover a sliver of the game, at any depths. It folds only the positions that lead to them."""

    def __init__(self, root: State, rows: list[Subtree]) -> None:
        lines = [row.moves.split() for row in rows]
        super().__init__(root, rows, max([0, *(len(line) - len(root.moves) for line in lines)]))
        above = {" ".join(line[:ply]) for line in lines for ply in range(len(line))}
        self._entered = {each.key for each in replay(root, above)}

    def has_every_move(self, position: State) -> bool:
        return False

    def _has_rows_below(self, position: State, key: Hashable) -> bool:
        return key in self._entered
