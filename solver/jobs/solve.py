"""The job `solve`: the exact margin of every position at one depth."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from mijnlieff.core.bounds import Bounds
from mijnlieff.core.game import Game
from mijnlieff.core.players import sign_of, winner_of
from mijnlieff.core.searcher import Solved
from mijnlieff.core.state import State
from mijnlieff.display.terminal import after, table

from .job import Job, Results, Summary
from .listed import SubtreePlan
from .plan import Plan
from .rows import SUBTREE_COLUMNS, Rows, Subtree, cost_fault, subtree_row, value_fault
from .split import Leaf
from .task import Routine, Timed
from .tree import Tree

_MOST_TO_FOLD = 2000  # With more subtrees, folding them for the progress line would slow the job.
_REPLIES_SHOWN = 6


@dataclass(frozen=True)
class Solve(Job):
    name = "solve"
    row_type = Subtree
    columns = SUBTREE_COLUMNS
    default_depth = 2

    def plan(self) -> Plan:
        return SolvePlan(self)

    def faults(self, rows: Rows) -> Iterator[str | None]:
        return (cost_fault(row) or value_fault(row) for of_game in rows.values() for row in of_game)

    def fold(self, rows: Rows) -> dict[Game, Tree]:
        return {root.rules: Tree(root, rows[root.rules], self.depth) for root in self.roots}

    def is_finished(self, results: Results) -> bool:
        return all(tree.folded.is_exact for tree in results.trees.values())

    def summary(self, results: Results) -> Summary:
        tree = results.trees[self.game]
        margin = tree.value()
        text = f"With perfect play{after(self.moves)}: {self.game.in_words(margin)}."
        if self.depth and not tree.root.is_over:
            text += f"\n\n{_first_moves(tree)}"
        return Summary({"margin": margin, "winner": winner_of(margin), "depth": self.depth}, text)


class Solving(Routine):
    def search(self, position: State, question: None) -> Solved:
        return self.searcher.solve(position)


class SolvePlan(SubtreePlan[Solve]):
    routine = Solving

    def begin(self, stored: Rows, warm_up: Callable[[], None]) -> None:
        super().begin(stored, warm_up)
        self._found = list(stored[self.job.game])

    def row_of(self, leaf: Leaf, result: Timed) -> Subtree:
        margin, nodes, games = result.value
        row = subtree_row(
            leaf.moves, result, margin=margin, winner=winner_of(margin), copies=leaf.copies, nodes=nodes, games=games
        )
        if self._shows_bounds:
            self._found.append(row)
        return row

    def bounds(self) -> Bounds | None:
        root = self.job.roots[0]
        return Tree(root, self._found, self.job.depth).bounds(root) if self._shows_bounds else None

    @property
    def _shows_bounds(self) -> bool:
        return len(self.job.boards) == 1 and self.expected <= _MOST_TO_FOLD


def _first_moves(tree: Tree) -> str:
    """Return a table of the distinct moves from the root, best first."""
    root = tree.root
    children = [child for child, _ in root.distinct_children()]
    children.sort(key=lambda child: -sign_of(root.to_move) * tree.value(child))
    header = ["move" if root.ply else "first move", "result"]
    rows = [[child.moves[-1], root.rules.in_words(tree.value(child))] for child in children]
    if tree.depth > 1:
        header.append("winning replies")
        for row, child in zip(rows, children, strict=True):
            row.append(_winning_replies(tree, child))
    twins = "\nEach move stands for its mirror images too." if len(children) < len(root.legal_moves()) else ""
    return table(header, rows) + twins


def _winning_replies(tree: Tree, position: State) -> str:
    if position.is_over or position.passed:
        return "none: the game is over" if position.is_over else "none: the opponent must pass"
    side = sign_of(position.to_move)
    gains = {reply: side * tree.value(position.play(reply)) for reply in position.legal_moves()}
    winning = sorted((reply for reply, gain in gains.items() if gain > 0), key=lambda reply: -gains[reply])
    shown = " ".join(winning[:_REPLIES_SHOWN]) + (" ..." if len(winning) > _REPLIES_SHOWN else "")
    return f"{len(winning)} of {len(gains)}" + (f": {shown}" if winning else "")
