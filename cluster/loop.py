"""A job from end to end: ask the plan for tasks, run them, and store each result as it arrives."""

import contextlib
import math
import threading
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Self

from mijnlieff.base.errors import InputError, MijnlieffError
from mijnlieff.jit.cache import is_compiled, require_jit
from mijnlieff.results.store.folder import NewRows, RunFolder
from mijnlieff.results.store.locations import Location
from mijnlieff.results.store.run import Cost, Run
from mijnlieff.results.store.schema import Job

from .executors.interface import Capacity, Executor, Finished
from .places import open_folder
from .plans.interface import Plan
from .progress import Progress
from .tasks import WORKER_MB, Done, SubtreeFailed, Task, Worker, task_mb

_POLL_SECONDS = 0.25
_CHORES_SHARE, _MOST_UNSTORED_SECONDS = 1 / 20, 1  # of the driver's time, for storing and the like
_WIND_UP_SECONDS = 0.5
_TASKS_A_ROUND = 32  # filling a large cluster takes seconds, and the results that come meanwhile change what is needed


class ResumeNote(str):
    """Added to the error that ends a job part-way."""

    path: Location

    @classmethod
    def of(cls, path: Location, has_own_code: bool) -> Self:
        condition = " and, if your player is unchanged, resume=True" if has_own_code else ""
        note = cls(f"Whatever finished is stored. To go on, call again with out={str(path)!r}{condition}.")
        note.path = path
        return note


def run_job(plan: Plan, executor: Executor, out: Location | None, progress: Progress) -> Run:
    """Searches what the folder lacks. Without `out` it makes a new one."""
    began = time.perf_counter()
    folder = open_folder(out, plan.job.kind.name)
    path = folder.path
    is_new = not (out and path.exists())
    try:
        with folder, contextlib.closing(executor), contextlib.closing(progress):
            run = _complete(plan, executor, folder, progress)
    except (KeyboardInterrupt, MijnlieffError, OSError) as error:
        if folder.is_begun and not isinstance(error, InputError):
            error.add_note(ResumeNote.of(path.absolute(), plan.has_own_code))
        elif is_new and isinstance(path, Path):
            with contextlib.suppress(OSError):
                path.rmdir()  # only if nothing was stored in it
        raise
    return replace(run, cost=run.cost._replace(seconds=time.perf_counter() - began, ray_seconds=executor.start_seconds))


def _complete(plan: Plan, executor: Executor, folder: RunFolder, progress: Progress) -> Run:
    stored = folder.stored
    plan.settle(stored, lambda: executor.capacity().expected_cores)
    folder.check(plan.job)
    if stored and folder.is_finished:
        folder.tidy()
        return replace(stored, cost=Cost(reused=stored.size))

    plan.begin(stored.rows if stored else plan.inherited, executor.start)
    reused = plan.status.rows
    _get_ready(plan, executor)
    folder.begin(plan.job, plan.status.expected)
    if plan.inherited and not stored:
        folder.add(plan.inherited)
    cost = _Dispatch(plan, executor, folder.add, progress).run()
    executor.ask_for(0)  # storing may take a while
    return replace(folder.finish(plan.rows()), cost=cost._replace(reused=reused))


def run_unstored(plan: Plan, executor: Executor, progress: Progress) -> None:
    """For a job that is too short to need a folder."""
    with contextlib.closing(executor), contextlib.closing(progress):
        plan.begin({}, executor.start)
        _get_ready(plan, executor)
        _Dispatch(plan, executor, lambda _: None, progress).run()
    plan.rows()  # which may check them


def _get_ready(plan: Plan, executor: Executor) -> None:
    if plan.is_done:
        return
    if executor.is_local:
        require_jit()
    executor.start()
    if executor.is_local:
        _compile_meanwhile(plan)
    if shortage := _lack_of_memory(plan.job, executor.capacity()):
        raise InputError(f"table_mb: {shortage}; choose a smaller --table-mb")


class _Dispatch:
    """Keeps the executor's window full, until the plan is done."""

    def __init__(self, plan: Plan, executor: Executor, add: Callable[[NewRows], None], progress: Progress) -> None:
        self._plan, self._executor, self._add, self._progress = plan, executor, add, progress
        self._capacity: Capacity | None = None
        self._in_flight = 0
        self._first_start, self._last_end, self._worker_mb = math.inf, -math.inf, 0.0

    def run(self) -> Cost:
        if self._plan.is_done:
            return Cost()
        self._progress.begin(self._plan, self._executor.capacity().cores)
        due, nodes_in_flight, clock = 0.0, 0, self._executor.clock
        try:
            while not self._plan.is_done:
                has_more = self._submit()  # first, so that no core waits for the disk
                if (began := clock()) >= due:
                    self._store()
                    self._executor.ask_for(self._plan.useful_cores)
                    nodes_in_flight = self._executor.nodes_in_flight()
                    due = began + min((clock() - began) / _CHORES_SHARE, _MOST_UNSTORED_SECONDS)
                self._collect(_POLL_SECONDS if self._in_flight and not has_more else 0)
                self._progress.show(nodes_in_flight if self._in_flight else 0)
            deadline = clock() + _WIND_UP_SECONDS
            while self._in_flight and clock() < deadline:  # the stopped tasks, whose work counts too
                self._collect(_WIND_UP_SECONDS / 10)
        finally:
            self._store()
        return Cost(search_seconds=max(0, self._last_end - self._first_start), worker_mb=self._worker_mb)

    def _submit(self) -> bool:
        """Returns whether there may be more to submit at once."""
        capacity, seen = self._executor.capacity(), self._capacity
        if capacity != seen:
            if shortage := _lack_of_memory(self._plan.job, capacity):
                raise MijnlieffError(f"the nodes that are left are too small: {shortage}")
            if not capacity.has_free_core and (seen is None or seen.has_free_core):
                self._progress.tell("The cluster has no free CPU yet; waiting for one.")
            self._capacity = capacity
        for _ in range(_TASKS_A_ROUND):
            if self._in_flight >= capacity.window or not (task := self._plan.next_task(capacity.cores)):
                return False
            self._executor.submit(task)
            self._in_flight += 1
        return True

    def _store(self) -> None:
        self._add(self._plan.take_new_rows())

    def _collect(self, timeout: float) -> None:
        """Takes all the results that have come, so that a slow disk means larger parts and not a queue."""
        while result := self._executor.next_result(timeout):
            self._in_flight, timeout = self._in_flight - 1, 0
            if isinstance(result, Finished):
                self._record(*result)
            elif isinstance(result.error, SubtreeFailed):
                raise result.error
            else:
                self._plan.retry(*result)
        for task in self._plan.needless():
            self._executor.stop(task)

    def _record(self, task: Task, done: Done) -> None:
        self._plan.record(task, done)
        for _, started, seconds in done.subtrees:
            self._first_start, self._last_end = min(self._first_start, started), max(self._last_end, started + seconds)
        self._worker_mb = max(self._worker_mb, done.peak_mb)
        self._progress.advance(sum(seconds for _, _, seconds in done.subtrees))


def _lack_of_memory(job: Job, capacity: Capacity) -> str | None:
    """Ray would wait for ever on a task that fits no node."""
    needed = max(task_mb(game, job.table_mb) for game in job.games)
    if capacity.shared_mb is not None and (tables := capacity.cores * (needed - WORKER_MB)) > capacity.shared_mb:
        return f"the workers' tables need {tables:,} MB together, and this machine has {capacity.shared_mb:,} MB"
    if capacity.most_mb is None or capacity.most_mb >= needed:
        return None
    return f"with its table a task needs {needed:,} MB, and no node offers more than {capacity.most_mb:,} MB"


def _compile_meanwhile(plan: Plan) -> None:
    """On the first run after installing, compiles while Ray starts. The workers wait for it, and load the result."""
    game = plan.job.games[0]

    def compile_kernels() -> None:
        with contextlib.suppress(Exception):  # a worker will meet the same error, and report it
            Worker().load(plan.engine, game, 1)

    if not is_compiled(plan.engine.kernels(game)):
        threading.Thread(target=compile_kernels, daemon=True).start()
