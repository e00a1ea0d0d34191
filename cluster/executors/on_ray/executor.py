"""The executor in the calling process. It only exchanges messages, so no call into Ray can block it."""

import pickle
import queue
import time
from dataclasses import replace
from functools import lru_cache
from itertools import count

from mijnlieff.base.errors import MijnlieffError
from mijnlieff.core.own import for_workers
from mijnlieff.jobs.task import Done, Task

from ...tasks import task_mb
from ..interface import Capacity, Executor, Failed, Finished
from .autoscaling import window
from .link import Link
from .messages import Demand, Reply, Status, Stop, Submit

SILENCE_SECONDS = 45  # A head that accepts connections may be silent for this long. Ray ends the driver at 60.
CORES_TO_COME = 64  # This size is assumed for a cluster that has no workers yet, unless `workers` is given.
_CHECK_SECONDS = 5  # After so long a silence, we check that the head still accepts connections.
_POLL_SECONDS = 0.2


class RayExecutor(Executor):
    def __init__(self, link: Link, most_in_flight: int | None) -> None:
        self.is_local = link.is_private
        self._link = link
        self._most_in_flight = most_in_flight
        self._for_workers = lru_cache(maxsize=16)(for_workers)  # The code is pickled again for each job.
        self._began = 0.0
        self._status: Status | None = None
        self._tasks: dict[int, Task] = {}
        self._task_ids: dict[Task, int] = {}
        self._numbers = count()
        self._demand = 0
        self._silence = 0.0  # Only seconds spent waiting count, so a suspended caller doesn't blame the head.

    def start(self) -> None:
        if not self._began:
            self._began = time.time()
            self._link.open()

    def capacity(self) -> Capacity:
        self.start()
        while self._status is None:
            self._listen(_POLL_SECONDS)
            if self._silence > self._link.patience:
                raise self._link.too_slow()
        status = self._status
        if self.is_local:  # A task in reserve for each core hides the round trip.
            return Capacity(status.cores or 1, 2 * max(4, status.cores), status.most_mb, status.has_free_core)
        cores = self._within_limit(status.cores)
        hoped_for = self._most_in_flight or (0 if cores else CORES_TO_COME)
        return Capacity(cores or 1, window(cores, self._demand), status.most_mb, status.has_free_core, hoped_for)

    def ask_for(self, cores: int) -> int:
        cores = 0 if self.is_local else self._within_limit(cores)
        if cores != self._demand:
            self._demand = cores
            self._link.requests.put(Demand(cores))
        return cores if self._status and cores > self._status.cores else 0

    def submit(self, task: Task) -> None:
        pickled = pickle.dumps(replace(task, game=self._for_workers(task.game)))
        task_id = self._task_ids[task] = next(self._numbers)
        self._tasks[task_id] = task
        self._link.requests.put(Submit(task_id, pickled, task_mb(task.game, task.table_mb), task.is_long))

    def stop(self, task: Task) -> None:
        if (task_id := self._task_ids.get(task)) is not None:
            self._link.requests.put(Stop(task_id))

    def next_result(self, timeout: float) -> Finished | Failed | None:
        answer = self._listen(timeout)
        if self._silence > _CHECK_SECONDS:
            self._link.check_head()
        if self._silence > SILENCE_SECONDS:
            raise MijnlieffError(f"lost the cluster: Ray's head has not answered for {SILENCE_SECONDS} s")
        if answer is None or (task := self._tasks.pop(answer.task_id, None)) is None:
            return None
        del self._task_ids[task]
        if isinstance(answer.outcome, MijnlieffError):
            return Failed(task, answer.outcome)
        return Finished(task, pickle.loads(answer.outcome) if answer.outcome else Done())

    def nodes_in_flight(self) -> int:
        searched = self._status.searched if self._status else {}
        return sum(nodes for task_id, nodes in searched.items() if task_id in self._tasks)

    def close(self) -> None:
        self._link.close()

    def _within_limit(self, cores: int) -> int:
        return min(cores, self._most_in_flight or cores)

    def _listen(self, timeout: float) -> Reply | None:
        """Wait for one event, and return it if it is a task's reply."""
        try:
            event = self._link.events.get(timeout=timeout)
        except queue.Empty:
            self._silence += timeout
            return None
        if isinstance(event, MijnlieffError):
            raise event
        if isinstance(event, Reply):
            return event
        if self._status is None:
            self.start_seconds = max(0, event.sent - self._began)
        self._status = event
        self._silence = 0
        return None
