"""Combines a run's rows by minimax into a tree of bounds, and answers questions about the positions in it."""

from collections.abc import Iterable, Iterator, Sequence

from mijnlieff.base.errors import InputError
from mijnlieff.core.bounds import Bounds
from mijnlieff.core.players import Winner
from mijnlieff.core.state import State
from mijnlieff.proof.tree import BoundsTree, Node

from .rows import Subtree


class Tree:
    """The bounds that one board's rows prove, for their positions and those above. Mirror images share bounds."""

    def __init__(
        self, root: State, rows: Sequence[Subtree], depth: int | None = None, *, has_margins: bool = True
    ) -> None:
        """Give `depth` if the job covers every move to that depth. Raises `Contradiction` if rows conflict."""
        self.root = root
        self.has_margins = has_margins  # A count finds only who wins.
        self.folded = BoundsTree(root)
        self.row_nodes = [self.folded.node(position) for position in replay(root, (row.moves for row in rows))]
        for row, node in zip(rows, self.row_nodes, strict=True):
            self.folded.learn(node, row.bounds)

        self._is_exhaustive = depth is not None
        splits = [node for row, node in zip(rows, self.row_nodes, strict=True) if row.outcome == "split"]
        self._splits = set(splits)
        inner = [*splits, *map(self.folded.node, replay(root, lines_above(root, rows)))]
        # With the deepest first, each node's bounds are computed once, and not again for each change below it.
        inner.sort(key=lambda node: -node.position.ply)
        for node in inner:
            self.folded.split(node)
        reached = inner[0].position.ply + 1 - root.ply if inner else 0
        self.depth = reached if depth is None else depth

    def has_every_move(self, position: State) -> bool:
        """Return whether the run expanded this position, so that every legal move from it is part of the run."""
        return self._is_exhaustive or self.folded.find(position) in self._splits

    def bounds(self, position: State) -> Bounds:
        return (self.folded.find(position) or Node(position)).bounds

    def margin(self, position: State) -> int | None:
        """Return the margin, or None if the rows don't prove it."""
        return self.bounds(position).margin if self.has_margins else None

    def winner(self, position: State) -> Winner | None:
        """Return the winner, which the rows may prove without proving the margin."""
        return self.bounds(position).winner

    def value(self, position: State | None = None) -> int:
        """Return the first player's final lead from a position or the root. Raise if the run doesn't prove it."""
        margin = self.margin(position or self.root)
        if margin is None:
            raise InputError("the run is damaged: its rows don't cover every move")
        return margin

    @property
    def best_move(self) -> str | None:
        """A move that is proved to keep the root's margin, once that is known. Others may be as good."""
        root = self.folded.root
        if root.low != root.high or not root.children:
            return None
        is_first = self.root.to_move == "first"
        keeping = (move for move, child in root.children.items() if (child.low if is_first else child.high) == root.low)
        return next(keeping, None)


def lines_above(root: State, rows: Iterable[Subtree]) -> list[str]:
    """Return the moves to each position that lies on the way from the root to a row, the root included."""
    above: dict[str, None] = {}
    for row in rows:
        line = row.moves
        while len(line) > len(root.text) and (line := line.rpartition(" ")[0]) not in above:
            above[line] = None
    return list(above)


def replay(root: State, lines: Iterable[str]) -> Iterator[State]:
    """Yield the position after each move sequence, written as `State.text` is. Common prefixes are played once."""
    known = {"": root.rules.start(), **{each.text: each for each in root.history()}}

    def reach(moves: str) -> State:
        if moves in known:
            return known[moves]
        before, _, last = moves.rpartition(" ")
        if before not in known:
            known[before] = reach(before)
        return known[before].play(last)

    return map(reach, lines)
