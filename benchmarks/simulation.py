"""Simulate a proof on a cluster. The real plan runs, and a virtual clock says when each recorded probe would end."""

import contextlib
import heapq
import tempfile
import time
from collections import deque
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from itertools import count
from pathlib import Path
from statistics import median
from typing import NamedTuple

import psutil

from mijnlieff import Rules
from mijnlieff.cluster.executors import make_executor
from mijnlieff.cluster.executors.interface import Capacity, Executor, Finished
from mijnlieff.cluster.executors.limits import usable_cores
from mijnlieff.cluster.loop import run_job
from mijnlieff.cluster.progress import Progress
from mijnlieff.cluster.settings import Settings
from mijnlieff.core.state import State
from mijnlieff.jobs.prove import Probing, Prove, ProvePlan
from mijnlieff.jobs.task import Done, Task, Timed
from mijnlieff.proof.probe import Probed, Question
from mijnlieff.results import Run, read_run

from . import Section
from .recording import Recording
from .searches import TEN_TILES

INSTANT_TASKS = 1000  # The dispatch time is the mean over this many tasks.
_TINY_TASK_NODES = 2000
# No task is taken to end sooner than this after it starts. Meanwhile others start, and this machine can search several.
_LEAST_SECONDS = 0.02


class Overheads(NamedTuple):
    """The seconds that Ray adds to each task."""

    dispatch: float  # This is spent outside the workers, and charged as if one core did all of it.
    round_trip: float  # The task's own core waits for this long.
    stop: float  # This runs from a request to stop until the core is free.


class _Running(NamedTuple):
    ends: float  # Until its probes are known, this is the earliest that it can end.
    task_id: int
    task: Task
    started: float
    probes: Future[list[Probed]]
    done: Done | None = None


class SimulatedExecutor(Executor):
    """A cluster with a virtual clock. The processor time between calls is the driver's, and advances that clock."""

    def __init__(self, cores: int, overheads: Overheads, node_rate: float, recording: Recording | None = None) -> None:
        """Each core searches `node_rate` nodes a second. With a low rate, a small job can stand in for a large one."""
        self._cores = cores
        self._overheads = overheads
        self._node_rate = node_rate
        self._recording = recording or Recording()
        self._searchers = ThreadPoolExecutor(usable_cores())
        self._running: list[_Running] = []  # This is a heap.
        self._waiting: deque[Task] = deque()
        self._arrived: deque[Finished] = deque()
        self._task_ids = count()
        self._returned_at: float | None = None  # This is when the last call returned, in processor time.
        self._dispatched_at = 0.0
        self.now = 0.0
        self.driver_seconds = 0.0
        self.busy_seconds = 0.0

    def capacity(self) -> Capacity:
        return Capacity(self._cores, window=2 * max(4, self._cores))

    def clock(self) -> float:
        self._charge_driver()
        self._returned_at = time.thread_time()
        return self.now

    def submit(self, task: Task) -> None:
        self._charge_driver()
        self._waiting.append(task)
        self._fill(self.now)
        self._returned_at = time.thread_time()

    def stop(self, task: Task) -> None:
        self._charge_driver()
        if task in self._waiting:
            self._waiting.remove(task)
            self._arrived.append(Finished(task, Done()))
        ends = self.now + self._overheads.stop
        for place, each in enumerate(self._running):
            if each.task is task and (each := self._with_results(each)).ends > ends and each.done:
                self._running[place] = each._replace(ends=ends, done=_cut_short(each.done, ends))
        heapq.heapify(self._running)
        self._returned_at = time.thread_time()

    def next_result(self, timeout: float) -> Finished | None:
        self._charge_driver()
        deadline = self.now + timeout
        while not self._arrived and self._running and self.now < deadline:
            self._advance(min(deadline, self._running[0].ends))
        self._returned_at = time.thread_time()
        return self._arrived.popleft() if self._arrived else None

    def nodes_in_flight(self) -> int:
        return 0

    def close(self) -> None:
        self._searchers.shutdown(cancel_futures=True)
        self._recording.save()

    def _charge_driver(self) -> None:
        seconds = 0 if self._returned_at is None else time.thread_time() - self._returned_at
        self.driver_seconds += seconds
        self._advance(self.now + seconds)

    def _advance(self, until: float) -> None:
        while self._running and self._running[0].ends <= until:
            running = heapq.heappop(self._running)
            if running.done is None:
                heapq.heappush(self._running, self._with_results(running))
                continue
            self.busy_seconds += sum(result.seconds for result in running.done.results)
            self._arrived.append(Finished(running.task, running.done))
            self._fill(running.ends)
        self.now = until

    def _fill(self, now: float) -> None:
        """Start waiting tasks on the free cores."""
        while self._waiting and len(self._running) < self._cores:
            task = self._waiting.popleft()
            started = self._dispatched_at = max(now, self._dispatched_at) + self._overheads.dispatch
            probes = self._searchers.submit(self._recording.run, task)
            heapq.heappush(
                self._running, _Running(started + _LEAST_SECONDS, next(self._task_ids), task, started, probes)
            )

    def _with_results(self, running: _Running) -> _Running:
        """Wait for a task's probes to be searched or replayed, and return it with its results and its true end."""
        clock = running.started
        results = []
        for probed in running.probes.result():
            results.append(Timed(probed, clock, probed.nodes / self._node_rate, "simulated"))
            clock += results[-1].seconds
        return running._replace(ends=max(running.ends, clock + self._overheads.round_trip), done=Done(results))


def _cut_short(done: Done, end: float) -> Done:
    """Return the results that a task would have had if it had been stopped at the time `end`."""
    results = []
    for result in done.results:
        if result.started + result.seconds <= end:
            results.append(result)
        elif (seconds := end - result.started) > 0:
            nodes = int(result.value.nodes * seconds / result.seconds)
            results.append(result._replace(value=Probed("stopped", None, nodes, 0), seconds=seconds))
    return done._replace(results=results)


def run_proof(root: State, executor: Executor, folder: Path, node_rate: float) -> Run:
    """Run a proof whose plan expects each core to search `node_rate` nodes a second, until it has measured that."""

    class PacedProve(Prove):
        def plan(self) -> ProvePlan:
            return ProvePlan(self, node_rate)

    return run_job(PacedProve((root.rules,), root.text), Settings(folder, progress=False), executor)


def proof_in_tasks_of(nodes: int, root: State, patience: float = ProvePlan.patience) -> Prove:
    """Return a proof whose tasks all have one size. Tiny tasks make many rows from a small game."""

    class FixedPlan(ProvePlan):
        def nodes_in(self, seconds: float) -> float:
            return nodes

    class FixedProve(Prove):
        def plan(self) -> ProvePlan:
            return FixedPlan(self)

    FixedPlan.patience = patience
    return FixedProve((root.rules,), root.text)


def measure_overheads() -> Overheads:
    """Time probes that end at once, and the stopping of one that would take hours, on a local Ray with one worker."""
    instant = Task(Probing, Rules("5x5", TEN_TILES), None, [""], [Question(-99, 1, True)])
    endless = replace(instant, questions=[Question(1, 10**12, True)])
    with contextlib.closing(make_executor("ray", "local", 1)) as executor:

        def seconds_to_end(tasks: list[Task], stop_after: float = 0) -> float:
            for task in tasks:
                executor.submit(task)
            time.sleep(stop_after)
            began = time.perf_counter()
            for task in tasks:
                if stop_after:
                    executor.stop(task)
                while executor.next_result(1) is None:
                    pass
            return time.perf_counter() - began

        executor.capacity()  # This waits for Ray to start.
        seconds_to_end([instant])  # This loads the compiled code.
        cpu_before = _cpu_seconds_outside_workers()
        seconds_to_end([replace(instant) for _ in range(INSTANT_TASKS)])
        return Overheads(
            dispatch=(_cpu_seconds_outside_workers() - cpu_before) / INSTANT_TASKS,
            round_trip=median(seconds_to_end([instant]) for _ in range(100)),
            # The delay varies, so that the requests don't all fall at the same point of a polling interval.
            stop=median(seconds_to_end([endless], stop_after=0.2 + turn / 300) for turn in range(7)),
        )


def _cpu_seconds_outside_workers() -> float:
    """Return the CPU time of the driver and of Ray's own processes, which more cores would not share out."""
    caller = psutil.Process()
    processes = [each for each in (caller, *caller.children(recursive=True)) if not each.name().startswith("ray::")]
    return float(sum(used.user + used.system for used in map(psutil.Process.cpu_times, processes)))


def measure_driver(root: State, row_counts: tuple[int, ...]) -> Section:
    """Prove in tiny tasks, and note the driver's time and added memory as the run reaches each number of rows."""
    root.rules.searcher()  # Loaded now, the compiled code won't count as the driver's memory.
    executor = SimulatedExecutor(64, Overheads(0, 0, 0), root.rules.node_rate)
    process = psutil.Process()
    bytes_before = process.memory_info().rss
    measurements: list[dict[str, float]] = []

    class Watch(Progress):
        def show(self, nodes_in_flight: int = 0) -> None:
            if self.plan.size >= row_counts[len(measurements)]:
                added_mb = (process.memory_info().rss - bytes_before) / 2**20
                measurements.append({"rows": self.plan.size, "seconds": executor.driver_seconds, "mb": added_mb})
                if len(measurements) == len(row_counts):
                    raise StopIteration

    with tempfile.TemporaryDirectory() as folder:
        with contextlib.suppress(StopIteration):
            run_job(proof_in_tasks_of(_TINY_TASK_NODES, root), Settings(folder), executor, Watch(is_shown=False))
        began = time.perf_counter()
        _ = read_run(folder).margin
        measurements[-1]["read_seconds"] = time.perf_counter() - began
    return {f"{rows:,} rows": figures for rows, figures in zip(row_counts, measurements, strict=True)}
