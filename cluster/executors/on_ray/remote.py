"""The code that runs in Ray's workers: the task, and the actor that collects reports of progress."""

import pickle
import signal
import time
from concurrent.futures import wait
from functools import cache, partial
from typing import Any

from mijnlieff.base.stopping import POLL_SECONDS, StopToken

_REPORT_SECONDS = 1
_FRESH_SECONDS = 3  # An older report is dropped.


@cache
def _worker() -> Any:
    """Return this process's worker. The driver imports this module too, and would start later if it imported that."""
    from mijnlieff.cluster.tasks import Worker

    return Worker()


def _run_pickled(pickled: bytes, address: str) -> bytes:
    return pickle.dumps(_worker().run(pickle.loads(pickled), address))


def run_task(task: bytes, task_id: int, actor: Any) -> bytes:
    """Run a pickled task, and report its search nodes to `actor` if there is one.

    Ray cancels a task by `KeyboardInterrupt`. SIGTERM raises `SystemExit`, which must propagate for Ray to retry it.
    """
    import ray

    token = StopToken()
    due = time.monotonic() + _REPORT_SECONDS
    # A Ray that was started in a shell's background inherits a SIGINT that is ignored, and then can't cancel.
    inherited = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        outcome = token.start(partial(_run_pickled, task, ray.util.get_node_ip_address()))
        while not outcome.done():
            try:
                wait([outcome], POLL_SECONDS)
                if actor is not None and time.monotonic() > due:
                    due = time.monotonic() + _REPORT_SECONDS
                    actor.note.remote(task_id, token.nodes)
            except KeyboardInterrupt:  # What the task has done so far is still its result.
                token.stop()
        return outcome.result()
    finally:
        token.stop()
        signal.signal(signal.SIGINT, inherited or signal.SIG_DFL)


class ProgressActor:
    """Holds each long task's latest count of search nodes. No result depends on it, so it may be lost."""

    def __init__(self) -> None:
        self._reports: dict[int, tuple[int, float]] = {}

    def note(self, task_id: int, nodes: int) -> None:
        self._reports[task_id] = nodes, time.monotonic()

    def read(self) -> dict[int, int]:
        """Return the search nodes of each task that has reported in the last few seconds."""
        since = time.monotonic() - _FRESH_SECONDS
        self._reports = {task_id: (nodes, at) for task_id, (nodes, at) in self._reports.items() if at > since}
        return {task_id: nodes for task_id, (nodes, _) in self._reports.items()}
