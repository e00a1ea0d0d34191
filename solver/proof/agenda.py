"""Chooses the probe to run next. It knows nothing of where probes run, and takes their results in any order.

A *goal* is a question about a node: is the margin at least a target? A sequential search would try a position's moves
in order, and stop at the first that works. So it needs a move's goal only if all the moves before have failed, and
guessed chances say how likely that is. The next probe is always the idle one that is likeliest to be needed. The
sequential search's own next step is certain to be, so a doubtful one gets only a core that would otherwise be idle.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from mijnlieff.core.bounds import Bounds
from mijnlieff.core.state import State

from .guesses import Estimator, guesses_after
from .tree import BoundsTree, Node

_NEVER_SURE = 1e-3  # No chance is nearer than this to 0 or 1, so that no guess can rule a move out.
_LATER_QUESTION = 0.5  # At the root so many moves might work that the guess is too hopeful, so it is scaled by this.
_MOST_SKIPPED = 0.5  # A task doesn't skip over moves that are likelier than this to work.


def _of_yes_and_no(yes: float) -> tuple[float, float]:
    yes = _NEVER_SURE if yes < _NEVER_SURE else 1 - _NEVER_SURE if yes > 1 - _NEVER_SURE else yes
    return yes, 1 - yes


class Goal:
    """The question whether the margin at a node is at least `target`, with guesses at its answer and its cost."""

    __slots__ = ("chances", "is_busy", "is_stale", "node", "nodes", "options", "parents", "target", "urgency", "wanted")

    def __init__(self, node: Node, target: int, chance: float, nodes: float) -> None:
        self.node = node
        self.target = target
        self.wanted = node.position.to_move == "first"  # This answer suits the player to move.
        self.chances = _of_yes_and_no(chance)  # These are (yes, no), so `chances[wanted]` is the chance of failure.
        self.nodes = nodes  # About this many are left to search.
        self.options: list[Goal] | None = None  # Once it is split, these are the open goals of its moves, in order.
        self.parents: list[Goal] = []  # These open goals have it as an option.
        self.urgency = 1.0  # If this goal is needed, the likeliest idle probe below it is needed with this chance.
        self.is_busy = False
        self.is_stale = False  # If so, its guesses must be recomputed from those of its options.


class Siblings(NamedTuple):
    """The goals for several moves from one position, which one worker searches in turn."""

    goals: list[Goal]
    enough: bool  # This answer to one of them makes the rest needless.


class Agenda:
    def __init__(
        self, tree: BoundsTree, estimator: Estimator, on_split: Callable[[Node], None], nodes: float, depth: int = 1
    ) -> None:
        """`nodes` is the guessed cost of one probe of the root. Only positions `depth` or more moves on are probed."""
        self._tree = tree
        self._estimator = estimator
        self._on_split = on_split
        self._first_ply = tree.root.position.ply + depth
        self._goals: dict[Node, dict[int, Goal]] = {}
        self._wanted = {tree.root: nodes}  # These nodes' margins are asked for, and a probe of each costs so much.
        self._roots: dict[tuple[Node, int], Goal] = {}
        self._dropped: list[Goal] = []

    @property
    def nodes_left(self) -> float:
        return sum(likelihood * goal.nodes for likelihood, goal in self._questions())

    def want_every_move(self, nodes_of: Callable[[State], float]) -> None:
        """Ask for the margin after each of the root's moves. `nodes_of` guesses the cost of a probe of a position."""
        self.split(self._tree.root)
        _, *children = self._tree.root_and_moves()
        self._wanted = {child: nodes_of(child.position) for child in children}

    def is_open(self, goal: Goal) -> bool:
        """Return whether the goal's answer is unknown, and could still matter."""
        return self._goals.get(goal.node, {}).get(goal.target) is goal

    def take(self, size: float, least: float = 0) -> Siblings | None:
        """Return the goals likeliest to be needed, about `size` nodes in all, or None if that chance is ≤ `least`."""
        while True:
            likelihood, goal = max(self._questions(), key=lambda each: each[0] * each[1].urgency, default=(0, None))
            if goal is None or likelihood * goal.urgency <= least:
                return None
            parent = None
            while goal.options is not None:
                parent = goal
                goal = _most_urgent(goal)
            if not self._must_split(goal, size):
                break
            self.split(goal.node)
            if self.is_open(goal):
                self._open_options(goal)
        goals = [goal] if parent is None else self._with_later_moves(parent, goal, size)
        for each in goals:
            each.is_busy = True
            _make_stale(each)
        return Siblings(goals, parent is None or parent.wanted)

    def release(self, goals: Iterable[Goal]) -> None:
        """Take back goals whose task has ended. Those that are still open may be handed out again."""
        for goal in goals:
            goal.is_busy = False
            _make_stale(goal)

    def take_dropped(self) -> list[Goal]:
        """Return the goals that workers are searching, and that have become needless since the last call."""
        dropped = self._dropped
        self._dropped = []
        return dropped

    def learn(self, node: Node, bounds: Bounds) -> None:
        self._close(self._tree.learn(node, bounds))

    def split(self, node: Node) -> None:
        if node.children is None:
            self._on_split(node)
            self._close(self._tree.split(node))

    def _questions(self) -> Iterator[tuple[float, Goal]]:
        """Yield the goals at the nodes whose margins are asked for, each with the chance that it is needed."""
        for node in self._wanted:
            if not node.is_exact:
                middle = self._tree.target_at(node)
                first = self._root_goal(node, middle)
                yield 1, first
                for chance, target in (first.chances[False], middle + 1), (first.chances[True], middle - 1):
                    if node.answer(target) is None:
                        yield chance * _LATER_QUESTION, self._root_goal(node, target)

    def _root_goal(self, node: Node, target: int) -> Goal:
        if (node, target) not in self._roots:
            chance = 0.8 if target <= node.position.lead else 0.2
            self._roots[node, target] = self._goal(node, target, chance, self._wanted[node])
        goal = self._roots[node, target]
        if goal.options is None and goal.node.children:  # The guesses for its moves are better than its own.
            self._open_options(goal)
        return _refreshed(goal)

    def _goal(self, node: Node, target: int, chance: float, nodes: float) -> Goal:
        goals = self._goals.setdefault(node, {})
        if target not in goals:
            goals[target] = Goal(node, target, chance, nodes)
        return goals[target]

    def _must_split(self, goal: Goal, size: float) -> bool:
        return goal.node.children is not None or goal.nodes > size or goal.node.position.ply < self._first_ply

    def _open_options(self, goal: Goal) -> None:
        assert goal.node.children
        children = goal.node.children
        goal.options = []
        after = {move: child.position for move, child in children.items()}
        own_chance = 1 - goal.chances[goal.wanted]
        guesses = guesses_after(goal.node.position, after, goal.target, self._estimator, own_chance, goal.nodes)
        for move, chance, nodes in guesses:
            if children[move].answer(goal.target) is None:
                option = self._goal(children[move], goal.target, chance if goal.wanted else 1 - chance, nodes)
                option.parents.append(goal)
                goal.options.append(option)
        _make_stale(goal)

    def _with_later_moves(self, parent: Goal, first: Goal, size: float) -> list[Goal]:
        """Return a goal and the later siblings that fit in its task. A worker stops at the first move that works."""
        assert parent.options
        goals = []
        nodes = 0.0
        wanted = parent.wanted
        likelihood = unskipped = 1.0
        for goal in parent.options[parent.options.index(first) :]:
            if goal.is_busy or self._must_split(goal, size):
                unskipped *= goal.chances[wanted]
                if unskipped < _MOST_SKIPPED:
                    break
            elif (nodes := nodes + likelihood * goal.nodes) > size:
                break
            else:
                goals.append(goal)
                likelihood *= goal.chances[wanted]
        return goals

    def _close(self, moved: list[Node]) -> None:
        for node in moved:
            for goal in list(self._goals.get(node, {}).values()):
                if node.answer(goal.target) is not None:
                    self._drop(goal)

    def _drop(self, goal: Goal) -> None:
        """Remove a goal that is answered or needless, and all the goals below it that no other goal needs."""
        goals = self._goals[goal.node]
        del goals[goal.target]
        if not goals:
            del self._goals[goal.node]
        if goal.is_busy:
            self._dropped.append(goal)
        for parent in goal.parents:
            assert parent.options
            parent.options.remove(goal)
            _make_stale(parent)
        for option in goal.options or ():
            option.parents.remove(goal)
            if not option.parents:
                self._drop(option)
        goal.parents = []
        goal.options = None


def _make_stale(goal: Goal) -> None:
    if not goal.is_stale:
        goal.is_stale = True
        for parent in goal.parents:
            _make_stale(parent)


def _refreshed(goal: Goal) -> Goal:
    """Return the goal, after recomputing its chances, cost and urgency from its children's if they have changed."""
    if not goal.is_stale:
        return goal
    goal.is_stale = False
    if goal.options is None:
        goal.urgency = float(not goal.is_busy)
        return goal
    wanted = goal.wanted
    likelihood = 1.0  # This is the chance that every earlier option fails.
    nodes = urgency = 0.0
    for option in goal.options:
        if option.is_stale:
            _refreshed(option)
        nodes += likelihood * option.nodes
        if likelihood > urgency and likelihood * option.urgency > urgency:
            urgency = likelihood * option.urgency
        likelihood *= option.chances[wanted]
    goal.nodes = nodes
    goal.urgency = urgency
    goal.chances = _of_yes_and_no(1 - likelihood if wanted else likelihood)
    return goal


def _most_urgent(goal: Goal) -> Goal:
    assert goal.options
    wanted = goal.wanted
    likelihood = 1.0
    for option in goal.options:
        if likelihood * option.urgency == goal.urgency:
            break
        likelihood *= option.chances[wanted]
    return option
