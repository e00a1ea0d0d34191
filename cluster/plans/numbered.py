"""A job of very many small items, each of which gives numbered rows. Nothing is kept for an item but a few numbers."""

from abc import abstractmethod
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np

from mijnlieff.base.errors import MijnlieffError
from mijnlieff.results.store.folder import NewRows
from mijnlieff.results.store.numbered import NumberedRun
from mijnlieff.results.store.pages import Pages, table_of
from mijnlieff.results.store.run import Run
from mijnlieff.results.store.schema import Job

from ..engines import Engine
from ..tasks import Done, Task
from .interface import Plan, Status

_TASK_SECONDS, _LEAST_SECONDS = 0.5, 0.05  # against the 3 ms that a task costs
_TASKS_A_CORE = 4  # in the work that is left, so that the cores finish together
_ROWS_A_TABLE = 20_000

Batch = list[int]
Row = Sequence[Any]


class NumberedPlan(Plan):
    """An item is known by the index of its first row. Tasks start small, and are sized by what earlier ones took."""

    def __init__(self, job: Job, engine: Engine) -> None:
        super().__init__(job, engine)
        self._pages = Pages(job.schema)
        self._new: list[Row] = []
        self._handed_back: deque[Batch] = deque()
        self._running: dict[Task, Batch] = {}
        self._next = 0  # of the items
        self._seconds = 0.0

    @abstractmethod
    def task_for(self, batch: Batch) -> Task: ...

    @abstractmethod
    def rows_of(self, item: int, result: Any) -> Iterable[Row]: ...

    def settle(self, stored: Run | None, cores: Callable[[], int]) -> None:
        if isinstance(stored, NumberedRun):
            self._pages = stored.pages

    def deal(self, expected: int, efforts: np.ndarray, ready: Iterable[Row] = ()) -> None:
        """`efforts` has a guess in seconds at each row that is an item's first, and 0 elsewhere."""
        self._is_held = self._pages.holds(expected)
        self._ready = (row for row in ready if not self._is_held[row[0]])
        self._efforts, self._items = efforts, np.flatnonzero(efforts)
        self._ends = np.cumsum(efforts[self._items])
        total, longest = float(efforts.sum()), float(efforts.max(initial=0))
        self._status = Status(len(self._pages), expected, 0, total, longest, self._pages.nodes)

    @property
    def status(self) -> Status:
        return self._status

    @property
    def is_done(self) -> bool:
        return not (self._running or self._handed_back or self._next < len(self._items))

    def next_task(self, cores: int) -> Task | None:
        if not (batch := self._handed_back.popleft() if self._handed_back else self._next_batch(cores)):
            return None
        task = self.task_for(batch)
        self._running[task] = batch
        return task

    def _next_batch(self, cores: int) -> Batch:
        if (first := self._next) == len(self._items):
            return []
        dealt, done = self._ends[first - 1] if first else 0, self._status.effort_done
        pace = self._seconds / done if done and self._seconds else 1
        seconds = min(_TASK_SECONDS, max(_LEAST_SECONDS, pace * (self._ends[-1] - dealt) / (_TASKS_A_CORE * cores)))
        effort = min(seconds / pace, done)  # a few items say little of the pace
        self._next = max(first + 1, int(np.searchsorted(self._ends, dealt + effort, "right")))
        return list(self._items[first : self._next].tolist())

    def record(self, task: Task, done: Done) -> None:
        batch, count = self._running.pop(task), len(done.subtrees)
        if batch[count:]:  # someone else stopped it
            self._handed_back.append(batch[count:])
        before = len(self._new)
        for item, (result, _, seconds) in zip(batch, done.subtrees, strict=False):
            self._new += self.rows_of(item, result)
            self._seconds += seconds
        so_far, effort = self._status, float(self._efforts[batch[:count]].sum())
        self._status = so_far._replace(
            rows=so_far.rows + len(self._new) - before, effort_done=so_far.effort_done + effort
        )

    def retry(self, task: Task, error: MijnlieffError) -> None:
        if len(batch := self._running.pop(task)) == 1:
            raise MijnlieffError(f"the {self.job.kind.row_name} of row {batch[0]:,} keeps failing: {error}")
        self._handed_back += [batch[: len(batch) // 2], batch[len(batch) // 2 :]]  # to find which ends its worker

    def take_new_rows(self) -> NewRows:
        rows, self._new = self._new, []
        if not rows:
            return {}
        self._pages.add(table := table_of(self.job.schema, rows))
        self._status = self._status._replace(nodes=self._pages.nodes)
        return table

    def rows(self) -> Pages:
        """Those that took no task are made only now."""
        for row in self._ready:
            self._new.append(row)
            if len(self._new) == _ROWS_A_TABLE:
                self.take_new_rows()
        self.take_new_rows()
        return self._pages
