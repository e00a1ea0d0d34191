"""Runs tasks on the standard library's thread pool. The kernels release the GIL, so each thread gets a core."""

import queue
import threading
from concurrent.futures import ThreadPoolExecutor

import psutil

from mijnlieff.core.stopping import Halt

from ..tasks import Done, SubtreeFailed, Task, Worker
from .interface import Capacity, Executor, Failed, Finished, usable_cores


class ThreadExecutor(Executor):
    def __init__(self, workers: int | None) -> None:
        self._cores = workers or usable_cores()
        self._pool = ThreadPoolExecutor(self._cores, "mijnlieff-worker")
        self._memory_mb = psutil.virtual_memory().total >> 20
        self._own = threading.local()
        self._halts: dict[Task, Halt] = {}
        self._busy: dict[Task, Worker] = {}
        self._results: queue.SimpleQueue[Finished | Failed] = queue.SimpleQueue()

    def capacity(self) -> Capacity:
        return Capacity(self._cores, window=4 * self._cores, shared_mb=self._memory_mb)

    def submit(self, task: Task) -> None:
        self._halts[task] = Halt()
        self._pool.submit(self._run, task, self._halts[task])

    def stop(self, task: Task) -> None:
        if halt := self._halts.get(task):
            halt.set()

    def next_result(self, timeout: float) -> Finished | Failed | None:
        try:
            result = self._results.get(timeout=timeout)
        except queue.Empty:
            return None
        del self._halts[result.task]
        return result

    def nodes_in_flight(self) -> int:
        return sum(worker.nodes for worker in list(self._busy.values()))

    def close(self) -> None:
        for task in list(self._halts):
            self.stop(task)
        self._pool.shutdown(wait=False, cancel_futures=True)  # a thread that is compiling can't be hurried

    def _run(self, task: Task, halt: Halt) -> None:
        if halt.is_set:
            self._results.put(Finished(task, Done()))
            return
        if not hasattr(self._own, "worker"):
            self._own.worker = Worker()
        worker = self._busy[task] = self._own.worker
        try:
            result: Finished | Failed = Finished(task, halt.run(lambda: worker.run(task)))
        except SubtreeFailed as error:
            result = Failed(task, error)
        finally:
            self._busy.pop(task, None)
        self._results.put(result)
