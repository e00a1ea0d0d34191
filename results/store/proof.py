"""Folds a proof's rows into bounds, and finds the rows that the result rests on."""

from __future__ import annotations

from mijnlieff.core.bounds import Bounds
from mijnlieff.core.state import State
from mijnlieff.proof.tree import BoundsTree, Node

from .schema import Subtree
from .tree import Tree, replay

Goal = tuple[Node, int]  # is the margin here at least so much?


class ProofTree(Tree):
    """Raises `Contradiction` if the rows can't all be true."""

    def __init__(self, root: State, rows: list[Subtree], folded: BoundsTree | None = None) -> None:
        """`folded` spares the work, if the caller has these very rows folded already."""
        super().__init__(root, [], 0)
        self.rows, self.folded = rows, folded or BoundsTree(root)
        self._nodes = [self.folded.node(each) for each in replay(root, (row.moves for row in rows))]
        for row, node in zip(rows, self._nodes, strict=True):
            self.depth = max(self.depth, node.position.ply - root.ply + (row.outcome == "split"))
            if row.outcome == "split":
                self.folded.split(node)
            else:
                self.folded.learn(node, row.bounds)

    def has_every_move(self, position: State) -> bool:
        node = self.folded.find(position)
        return node is not None and node.children is not None

    def bounds(self, position: State) -> Bounds:
        return (self.folded.find(position) or Node(position)).bounds

    def margin(self, position: State) -> int | None:
        return self.bounds(position).margin

    @property
    def best_move(self) -> str | None:
        """One that is proved to keep the margin, once that is known. Others may be as good."""
        root = self.folded.root
        if root.low != root.high or not root.children:
            return None
        is_first = self.root.to_move == "first"
        return next(
            move for move, child in root.children.items() if (child.low if is_first else child.high) == root.low
        )

    def with_needed(self) -> list[Subtree]:
        """The rows, each saying whether the root's bounds rest on it. Of several that would do, one is chosen."""
        used, opened = self._support()
        split = {node for node, _ in opened}

        def is_needed(row: Subtree, node: Node) -> bool:
            if row.outcome == "split":
                return node in split
            return (node, row.asked) in opened if row.outcome == "outgrown" else row in used

        return [row._replace(needed=is_needed(row, node)) for row, node in zip(self.rows, self._nodes, strict=True)]

    def _support(self) -> tuple[set[Subtree], set[Goal]]:
        """The answers that the proof uses, and the goals that it meets by way of their moves."""
        answers: dict[Node, list[Subtree]] = {}
        for row, node in zip(self.rows, self._nodes, strict=True):
            answers.setdefault(node, []).append(row)
        used: set[Subtree] = set()
        opened: set[Goal] = set()
        root = self.folded.root
        goals, seen = [(root, root.low), (root, root.high + 1)], set()
        while goals:
            node, target = goal = goals.pop()
            if goal in seen or node.position.bounds.answer(target) is not None:  # some need no search
                continue
            seen.add(goal)
            answer = node.answer(target)
            if own := [row for row in answers.get(node, ()) if row.bounds.answer(target) == answer]:
                used.add(own[0])
                continue
            opened.add(goal)
            agreeing = [(child, target) for child in (node.children or {}).values() if child.answer(target) == answer]
            if answer == (node.position.to_move == "first"):  # one move is enough: if possible, one that is used anyway
                agreeing = [next((each for each in agreeing if each in seen), agreeing[0])]
            goals += agreeing
        return used, opened
