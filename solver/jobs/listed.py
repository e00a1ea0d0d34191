"""Plans for jobs that know all their searches in advance."""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from itertools import takewhile
from random import Random
from typing import Any, Generic, TypeVar

import numpy as np

from mijnlieff.base.stopping import StopToken
from mijnlieff.base.wording import counted
from mijnlieff.core.game import Game

from .job import Job
from .plan import Plan
from .rows import Rows, column
from .split import Leaf, split
from .task import Batch, Done, Task, Timed

MAX_ROWS = 10_000_000
_LONG_SECONDS = 0.5  # This applies to the guessed time, which can be several times too low.
_SMALL_SECONDS = 0.05  # Subtrees below this size share tasks, so their order by size doesn't matter.
_LEAST_EFFORT = 1e-5  # Even a finished game takes a moment.

_Job = TypeVar("_Job", bound=Job)


class ListPlan(Plan, Generic[_Job]):
    """A plan whose work items are integers, run in a fixed order. It keeps them in arrays, as there may be millions."""

    def __init__(self, job: _Job) -> None:
        super().__init__()
        self.job = job
        self._handed_out = 0
        self._learnt = 0
        self._seconds = 0.0

    def line_up(self, items: np.ndarray, efforts: np.ndarray) -> None:
        """Set the items to search, in order. `efforts` is indexed by item. A subclass calls this from `begin`."""
        self._items = items
        self._efforts = efforts
        self._effort_before = np.concatenate([[0], np.cumsum(efforts[items])])
        self.longest_effort = float(efforts[items].max(initial=0))

    def missing_rows(self, stored: Rows) -> np.ndarray:
        """Return a mask of the expected rows that aren't stored, for a job whose rows have an `index`."""
        is_missing = np.ones(self.expected, bool)
        is_missing[np.fromiter(column(stored, "index"), int)] = False
        return is_missing

    @abstractmethod
    def line_of(self, item: int) -> str:
        """Return the moves that lead to an item's position."""

    def question_of(self, item: int) -> Any:
        return None

    def game_of(self, item: int) -> Game:
        return self.job.game

    @property
    def effort_left(self) -> float:
        return 0 if self.is_done else float(self._effort_before[-1]) - self.effort_done

    @property
    def seconds_left(self) -> float:
        return self._pace * float(self._effort_before[-1] - self._effort_before[self._handed_out])

    @property
    def is_done(self) -> bool:
        return self._learnt == len(self._items)

    def tally(self) -> str:
        return f"{self.size:,} of {counted(self.expected, self.job.row_name)}"

    def next_batch(self, seconds: float, backlog: float) -> Batch | None:
        first = self._handed_out
        if first == len(self._items):
            return None
        # A few items say little about the real speed, so no task is larger than all the work that is done.
        effort = min(seconds / self._pace, self.effort_done)
        fitting = int(np.searchsorted(self._effort_before, self._effort_before[first] + effort, "right")) - 1
        items = self._items[first : max(fitting, first + 1)].tolist()
        game = self.game_of(items[0])
        items = list(takewhile(lambda item: self.game_of(item) is game, items))
        self._handed_out += len(items)
        lines = list(map(self.line_of, items))
        questions = list(map(self.question_of, items))
        is_long = bool(self._efforts[items[0]] > _LONG_SECONDS)
        return Batch(Task(self.routine, game, self.job.table_mb, lines, questions, is_long), items)

    def record(self, batch: Batch, done: Done) -> Batch:
        self._learnt += len(done.results)
        self._seconds += sum(result.seconds for result in done.results)
        self.effort_done += float(self._efforts[np.array(batch.items[: len(done.results)], int)].sum())
        return super().record(batch, done)

    @property
    def _pace(self) -> float:
        """The ratio of the real time to the guessed time, over the items that are done."""
        return self._seconds / self.effort_done if self._seconds else 1


class SubtreePlan(ListPlan[_Job]):
    """A plan that searches a list of positions, the costliest first, and makes one result row for each."""

    def list_leaves(self) -> Sequence[Leaf]:
        """Return all the positions that the job must search. By default they are all those at the job's depth."""
        return split(self.job.roots, self.job.depth or 0)

    @abstractmethod
    def row_of(self, leaf: Leaf, result: Timed) -> Any: ...

    def begin(self, stored: Rows, warm_up: Callable[[], None]) -> None:
        super().begin(stored, warm_up)
        self.leaves = StopToken().run(self.list_leaves)
        self.expected = len(self.leaves)
        done = {(game, row.moves) for game, rows in stored.items() for row in rows}
        is_missing = np.array([(leaf.game, leaf.moves) not in done for leaf in self.leaves])
        self.size = self.reused = self.expected - int(is_missing.sum())

        efforts = np.maximum([leaf.effort for leaf in self.leaves], _LEAST_EFFORT)
        size_classes = np.round(np.log2(np.maximum(efforts, _SMALL_SECONDS)))
        # A board's subtrees stay together, since a worker takes a moment to change its rules.
        board_numbers = {game: number for number, game in enumerate(self.job.boards)}
        boards = [board_numbers[leaf.game] for leaf in self.leaves]
        # Similar positions' guesses tend to be wrong in the same way, so the shuffle spreads them over the tasks.
        shuffle = Random(0).sample(range(self.expected), self.expected)
        order = np.lexsort(np.array([shuffle, boards, -size_classes]))
        self.line_up(order[is_missing[order]], efforts)

    def line_of(self, item: int) -> str:
        return self.leaves[item].moves

    def game_of(self, item: int) -> Game:
        return self.leaves[item].game

    def learn(self, item: int, result: Timed) -> None:
        leaf = self.leaves[item]
        self.add(leaf.game, self.row_of(leaf, result))

    def finish(self, rows: Rows) -> Rows:
        by_moves = {game: {row.moves: row for row in of_game} for game, of_game in rows.items()}
        in_order: Rows = {game: [] for game in self.job.boards}
        for leaf in self.leaves:
            in_order[leaf.game].append(by_moves[leaf.game][leaf.moves])
        return in_order
