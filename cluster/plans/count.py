"""The plan of a count: exactly the subtrees that the published search would visit when run in sequence."""

from collections.abc import Callable, Iterator

from mijnlieff.core.bounds import Bounds
from mijnlieff.core.errors import MijnlieffError
from mijnlieff.core.game import Game
from mijnlieff.core.players import Player
from mijnlieff.core.state import State
from mijnlieff.results.store.kinds import COUNT
from mijnlieff.results.store.schema import Job, Rows, Subtree
from mijnlieff.results.store.tree import SparseTree

from ..engines import WALKING
from .listed import ListedPlan
from .split import Leaf

ENOUGH_SUBTREES = 2000  # their sizes differ widely, so it takes this many for the largest to be under 2% of the whole
_WALK_EFFORT = 8  # a walk takes about this many times as long as an exact search

Wins = Callable[[State, Player], bool]  # whether this player wins from this position


class CountPlan(ListedPlan):
    def __init__(self, rules: Game, table_mb: float | None = None, enough: int = ENOUGH_SUBTREES) -> None:
        super().__init__(Job(COUNT, (rules,), table_mb=table_mb), WALKING, self._split)
        self._rules, self._search, self._enough = rules, rules.published_search(), enough

    def begin(self, stored: Rows, warm_up: Callable[[], None]) -> None:
        warm_up()
        super().begin(stored, warm_up)

    def _split(self) -> list[Leaf]:
        """Goes a ply deeper at a time, asking the fast solver where the search would stop at a win."""
        searcher = self._rules.searcher()
        frontier = [self._rules.start()]
        while len(frontier) < self._enough and not all(each.is_over for each in frontier):
            frontier = self._deepen(frontier, lambda position, player: searcher.probe(position, 1, player))
        claims = (Bounds.of_value(None, searcher.winner(each)) for each in frontier)
        return [
            Leaf(self._rules, each.text, 1, _WALK_EFFORT * each.effort(), claim)
            for each, claim in zip(frontier, claims, strict=True)
        ]

    def disagreement(self, leaf: Leaf, found: Bounds) -> str:
        verdicts = f"the walk ({found.winner}) and the solver ({leaf.claim.winner})"
        return f"{verdicts} DISAGREE on who wins after {leaf.moves!r}: this is a bug"

    def rows(self) -> Rows:
        rows = super().rows()
        self.check(rows[self._rules])
        return rows

    def check(self, rows: list[Subtree]) -> None:
        """Plans again from the walks' own verdicts, which must put every cut-off where the solver did."""
        tree = SparseTree(self._rules.start(), rows)
        frontier = [tree.root]
        for _ in range(tree.depth):
            frontier = self._deepen(frontier, lambda position, player: tree.winner(position) == player)
        if odd := {row.moves for row in rows} ^ {each.text for each in frontier}:
            raise MijnlieffError(
                f"the walks and the solver DISAGREE on whether the search visits {min(odd)!r}: this is a bug"
            )

    def _deepen(self, frontier: list[State], wins: Wins) -> list[State]:
        return [child for each in frontier for child in self._tried(each, wins)]

    def _tried(self, position: State, wins: Wins) -> Iterator[State]:
        if position.to_move is None:
            yield position
            return
        for child in map(position.play, self._search.moves_in_order(position)):
            yield child
            if wins(child, position.to_move):
                return
