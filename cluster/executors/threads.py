"""Runs tasks on the standard library's thread pool. The kernels release the GIL, so each thread gets a core."""

import queue
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from mijnlieff.base.errors import MijnlieffError, SubtreeFailed
from mijnlieff.base.stopping import StopToken
from mijnlieff.jobs.task import Done, Task

from ..tasks import Worker
from .interface import Capacity, Executor, Failed, Finished
from .limits import usable_cores, usable_mb


class ThreadExecutor(Executor):
    def __init__(self, workers: int | None) -> None:
        self._cores = workers or usable_cores()
        self._pool = ThreadPoolExecutor(self._cores, "mijnlieff-worker")
        self._memory_mb = usable_mb()
        self._thread_local = threading.local()
        self._tokens: dict[Task, StopToken] = {}
        self._results: queue.SimpleQueue[Finished | Failed] = queue.SimpleQueue()

    def capacity(self) -> Capacity:
        return Capacity(self._cores, window=4 * self._cores, shared_mb=self._memory_mb)

    def submit(self, task: Task) -> None:
        self._tokens[task] = StopToken()
        self._pool.submit(self._run, task, self._tokens[task])

    def stop(self, task: Task) -> None:
        if token := self._tokens.get(task):
            token.stop()

    def next_result(self, timeout: float) -> Finished | Failed | None:
        try:
            result = self._results.get(timeout=timeout)
        except queue.Empty:
            return None
        del self._tokens[result.task]
        return result

    def nodes_in_flight(self) -> int:
        return sum(token.nodes for token in self._tokens.values())

    def close(self) -> None:
        for task in self._tokens:
            self.stop(task)
        self._pool.shutdown(wait=False, cancel_futures=True)  # A thread that is compiling can't be stopped.

    def _run(self, task: Task, token: StopToken) -> None:
        if not hasattr(self._thread_local, "worker"):
            self._thread_local.worker = Worker()
        try:
            done = Done() if token.is_stopped else token.run(partial(self._thread_local.worker.run, task))
            self._results.put(Finished(task, done))
        except SubtreeFailed as error:
            self._results.put(Failed(task, error))
        except BaseException as error:  # The pool would keep it to itself, and the job would wait for ever.
            self._results.put(Failed(task, MijnlieffError(f"{type(error).__name__}: {error}")))
