"""The caller's side of Ray: it sends requests, takes answers, and never waits on Ray for longer than it chooses."""

import queue
import time
from itertools import count

from mijnlieff.base.errors import MijnlieffError
from mijnlieff.jobs.task import Done, Task

from ..interface import Capacity, Executor, Failed, Finished
from .link import Link
from .messages import Demand, Nodes, Reply, Request, Searched

SILENCE_SECONDS = 45  # from a head that still accepts connections; Ray itself ends the driver at 60
CORES_TO_COME = 64  # on a cluster with no workers yet, unless `workers` says
_CHECK_SECONDS = 5
_POLL_SECONDS = 0.2


class RayExecutor(Executor):
    def __init__(self, link: Link, most_in_flight: int | None) -> None:
        self.is_local = link.is_private
        self._link, self._most_in_flight = link, most_in_flight
        self._began: float | None = None
        self._nodes: Nodes | None = None
        self._tasks: dict[int, Task] = {}
        self._task_ids: dict[Task, int] = {}
        self._searched: dict[int, int] = {}
        self._numbers = count()
        self._demand = 0
        self._silence = 0.0  # counted in waits, so that a caller that was suspended doesn't blame the head

    def start(self) -> None:
        if self._began is None:
            self._began = time.time()
            self._link.open()

    def capacity(self) -> Capacity:
        self.start()
        while self._nodes is None:
            self._listen(_POLL_SECONDS)
            if self._silence > self._link.patience:
                raise self._link.too_slow()
        cores, most = max(1, self._nodes.cores), self._most_in_flight
        # A task in reserve for each core hides the round trip.
        window = most or 2 * max(4, cores)
        hoped_for = most or (0 if self._nodes.cores else CORES_TO_COME)
        return Capacity(min(cores, most or cores), window, self._nodes.most_mb, self._nodes.has_free_core, hoped_for)

    def ask_for(self, cores: int) -> None:
        cores = min(cores, self._most_in_flight or cores)
        if cores != self._demand and not self.is_local:
            self._demand = cores
            self._link.requests.put(Demand(cores))

    def submit(self, task: Task) -> None:
        task_id = self._task_ids[task] = next(self._numbers)
        self._tasks[task_id] = task
        self._link.requests.put(Request(task_id, task))

    def stop(self, task: Task) -> None:
        if (task_id := self._task_ids.get(task)) is not None:
            self._link.requests.put(Request(task_id, None))

    def next_result(self, timeout: float) -> Finished | Failed | None:
        answer = self._listen(timeout)
        if self._silence > _CHECK_SECONDS:
            self._link.check_head()
        if self._silence > SILENCE_SECONDS:
            raise MijnlieffError(f"lost the cluster: Ray's head has not answered for {SILENCE_SECONDS} s")
        if answer is None or (task := self._tasks.pop(answer.task_id, None)) is None:
            return None
        del self._task_ids[task]
        return Finished(task, answer.outcome) if isinstance(answer.outcome, Done) else Failed(task, answer.outcome)

    def nodes_in_flight(self) -> int:
        return sum(nodes for task_id, nodes in self._searched.items() if task_id in self._tasks)

    def close(self) -> None:
        self._link.close()

    def _listen(self, timeout: float) -> Reply | None:
        try:
            event = self._link.events.get(timeout=timeout)
        except queue.Empty:
            self._silence += timeout
            return None
        if isinstance(event, MijnlieffError):
            raise event
        if isinstance(event, Reply):
            return event
        if isinstance(event, Searched):
            self._searched = event.nodes
            return None
        if self._nodes is None and self._began is not None:
            self.start_seconds = max(0, event.sent - self._began)
        self._nodes, self._silence = event, 0
        return None
