"""The top of a game as a tree of bounds, in which symmetric and transposed positions are one node."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable

from mijnlieff.base.errors import Contradiction
from mijnlieff.core.bounds import Bounds
from mijnlieff.core.state import State

_FAR = 1000  # No margin is as large.


class Node:
    """A position whose margin is known to be from `low` to `high`."""

    __slots__ = ("children", "high", "low", "parents", "position")

    def __init__(self, position: State) -> None:
        self.position = position  # Of its symmetric forms, this one was reached first.
        self.children: dict[str, Node] | None = None  # Once it is expanded, symmetric moves share one entry.
        self.parents: list[Node] = []
        self.low, self.high = _edges(position.bounds)

    @property
    def is_exact(self) -> bool:
        return self.low == self.high

    @property
    def bounds(self) -> Bounds:
        if self.is_exact:
            return Bounds(self.low, self.high)
        least, most = _edges(self.position.bounds)
        return Bounds(self.low if self.low > least else None, self.high if self.high < most else None)

    def answer(self, target: int) -> bool | None:
        """Return whether the margin is at least `target`, or None if that isn't known."""
        return True if self.low >= target else False if self.high < target else None


class BoundsTree:
    """A minimax tree that accepts bounds in any order. `learn` and `split` return the nodes whose bounds changed."""

    def __init__(self, root: State, given: Callable[[State], Bounds] | None = None, target: int | None = None) -> None:
        """`given` returns a position's known bounds. `target` is the margin to test first at the root."""
        self._given = given
        self._first_target = root.holding_target if target is None else target
        self._nodes: dict[Hashable, Node] = {}
        self.root = self.node(root)

    @property
    def is_exact(self) -> bool:
        """Whether the margin of every node is known."""
        return all(node.low == node.high for node in self._nodes.values())

    @property
    def moves_settled(self) -> tuple[int, int]:
        """How many of the root's distinct moves are known to reach `target` or not, and how many it has in all."""
        root = self.root
        if root.children is None:
            return 0, len(root.position.distinct_children())
        children = root.children.values()
        return sum(root.low == root.high or child.answer(self.target) is not None for child in children), len(children)

    @property
    def target(self) -> int:
        return self.target_at(self.root)

    def target_at(self, node: Node) -> int:
        """Return the margin to test next at a node. Tests start at the root's lead, as most margins are near it."""
        return Bounds(node.low, node.high).next_target(self._first_target)

    def root_and_moves(self) -> list[Node]:
        """Return the root, and if it is expanded the node after each of its distinct moves."""
        return [self.root, *(self.root.children or {}).values()]

    @property
    def nodes(self) -> Iterable[Node]:
        return self._nodes.values()

    def find(self, position: State) -> Node | None:
        return self._nodes.get(position.key)

    def node(self, position: State) -> Node:
        key = position.key
        if (node := self._nodes.get(key)) is None:
            node = self._nodes[key] = Node(position)
            if self._given:
                self.learn(node, self._given(position))
        return node

    def split(self, node: Node) -> list[Node]:
        if node.children is not None or node.position.is_over:
            return []
        moves: dict[Node, str] = {}
        for move in node.position.legal_moves():
            moves.setdefault(self.node(node.position.play(move)), move)
        node.children = {move: child for child, move in moves.items()}
        for child in moves:
            child.parents.append(node)
        return self._tighten(node, *_folded(node))

    def learn(self, node: Node, bounds: Bounds) -> list[Node]:
        return self._tighten(node, *_edges(bounds))

    def _tighten(self, node: Node, low: int, high: int) -> list[Node]:
        if low <= node.low and high >= node.high:
            return []
        low, high = max(low, node.low), min(high, node.high)
        if low > high:
            raise Contradiction(
                f"the results CONTRADICT each other: after {node.position.text or 'no moves'!r} they make the first "
                f"player's margin at least {low} and at most {high}"
            )
        node.low, node.high = low, high
        return [node, *(moved for parent in node.parents for moved in self._tighten(parent, *_folded(parent)))]


def _edges(bounds: Bounds) -> tuple[int, int]:
    return -_FAR if bounds.at_least is None else bounds.at_least, _FAR if bounds.at_most is None else bounds.at_most


def _folded(node: Node) -> tuple[int, int]:
    assert node.children
    # Whose turn it is comes from the position, not the ply, since a pass breaks the alternation.
    best = max if node.position.to_move == "first" else min
    children = node.children.values()
    return best([child.low for child in children]), best([child.high for child in children])
