"""Runs batches as Ray tasks, a bounded number at a time, and hands back each result as it arrives."""

from __future__ import annotations

import queue
import textwrap
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from typing import Any

from mijnlieff.core.errors import InputError, MijnlieffError
from mijnlieff.core.stopping import interruptibly
from mijnlieff.results.store.schema import Job

from .plans.batches import Batch
from .runtime import Runtime, knock
from .tasks import WORKER_MB, Done, SubtreeFailed, search_batch

RETRIES = 3
SILENCE_SECONDS = 45  # from a head that still accepts connections; Ray itself ends the driver at 60


def cluster_cores(runtime: Runtime) -> int:
    """How many tasks can run at once, as the cluster stands."""
    runtime.wait()
    import ray

    cores = max(1, int(interruptibly(ray.cluster_resources).get("CPU", 0)))
    return min(cores, runtime.workers or cores)


def _task_mb(job: Job) -> int:
    return int(WORKER_MB + (job.table_mb or max(game.table_mb() for game in job.games)))


def check_memory(job: Job) -> list[dict[str, float]]:
    """The resources of the nodes that can run tasks. Ray would wait for ever on a task that fits none of them."""
    import ray

    alive = [node["Resources"] for node in interruptibly(ray.nodes) if node["Alive"]]
    nodes = [resources for resources in alive if resources.get("CPU", 0) >= 1]
    if nodes and (most := int(max(node.get("memory", 0) for node in nodes)) >> 20) < _task_mb(job):
        raise InputError(
            f"table_mb: with its table a task needs {_task_mb(job):,} MB, and no node offers more than {most:,} MB; "
            "choose a smaller --table-mb"
        )
    return nodes


def farm_out(
    runtime: Runtime, job: Job, batches: list[Batch], tell: Callable[[str], None]
) -> Iterator[tuple[Batch, Done]]:
    """Yields each batch once, with its results."""
    farm = _Farm(runtime, job, batches)
    threading.Thread(target=farm.run, daemon=True).start()
    heard, silence = farm.heard, 0  # counted in waits, so that a driver that was suspended doesn't blame the head
    while True:
        try:
            event = farm.events.get(timeout=1)
        except queue.Empty:
            heard, silence = farm.heard, silence + 1 if farm.heard == heard else 0
            _check_head(runtime, silence)
            continue
        if event is None:
            return
        if isinstance(event, Exception):
            raise event
        if isinstance(event, str):
            tell(event)
        else:
            yield event


def _check_head(runtime: Runtime, silence: int) -> None:
    try:
        if silence > 5 and runtime.address not in (None, "auto"):
            knock(runtime.address)
    except MijnlieffError as error:
        raise MijnlieffError(f"lost the cluster: {error}") from None
    if silence > SILENCE_SECONDS:
        raise MijnlieffError(f"lost the cluster: Ray's head has not answered for {SILENCE_SECONDS} s")


class _Farm:
    """The loop that talks to Ray, on a thread of its own. Its events are results, notices, an error, and last None."""

    def __init__(self, runtime: Runtime, job: Job, batches: list[Batch]) -> None:
        self.events: queue.SimpleQueue[tuple[Batch, Done] | str | Exception | None] = queue.SimpleQueue()
        self.heard = time.monotonic()  # when the head last answered
        self._runtime, self._job = runtime, job
        self._waiting = deque(batches)
        self._is_starved = False

    def run(self) -> None:
        try:
            self._run()
            self.events.put(None)
        except MijnlieffError as error:
            self.events.put(error)
        except Exception as error:
            self.events.put(MijnlieffError(f"Ray failed: {type(error).__name__}: {error}"))

    def _run(self) -> None:
        import ray

        task = ray.remote(
            num_cpus=1,
            memory=_task_mb(self._job) << 20,
            max_retries=RETRIES,
            retry_exceptions=True,
            enable_task_events=False,
        )(search_batch)
        running: dict[Any, Batch] = {}
        window = self._survey(ray.available_resources().get("CPU", 0) >= 1)
        while self._waiting or running:
            while self._waiting and len(running) < window:
                batch = self._waiting.popleft()
                lines = [piece.moves for piece in batch]
                running[task.remote(batch[0].game, self._job.kind == "count", self._job.table_mb, lines)] = batch
            for ready in ray.wait(list(running), timeout=0.5)[0]:
                self._collect(running.pop(ready), ready)
            if time.monotonic() - self.heard > 1:
                window = self._survey()

    def _survey(self, has_free_cpu: bool = True) -> int:
        """Looks at the nodes, which may come and go, and returns how many tasks to keep in flight."""
        nodes = check_memory(self._job)
        self.heard = time.monotonic()
        was_starved, self._is_starved = self._is_starved, not (nodes and has_free_cpu)
        if self._is_starved and not was_starved:
            self.events.put("The cluster has no free CPU yet; waiting for one.")
        if self._runtime.address and self._runtime.workers:
            return self._runtime.workers
        # A task in reserve for each core hides the round trip, and shows an autoscaler that there is more to do.
        return 2 * max(4, int(sum(node["CPU"] for node in nodes)))

    def _collect(self, batch: Batch, ready: Any) -> None:
        import ray

        try:
            self.events.put((batch, ray.get(ready)))
        except ray.exceptions.RayError as error:
            cause = getattr(error, "cause", error)
            if isinstance(cause, SubtreeFailed):
                raise cause from None
            if len(batch) == 1:
                reason = f"{type(cause).__name__}: {textwrap.shorten(str(cause), 300)}"
                raise MijnlieffError(f"subtree {batch[0].moves!r} keeps failing: {reason}") from None
            self._waiting.extendleft([piece] for piece in batch)  # one by one, to find which kills its worker
