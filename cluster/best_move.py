"""Proves a position's margin and one best move on this machine's cores, using and adding to what an oracle knows."""

from collections.abc import Callable, Sequence

from mijnlieff.analysis.oracle import Oracle
from mijnlieff.base.stopping import raise_if_stopped
from mijnlieff.core.bounds import Bounds
from mijnlieff.core.state import State
from mijnlieff.jobs.prove import Prove, ProvePlan
from mijnlieff.jobs.rows import Subtree
from mijnlieff.proof.tree import BoundsTree, Node

from .loop import run_unstored
from .progress import Progress


def prove_a_best_move(position: State, oracle: Oracle, on_news: Callable[[], None] = lambda: None) -> None:
    """Search until a best move is proved or the thread is told to stop. Each proved bound is saved in `oracle`."""
    job = Prove((position.rules,), position.text)
    run_unstored(job, _OraclePlan(job, oracle, on_news), _StoppableProgress(is_shown=False))


class _OraclePlan(ProvePlan):
    def __init__(self, job: Prove, oracle: Oracle, on_news: Callable[[], None]) -> None:
        super().__init__(job)
        self._oracle = oracle
        self._on_news = on_news

    def fold(self, rows: Sequence[Subtree]) -> BoundsTree:
        root = self.job.roots[0]
        known = self._oracle.known(root)

        def given(position: State) -> Bounds:
            # A known lower bound for the player to move doesn't say which move achieves it, so it is proved again.
            return known.ceiling_of(root.to_move) if position is root else self._oracle.known(position)

        if root.to_move == "first" and known.at_least is not None:
            return BoundsTree(root, given, known.at_least)
        if root.to_move == "second" and known.at_most is not None:
            return BoundsTree(root, given, known.at_most + 1)
        return BoundsTree(root, given, self._oracle.searchers(root.rules).first_target(root))

    def note(self, node: Node, row: Subtree) -> None:
        super().note(node, row)
        above = {node}
        while above:
            for each in above:
                self._oracle.remember(each.position, each.bounds)
            above = {parent for each in above for parent in each.parents}
        self._on_news()


class _StoppableProgress(Progress):
    def show(self, nodes_in_flight: int = 0) -> None:
        raise_if_stopped()
