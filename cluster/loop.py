"""Runs a job from end to end: takes tasks from its plan, has an executor run them, and stores each result."""

import contextlib
import math
import threading
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Self

from mijnlieff.base.errors import InputError, MijnlieffError, SubtreeFailed
from mijnlieff.base.wording import counted
from mijnlieff.jit.cache import is_compiled, require_jit
from mijnlieff.jobs.job import Job
from mijnlieff.jobs.plan import Plan
from mijnlieff.jobs.rows import Rows
from mijnlieff.jobs.task import Done
from mijnlieff.results.store.folder import RunFolder
from mijnlieff.results.store.locations import Location
from mijnlieff.results.store.run import Cost, Run
from mijnlieff.results.store.tables import no_rows

from .executors.interface import Capacity, Executor, Finished
from .executors.threads import ThreadExecutor
from .places import open_folder
from .progress import Progress
from .settings import Settings
from .task_queue import TaskQueue
from .tasks import WORKER_MB, Worker, task_mb

_POLL_SECONDS = 0.25
_STORING_SHARE = 1 / 20  # The driver spends about this share of its time on storing rows.
_MOST_UNSTORED_SECONDS = 1
_WIND_UP_SECONDS = 0.5
_TASKS_PER_ROUND = 32  # Results are collected between rounds, since they may change which tasks are needed.


class ResumeNote(str):
    """An exception note that says how to resume a job that ended early."""

    path: Location
    has_own_code: bool

    @classmethod
    def of(cls, path: Location, has_own_code: bool) -> Self:
        condition = " and, if your own code is unchanged, resume=True" if has_own_code else ""
        note = cls(f"Whatever finished is stored. To go on, call again with out={str(path)!r}{condition}.")
        note.path = path
        note.has_own_code = has_own_code
        return note


def run_job(job: Job, settings: Settings, executor: Executor | None = None, progress: Progress | None = None) -> Run:
    """Search whatever the job's folder lacks, and return the finished run."""
    began = time.perf_counter()
    executor = executor or settings.make_executor()
    progress = progress or Progress(is_shown=settings.progress)
    job = settings.applied_to(job)
    if not isinstance(executor, ThreadExecutor):
        job = job.packed()
    folder = open_folder(settings.location(), job.name)
    path = folder.path
    is_new = not (settings.out and path.exists())
    try:
        with folder, contextlib.closing(executor), contextlib.closing(progress):
            run = _complete(job, executor, folder, progress)
    except (KeyboardInterrupt, MijnlieffError, OSError) as error:
        if folder.is_begun and not isinstance(error, InputError):
            error.add_note(ResumeNote.of(path.absolute(), job.has_own_code))
        elif is_new and isinstance(path, Path):
            with contextlib.suppress(OSError):
                path.rmdir()  # This fails unless the folder is empty.
        raise
    return replace(run, cost=run.cost._replace(seconds=time.perf_counter() - began, ray_seconds=executor.start_seconds))


def run_unstored(job: Job, plan: Plan, progress: Progress) -> Rows:
    """Run a short job on this machine's threads without storing it, and return its rows in order of arrival."""
    rows: Rows = {game: [] for game in job.boards}

    def keep(new: Rows) -> None:
        for game, of_game in new.items():
            rows[game] += of_game

    with contextlib.closing(ThreadExecutor(None)) as executor, contextlib.closing(progress):
        plan.begin(rows, executor.start)
        _get_ready(job, plan, executor)
        _Dispatch(job, plan, executor, keep, progress).run()
    return rows


def _complete(job: Job, executor: Executor, folder: RunFolder, progress: Progress) -> Run:
    stored = folder.stored
    job = job.settled(stored.job if stored else None, lambda: executor.capacity().expected_cores)
    folder.check(job)
    if stored and folder.is_finished:
        folder.tidy()
        return replace(stored, cost=Cost(reused=stored.size))

    plan = job.plan()
    rows = stored.rows if stored else no_rows(job)
    plan.begin(rows, executor.start)
    _get_ready(job, plan, executor)
    folder.begin(job, plan.expected, rows)
    cost = _Dispatch(job, plan, executor, folder.add, progress).run()
    executor.ask_for(0)  # Storing may take a while.
    return replace(folder.finish(plan.finish(rows)), cost=cost)


def _get_ready(job: Job, plan: Plan, executor: Executor) -> None:
    if plan.is_done:
        return
    if executor.is_local:
        require_jit()
    executor.start()
    if executor.is_local:
        _compile_meanwhile(job, plan)
    if shortage := _lack_of_memory(job, executor.capacity()):
        raise InputError(f"table_mb: {shortage}; choose a smaller `table_mb`")


class _Dispatch:
    """The main loop, which keeps the executor supplied with tasks and stores their results until the plan is done."""

    def __init__(
        self, job: Job, plan: Plan, executor: Executor, store: Callable[[Rows], None], progress: Progress
    ) -> None:
        self._job = job
        self._plan = plan
        self._executor = executor
        self._store = store
        self._progress = progress
        self._queue = TaskQueue(plan)
        self._capacity: Capacity | None = None
        self._first_start = math.inf
        self._last_end = -math.inf
        self._worker_mb = 0.0
        self._searches = 0
        self._announced_cores = 0

    def run(self) -> Cost:
        try:
            if not self._plan.is_done:
                self._search()
        finally:
            self._store_new_rows()
        seconds = max(0, self._last_end - self._first_start)
        return Cost(self._plan.reused, search_seconds=seconds, worker_mb=self._worker_mb, searches=self._searches)

    def _search(self) -> None:
        self._progress.begin(self._job, self._plan, self._executor.capacity().cores)
        clock = self._executor.clock
        storing_due = 0.0
        nodes_in_flight = 0
        while not self._plan.is_done:
            has_more = self._submit()  # This comes first, so that no core waits for the disk.
            if (began := clock()) >= storing_due:
                self._store_new_rows()
                self._ask_for_cores()
                nodes_in_flight = self._executor.nodes_in_flight()
                storing_due = began + min((clock() - began) / _STORING_SHARE, _MOST_UNSTORED_SECONDS)
            must_wait = self._queue.in_flight or not self._executor.capacity().window
            self._collect(_POLL_SECONDS if must_wait and not has_more else 0)
            self._progress.show(nodes_in_flight if self._queue.in_flight else 0)
        deadline = clock() + _WIND_UP_SECONDS
        while self._queue.in_flight and clock() < deadline:  # Wait briefly for stopped tasks, to record their work.
            self._collect(_WIND_UP_SECONDS / 10)

    def _submit(self) -> bool:
        """Submit a round of tasks, and return whether there may be more to submit at once."""
        capacity = self._executor.capacity()
        if capacity != self._capacity:
            if shortage := _lack_of_memory(self._job, capacity):
                raise MijnlieffError(f"the nodes that are left are too small: {shortage}")
            if not capacity.has_free_core and (self._capacity is None or self._capacity.has_free_core):
                self._progress.tell("The cluster has no free CPU yet; waiting for one.")
            self._capacity = capacity
        if not capacity.window:  # The cluster has no cores, and the plan's guess decides how many to ask for.
            self._queue.plan_ahead(capacity.cores)
        for _ in range(_TASKS_PER_ROUND):
            if self._queue.in_flight >= capacity.window or not (task := self._queue.next_task(capacity.cores)):
                return False
            self._executor.submit(task)
        return True

    def _ask_for_cores(self) -> None:
        """Ask for the cores that the work left can use, and say so if the request is new or has doubled."""
        cores = self._executor.ask_for(self._plan.useful_cores)
        if cores and cores >= 2 * self._announced_cores:
            self._announced_cores = cores
            self._progress.tell(
                f"Asking the cluster to grow to {counted(cores, 'core')}, or to its maximum if that is less. "
                "The request follows the work that is left, and ends with the job."
            )

    def _store_new_rows(self) -> None:
        while rows := self._plan.take_new_rows():
            self._store(rows)
        self._store({})  # This raises if earlier rows could not be stored.

    def _collect(self, timeout: float) -> None:
        """Record every waiting result, so that none pile up behind a slow disk. Then stop any unnecessary tasks."""
        while result := self._executor.next_result(timeout):
            timeout = 0
            if isinstance(result, Finished):
                self._queue.record(result.task, result.done)
                self._note_cost(result.done)
            elif isinstance(result.error, SubtreeFailed):
                raise result.error
            else:
                self._queue.retry(result.task, result.error)
        for task in self._queue.take_needless():
            self._executor.stop(task)

    def _note_cost(self, done: Done) -> None:
        self._worker_mb = max(self._worker_mb, done.peak_mb)
        self._searches += len(done.results)
        if done.results:
            started = done.results[0].started
            ended = done.results[-1].started + done.results[-1].seconds
            self._first_start = min(self._first_start, started)
            self._last_end = max(self._last_end, ended)
            self._progress.advance(ended - started)


def _lack_of_memory(job: Job, capacity: Capacity) -> str | None:
    """Describe any shortage of memory for the tasks. Ray would wait for ever on a task that fits no node."""
    needed = max(task_mb(game, job.table_mb) for game in job.boards)
    if capacity.shared_mb is not None and (tables := capacity.cores * (needed - WORKER_MB)) > capacity.shared_mb:
        return f"the workers' tables need {tables:,} MB together, and this machine has {capacity.shared_mb:,} MB"
    if capacity.most_mb is None or capacity.most_mb >= needed:
        return None
    return f"with its table a task needs {needed:,} MB, and no node offers more than {capacity.most_mb:,} MB"


def _compile_meanwhile(job: Job, plan: Plan) -> None:
    """Compile the search in a background thread while Ray starts, unless it is cached. The workers load the result."""

    def compile_kernels() -> None:
        with contextlib.suppress(Exception):  # A worker will meet the same error, and report it.
            Worker().load(plan.routine, job.game, 1)

    if not is_compiled(plan.routine.compiled_name(job.game)):
        threading.Thread(target=compile_kernels, daemon=True).start()
