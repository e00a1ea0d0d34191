"""The queue of a job's tasks, which sizes them, keeps track of those that run, and retries those that fail."""

from collections import deque
from collections.abc import Hashable
from math import sqrt

from mijnlieff.base.errors import MijnlieffError
from mijnlieff.jobs.plan import Plan
from mijnlieff.jobs.task import Batch, Done, Task

_TASKS_PER_CORE = 8  # The work left is cut this finely. Smaller tasks reuse fewer results; larger ones idle cores.
_LEAST_SECONDS = 0.05  # A task must outweigh the few milliseconds that Ray spends on it.
_DRIVER_SECONDS = 0.001  # The driver spends about this long on each task.


def task_seconds(plan: Plan, cores: int) -> float:
    """Return how long the next task should take. Tasks shrink with the work, so that the cores finish together."""
    left = plan.seconds_left
    # However many cores there are, handing out all the tasks should take no longer than one task does.
    driver_bound = sqrt(left * _DRIVER_SECONDS)
    least = max(_LEAST_SECONDS, plan.shortest_round / cores, driver_bound)
    return min(max(left / (_TASKS_PER_CORE * cores), least), plan.longest_task)


class TaskQueue:
    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self._handed_back: deque[Batch] = deque()
        self._running: dict[Task, Batch] = {}
        self._task_of: dict[Hashable, Task] = {}
        self._stopping: set[Task] = set()

    @property
    def in_flight(self) -> int:
        return len(self._running)

    def next_task(self, cores: int) -> Task | None:
        """Return the next task to submit, or None if there is nothing to do but wait for results."""
        if self._handed_back:
            batch: Batch | None = self._handed_back.popleft()
        else:
            backlog = (self.in_flight - len(self._stopping)) / cores - 1
            batch = self._plan.next_batch(task_seconds(self._plan, cores), backlog)
        if batch is None:
            return None
        self._running[batch.task] = batch
        self._task_of.update(dict.fromkeys(batch.items, batch.task))
        return batch.task

    def plan_ahead(self, cores: int) -> None:
        """Choose the first task without handing it out. A proof's guess of the work left is poor until then."""
        is_empty = not self._running and not self._handed_back
        if is_empty and (batch := self._plan.next_batch(task_seconds(self._plan, cores), backlog=-1)):
            self._handed_back.append(batch)

    def record(self, task: Task, done: Done) -> None:
        rest = self._plan.record(self._end(task), done)
        if rest.items:
            self._handed_back.appendleft(rest)

    def retry(self, task: Task, error: MijnlieffError) -> None:
        """Queue the two halves of a task that keeps crashing its worker, to isolate the position that causes it."""
        batch = self._end(task)
        if not self._is_needed(batch):
            return
        if len(batch.items) == 1:
            raise MijnlieffError(f"subtree {task.lines[0]!r} keeps failing: {error}")
        half = len(batch.items) // 2
        self._handed_back.extendleft([batch.part(half), batch.part(0, half)])

    def take_needless(self) -> list[Task]:
        """Return the running tasks whose results have become unnecessary since the last call."""
        touched = dict.fromkeys(filter(None, map(self._task_of.get, self._plan.take_dropped())))
        needless = [task for task in touched if not self._is_needed(self._running[task])]
        self._stopping.update(needless)
        return needless

    def _is_needed(self, batch: Batch) -> bool:
        return any(map(self._plan.is_needed, batch.items))

    def _end(self, task: Task) -> Batch:
        batch = self._running.pop(task)
        self._stopping.discard(task)
        for item in batch.items:
            del self._task_of[item]
        return batch
