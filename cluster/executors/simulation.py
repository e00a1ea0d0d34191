"""A simulated cluster: real probes run here one at a time, and a virtual clock says when each would have ended."""

import heapq
import time
from collections import deque
from functools import partial
from itertools import count
from typing import NamedTuple

from mijnlieff.base.stopping import StopToken
from mijnlieff.cluster.executors.interface import Capacity, Executor, Finished
from mijnlieff.cluster.tasks import Done, Task, Worker
from mijnlieff.proof.probe import Probed


class Overheads(NamedTuple):
    """In seconds, as measured on Ray."""

    dispatch: float  # for each task, outside the workers: charged as if one core did all of it
    round_trip: float  # for each task, on its core
    stop: float  # from the order until the core is free


class _Running(NamedTuple):
    ends: float
    task_id: int
    task: Task
    done: Done


class SimulatedExecutor(Executor):
    """The time that the caller spends between its calls is the driver's, and is charged as it is."""

    def __init__(self, cores: int, overheads: Overheads, slowdown: float = 1) -> None:
        """With a `slowdown`, a small job stands in for one whose searches take so many times as long."""
        self._cores, self._overheads, self._slowdown, self._worker = cores, overheads, slowdown, Worker()
        self._running: list[_Running] = []  # a heap
        self._waiting: deque[Task] = deque()
        self._arrived: deque[Finished] = deque()
        self._task_ids = count()
        self._left: float | None = None  # when the caller last had control, by the real clock
        self._dispatched = 0.0
        self.now = self.driver_seconds = self.busy_seconds = 0.0

    def capacity(self) -> Capacity:
        return Capacity(self._cores, window=2 * max(4, self._cores))

    def clock(self) -> float:
        self._charge_driver()
        self._left = time.perf_counter()
        return self.now

    def submit(self, task: Task) -> None:
        self._charge_driver()
        self._waiting.append(task)
        self._fill(self.now)
        self._left = time.perf_counter()

    def stop(self, task: Task) -> None:
        self._charge_driver()
        if task in self._waiting:
            self._waiting.remove(task)
            self._arrived.append(Finished(task, Done()))
        ends = self.now + self._overheads.stop
        self._running = [
            each._replace(ends=ends, done=_cut_short(each.done, ends))
            if each.task is task and each.ends > ends
            else each
            for each in self._running
        ]
        heapq.heapify(self._running)
        self._left = time.perf_counter()

    def next_result(self, timeout: float) -> Finished | None:
        self._charge_driver()
        if not self._arrived and self._running:
            self._advance(min(self.now + timeout, self._running[0].ends))
        self._left = time.perf_counter()
        return self._arrived.popleft() if self._arrived else None

    def nodes_in_flight(self) -> int:
        return 0

    def close(self) -> None:
        pass

    def _charge_driver(self) -> None:
        seconds = 0 if self._left is None else time.perf_counter() - self._left
        self.driver_seconds += seconds
        self._advance(self.now + seconds)

    def _advance(self, until: float) -> None:
        while self._running and self._running[0].ends <= until:
            ends, _, task, done = heapq.heappop(self._running)
            self.busy_seconds += sum(seconds for _, _, seconds in done.subtrees)
            self._arrived.append(Finished(task, done))
            self._fill(ends)
        self.now = until

    def _fill(self, now: float) -> None:
        while self._waiting and len(self._running) < self._cores:
            task = self._waiting.popleft()
            self._worker.load(task.engine, task.game, task.table_mb)  # a worker's start is not part of the search
            self._dispatched = max(now, self._dispatched) + self._overheads.dispatch
            clock, done, subtrees = self._dispatched, StopToken().run(partial(self._worker.run, task)), []
            for probed, _, seconds in done.subtrees:
                subtrees.append((probed, clock, seconds * self._slowdown))
                clock += seconds * self._slowdown
            ends = clock + self._overheads.round_trip
            heapq.heappush(self._running, _Running(ends, next(self._task_ids), task, done._replace(subtrees=subtrees)))


def _cut_short(done: Done, end: float) -> Done:
    subtrees = []
    for probed, started, seconds in done.subtrees:
        if started + seconds <= end:
            subtrees.append((probed, started, seconds))
        elif started < end:
            nodes = int(probed.nodes * (end - started) / seconds)
            subtrees.append((Probed("stopped", None, nodes, 0), started, end - started))
    return done._replace(subtrees=subtrees)
