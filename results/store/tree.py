"""Folds subtrees' values back up to the root by minimax."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator

from mijnlieff.core.errors import InputError
from mijnlieff.core.interface import State, Winner, sign_of, winner_of

from .schema import Subtree


def replay(start: State, lines: Iterable[str]) -> Iterator[State]:
    """The position after each line of moves, playing the beginnings that they share only once."""
    known = {"": start}

    def reach(moves: str) -> State:
        before, _, last = moves.rpartition(" ")
        if before not in known:
            known[before] = reach(before)
        return known[before].play(last) if moves else start

    return map(reach, lines)


class Tree:
    """What a run's rows prove about the positions from its root down to its subtrees, in any symmetric form."""

    def __init__(self, root: State, rows: list[Subtree], depth: int | None) -> None:
        self.root = root
        positions = list(replay(root.rules.start(), (row.moves for row in rows)))
        self._rows = {position.key: row for position, row in zip(positions, rows, strict=True)}
        deepest = max((len(position.moves) for position in positions), default=0)
        self._floor = deepest if depth is None else len(root.moves) + depth
        self._margins: dict[Hashable, int | None] = {}
        self._winners: dict[Hashable, Winner | None] = {}
        # A count's rows cover a sliver of the tree: its winners are folded only where there are rows below.
        above = (
            {" ".join(each.moves[:ply]) for each in positions for ply in range(len(each.moves))}
            if depth is None
            else ()
        )
        self._entered = {each.key for each in replay(root.rules.start(), above)} if depth is None else None

    def row(self, position: State) -> Subtree | None:
        """The row that stands for this position, if it is a subtree."""
        return self._rows.get(position.key)

    def margin(self, position: State) -> int | None:
        """None where rows are missing, below the subtrees, and in a count."""
        key = position.key
        if key not in self._margins:
            self._margins[key] = self._fold_margin(position, key)
        return self._margins[key]

    def value(self, position: State | None = None) -> int:
        """The margin of the root, or of a position above the subtrees, in a finished solve."""
        margin = self.margin(position or self.root)
        if margin is None:
            raise InputError("the run is damaged: its rows don't cover every move")
        return margin

    def winner(self, position: State) -> Winner | None:
        """Known more often than the margin: one winning move is enough, and a count has winners too."""
        key = position.key
        if key not in self._winners:
            self._winners[key] = self._fold_winner(position, key)
        return self._winners[key]

    def _children(self, position: State, key: Hashable) -> list[State]:
        if len(position.moves) >= self._floor or (self._entered is not None and key not in self._entered):
            return []
        return [position.play(move) for move in position.legal_moves()]

    def _fold_margin(self, position: State, key: Hashable) -> int | None:
        if position.is_over:
            return position.lead
        if key in self._rows:
            return self._rows[key].margin
        margins = [self.margin(child) for child in self._children(position, key)]
        known = [margin for margin in margins if margin is not None]
        # Whose turn it is comes from the position, not the ply, since a pass breaks the alternation.
        return (max if position.to_move == "first" else min)(known) if known and known == margins else None

    def _fold_winner(self, position: State, key: Hashable) -> Winner | None:
        if position.is_over:
            return winner_of(position.lead)
        if key in self._rows:
            return self._rows[key].winner
        winners = {self.winner(child) for child in self._children(position, key)}
        if position.to_move in winners:
            return position.to_move
        if not winners or None in winners:
            return None
        return "draw" if "draw" in winners else winner_of(-sign_of(position.to_move))
