"""The plan of a count: exactly the subtrees that the published search would visit when run in sequence."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from mijnlieff.base.errors import MijnlieffError
from mijnlieff.core.game import Game
from mijnlieff.core.players import Winner
from mijnlieff.core.searcher import Searcher
from mijnlieff.core.state import State
from mijnlieff.results.store.kinds import COUNT
from mijnlieff.results.store.schema import Job, Rows, Subtree

from ..engines import WALKING, Result
from .listed import ListedPlan
from .split import Leaf

ENOUGH_SUBTREES = 2000  # their sizes differ widely, so it takes this many for the largest to be under 2% of the whole
_WALK_EFFORT = 8  # a walk takes about this many times as long as an exact search


class _Visit(NamedTuple):
    """A position above the subtrees."""

    position: State
    tried: list[str]  # the lines that the search goes on to
    is_won: bool  # whether the solver says that the last of them wins, and so ends the search here


class CountPlan(ListedPlan):
    def __init__(self, rules: Game, table_mb: float | None = None, enough: int = ENOUGH_SUBTREES) -> None:
        super().__init__(Job(COUNT, (rules,), table_mb=table_mb), WALKING, self._split)
        self._rules, self._search, self._enough = rules, rules.published_search(), enough
        self._visits: list[_Visit] = []

    def begin(self, stored: Rows, warm_up: Callable[[], None]) -> None:
        warm_up()
        super().begin(stored, warm_up)

    def _split(self) -> list[Leaf]:
        """Goes a ply deeper at a time, asking the fast solver where the search would stop at a win."""
        searcher = self._rules.searcher()
        frontier, self._visits = [self._rules.start()], []
        while len(frontier) < self._enough and not all(each.is_over for each in frontier):
            frontier = [child for each in frontier for child in self._tried(each, searcher)]
        self._winners = {each.text: searcher.winner(each) for each in frontier}
        return [Leaf(self._rules, each.text, 1, _WALK_EFFORT * each.effort()) for each in frontier]

    def row_of(self, leaf: Leaf, result: Result, started: float, seconds: float, host: str) -> Subtree:
        if (walked := result.bounds.winner) != (solved := self._winners[leaf.moves]):
            verdicts = f"the walk ({walked}) and the solver ({solved})"
            raise MijnlieffError(f"{verdicts} DISAGREE on who wins after {leaf.moves!r}: this is a bug")
        return super().row_of(leaf, result, started, seconds, host)

    def rows(self) -> Rows:
        rows = super().rows()
        self.check(rows[self._rules])
        return rows

    def check(self, rows: list[Subtree]) -> None:
        """Folds up the walks' own verdicts, which must put every cut-off where the solver did."""
        winners: dict[str, Winner | None] = {row.moves: row.winner for row in rows}
        for position, tried, is_won in reversed(self._visits):
            *earlier, last = found = [winners[line] for line in tried]
            if position.to_move in earlier or (position.to_move == last) != is_won:
                raise MijnlieffError(
                    f"the walks and the solver DISAGREE on the cut-off after {position.text!r}: this is a bug"
                )
            winners[position.text] = "draw" if "draw" in found and not is_won else last

    def _tried(self, position: State, searcher: Searcher) -> Iterator[State]:
        if position.to_move is None:
            yield position
            return
        tried = []
        for child in map(position.play, self._search.moves_in_order(position)):
            yield child
            tried.append(child.text)
            if is_won := searcher.probe(child, 1, position.to_move):
                break
        self._visits.append(_Visit(position, tried, is_won))
