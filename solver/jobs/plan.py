"""A plan decides what one job searches next. It knows nothing of files, or of where its tasks run."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable
from math import ceil
from typing import Any

from mijnlieff.core.bounds import Bounds
from mijnlieff.core.cost import CostGuess
from mijnlieff.core.game import Game

from .rows import Rows, column
from .task import Batch, Done, Routine, Timed

_SECONDS_PER_CORE = 20  # A core with less work than this is not worth starting.
_MOST_CORES = 1024


class Plan(ABC):
    """Chooses a job's next searches, and turns their results into rows.

    An *item* is any hashable value by which the plan identifies one search. *Effort* is guessed seconds on one core.
    """

    routine: type[Routine]
    longest_task: float = 1  # A task should take at most this many seconds, since a crash loses it.
    shortest_round: float = 0  # A task should take at least this many seconds, divided by the cores.
    searching_share = 1.0  # This share of the effort goes into searches, which are what count nodes.
    time_left = "about {} left"

    def __init__(self) -> None:
        self.expected = 0  # The finished run has this many rows; 0 means that this isn't known in advance.
        self.size = 0  # The run has this many rows so far.
        self.reused = 0  # This many of those rows come from an earlier run.
        self.nodes = 0
        self.effort_done = 0.0
        self.longest_effort = 0.0
        self._new_rows: Rows = {}

    def begin(self, stored: Rows, warm_up: Callable[[], None]) -> None:
        """Prepare to run, given the rows of any earlier attempt. Call `warm_up` before slow work, to start workers."""
        self.size = self.reused = sum(map(len, stored.values()))
        self.nodes = sum(column(stored, "nodes"))

    def preview(self, stored: Rows) -> None:
        """Prepare just enough for `cost_left`. A dry run calls this in place of `begin`."""
        self.begin(stored, lambda: None)

    def cost_left(self, error: float) -> CostGuess:
        """Guess the cost of the work that is left, if an effort may be `error` times too high or too low."""
        return CostGuess.of(self.effort_left, error)

    @property
    @abstractmethod
    def effort_left(self) -> float:
        """The guessed seconds of all the searches that are waiting or running."""

    @property
    def seconds_left(self) -> float:
        """The estimated seconds of work that are left, from which the size of the next task is chosen."""
        return self.effort_left

    @property
    def useful_cores(self) -> int:
        """How many cores the work that is left could keep busy."""
        return self.cores_for(self.effort_left)

    def cores_for(self, effort: float) -> int:
        """Return how many cores the work that is left could keep busy, if it took this effort."""
        cores = min(ceil(effort / _SECONDS_PER_CORE), _MOST_CORES)
        return max(1, min(cores, self.expected - self.size) if self.expected else cores)

    @property
    @abstractmethod
    def is_done(self) -> bool: ...

    @abstractmethod
    def tally(self) -> str:
        """Say how far the job has got, for the progress line."""

    def bounds(self) -> Bounds | None:
        """Return what is proved of the job's margin so far, if it has one and that is cheap to find."""
        return None

    @abstractmethod
    def next_batch(self, seconds: float, backlog: float) -> Batch | None:
        """Return a task of about `seconds` of work, or None if there is nothing to do but wait for results.

        `backlog` is the number of tasks per core that already wait for a core. It is negative while a core is idle.
        """

    def record(self, batch: Batch, done: Done) -> Batch:
        """Process a task's results, and return the unfinished part of the batch, which must be sent again."""
        for item, result in zip(batch.items, done.results, strict=False):
            self.learn(item, result)
        return batch.part(len(done.results))

    @abstractmethod
    def learn(self, item: Any, result: Timed) -> None:
        """Process the result of one search, and call `add` with each row that it gives."""

    def is_needed(self, item: Any) -> bool:
        """Return whether the result of a search that was sent to a worker is still needed."""
        return True

    def take_dropped(self) -> Iterable[Hashable]:
        """Return the items that were sent to workers, and whose results have become needless since the last call."""
        return ()

    def add(self, game: Game, row: Any) -> None:
        self._new_rows.setdefault(game, []).append(row)
        self.size += 1
        self.nodes += row.nodes

    def take_new_rows(self) -> Rows:
        """Return rows that are still to be stored. The caller asks again until there are none."""
        rows = self._new_rows
        self._new_rows = {}
        return rows

    def finish(self, rows: Rows) -> Rows:
        """Check all the run's rows, and return them as the finished file should have them."""
        return rows
