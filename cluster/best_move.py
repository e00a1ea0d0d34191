"""Proves a position's margin and one best move on this machine's cores, from what an oracle knows and into it."""

from collections.abc import Callable

from mijnlieff.analysis.oracle import Oracle
from mijnlieff.base.stopping import raise_if_stopped
from mijnlieff.core.bounds import Bounds
from mijnlieff.core.state import State
from mijnlieff.proof.tree import BoundsTree, Node
from mijnlieff.results.store.schema import Rows, Subtree

from .executors.threads import ThreadExecutor
from .loop import run_unstored
from .plans.prove import ProvePlan
from .progress import Progress


def prove_a_best_move(position: State, oracle: Oracle, on_news: Callable[[], None] = lambda: None) -> None:
    """It obeys the caller's stop tokens. What it had proved by then stays with the oracle, for the next call."""
    run_unstored(_FromOracle(position, oracle, on_news), ThreadExecutor(None), _Obedient(is_shown=False))


class _FromOracle(ProvePlan):
    def __init__(self, root: State, oracle: Oracle, on_news: Callable[[], None]) -> None:
        super().__init__(root)
        self._oracle, self._on_news = oracle, on_news

    def _fold(self) -> BoundsTree:
        root, oracle = self._root, self._oracle
        known = oracle.known(root)

        def given(position: State) -> Bounds:
            """That the mover can get so much names no move that does, so that is to be proved again, and first."""
            return known.ceiling_of(root.to_move) if position is root else oracle.known(position)

        if root.to_move == "first" and known.at_least is not None:
            return BoundsTree(root, given, known.at_least)
        if root.to_move == "second" and known.at_most is not None:
            return BoundsTree(root, given, known.at_most + 1)
        return BoundsTree(root, given, oracle.searchers(root.rules).first_target(root))

    def _learn(self, node: Node, row: Subtree) -> None:
        super()._learn(node, row)
        above = {node}
        while above:
            for each in above:
                self._oracle.remember(each.position, each.bounds)
            above = {parent for each in above for parent in each.parents}
        self._on_news()

    def rows(self) -> Rows:
        return {}


class _Obedient(Progress):
    def show(self, nodes_in_flight: int = 0) -> None:
        raise_if_stopped()
