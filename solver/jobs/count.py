"""The job `count`: repeats the published search in parallel, and counts the games and positions that it visits."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from mijnlieff.base.errors import MijnlieffError
from mijnlieff.core.game import Game, Walked
from mijnlieff.core.searcher import Searcher
from mijnlieff.core.state import State
from mijnlieff.display.terminal import paragraphs, table

from .job import Job, Results, Summary
from .listed import SubtreePlan
from .plan import Plan
from .rows import SUBTREE_COLUMNS, Rows, Subtree, cost_fault, subtree_row, value_fault
from .split import Leaf
from .task import Routine, Timed
from .tree import Tree, lines_above

ENOUGH_SUBTREES = 2000  # Their sizes differ widely, so it takes this many for the largest to be under 2% of the whole.
_WALK_EFFORT = 8  # A walk takes about this many times as long as an exact search.
_WHAT_IT_COUNTS = (
    "That search tries moves in a fixed order and stops at each first win. Its positions are the empty board and one "
    "for each placement that it tries. Its games are the finished ones among them; they are not all possible games, "
    "which `mijnlieff census` counts."
)


@dataclass(frozen=True)
class Count(Job):
    name = "count"
    row_type = Subtree
    columns = (*SUBTREE_COLUMNS, "positions")
    added_columns = ("positions",)

    def plan(self) -> Plan:
        return CountPlan(self)

    def faults(self, rows: Rows) -> Iterator[str | None]:
        return (cost_fault(row) or value_fault(row) for row in rows[self.game])

    def fold(self, rows: Rows) -> dict[Game, Tree]:
        return {self.game: Tree(self.roots[0], rows[self.game], has_margins=False)}

    def is_finished(self, results: Results) -> bool:
        return results.trees[self.game].winner(self.roots[0]) is not None

    def summary(self, results: Results) -> Summary:
        rows = results.rows[self.game]
        first_move_games: Counter[str] = Counter()
        for row in rows:
            first_move_games[row.first_move] += row.games
        games = first_move_games.total()
        first_move_positions = _positions_by_first_move(self.roots[0], rows)
        positions = 1 + first_move_positions.total() if first_move_positions else None
        published = self.game.published_search().games
        matches = None if published is None else games == published
        winner = results.trees[self.game].winner(self.roots[0])
        facts = {
            "games": games,
            "positions": positions,
            "winner": winner,
            "matches_published": matches,
            "first_moves": first_move_games,
            "first_move_positions": first_move_positions,
        }

        comparison = {
            True: "which equals the count that Kate Morley published",
            False: f"which is NOT the published {published or 0:,}",
            None: "for which there is no published count",
        }
        visited = f"It visits {positions:,} positions." if positions else "This run was stored without its positions."
        shares = [
            (move, share, f"{share / games:.1%}", first_move_positions[move] if first_move_positions else "")
            for move, share in first_move_games.items()
        ]
        lines = [
            f"The search reaches {games:,} games, {comparison[matches]}.",
            visited,
            f"With perfect play: {'a draw' if winner == 'draw' else f'the {winner} player wins'}.\n",
            table(["first move", "games", "share", "positions"], shares, "<>>>") + "\n",
            paragraphs(_WHAT_IT_COUNTS),
        ]
        error = MijnlieffError("the count differs from the published one: this is a bug") if matches is False else None
        return Summary(facts, "\n".join(lines), error=error)


def _positions_by_first_move(root: State, rows: list[Subtree]) -> Counter[str] | None:
    """Count the positions that the search visits after each first move. Return None if a row lacks its count."""
    positions = Counter(line.partition(" ")[0] for line in lines_above(root, rows) if line)
    for row in rows:
        if row.positions is None:
            return None
        positions[str(row.first_move)] += row.positions
    return positions


class Walking(Routine):
    kernels = "walking"

    def __init__(self, game: Game, table_mb: float | None) -> None:
        self.game = game
        self._walk = game.published_search().walker()

    def search(self, position: State, question: None) -> Walked:
        return self._walk(position)


class _Visit(NamedTuple):
    """A position near the root, above the subtrees that workers search, and the moves that are tried in it."""

    position: State
    tried: list[str]  # These are the move sequences of the children that the search tries.
    is_won: bool  # The solver says that the last of them wins, and so ends the search here.


class CountPlan(SubtreePlan[Count]):
    routine = Walking

    def __init__(self, job: Count) -> None:
        super().__init__(job)
        self._search = job.game.published_search()
        self._visits: list[_Visit] = []

    def begin(self, stored: Rows, warm_up: Callable[[], None]) -> None:
        warm_up()
        super().begin(stored, warm_up)

    def list_leaves(self) -> list[Leaf]:
        """Expand the published search's tree until it has enough leaves. The fast solver predicts its cut-offs."""
        game = self.job.game
        searcher = game.searcher()
        frontier = [game.start()]
        while len(frontier) < ENOUGH_SUBTREES and not all(each.is_over for each in frontier):
            frontier = [child for each in frontier for child in self._tried(each, searcher)]
        self._winners = {each.text: searcher.winner(each) for each in frontier}
        return [Leaf(game, each.text, 1, _WALK_EFFORT * each.effort()) for each in frontier]

    def row_of(self, leaf: Leaf, result: Timed) -> Subtree:
        walked: Walked = result.value
        if walked.winner != (solved := self._winners[leaf.moves]):
            verdicts = f"the walk ({walked.winner}) and the solver ({solved})"
            raise MijnlieffError(f"{verdicts} DISAGREE on who wins after {leaf.moves!r}: this is a bug")
        return subtree_row(leaf.moves, result, margin=None, copies=1, **walked._asdict())

    def finish(self, rows: Rows) -> Rows:
        """Check by minimax that the workers' results confirm each cut-off that the fast solver predicted."""
        winners = {row.moves: row.winner for row in rows[self.job.game]}
        for position, tried, is_won in reversed(self._visits):
            *earlier, last = found = [winners[line] for line in tried]
            if position.to_move in earlier or (position.to_move == last) != is_won:
                where = f"the cut-off after {position.text!r}"
                raise MijnlieffError(f"the walks and the solver DISAGREE on {where}: this is a bug")
            winners[position.text] = "draw" if "draw" in found and not is_won else last
        return super().finish(rows)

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
