"""Turns requests into Ray tasks, and hands back each result as it arrives. Ray places and retries them."""

import contextlib
import re
import signal
import textwrap
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, wait
from functools import cache, partial
from typing import Any

from mijnlieff.cluster.tasks import Done, SubtreeFailed, Task, Worker, task_mb
from mijnlieff.core.errors import MijnlieffError
from mijnlieff.core.stopping import POLL_SECONDS, StopToken

from .messages import Event, Nodes, Reply, Request, Searched

RETRIES = 3
SURVEY_SECONDS = 1

_worker = Worker()  # each of Ray's worker processes has its own


def run_task(task: Task, task_id: int, actor: Any) -> Done:
    """The Ray task. Cancelling it interrupts the main thread, so the kernel runs on another."""
    import ray

    token, due = StopToken(), time.monotonic() + SURVEY_SECONDS
    # A Ray that was started in a shell's background inherits a SIGINT that is ignored, and then can't cancel.
    inherited = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        outcome = token.start(partial(_worker.run, task, ray.util.get_node_ip_address()))
        while not outcome.done():
            try:
                wait([outcome], POLL_SECONDS)
                if actor is not None and time.monotonic() > due:
                    due = time.monotonic() + SURVEY_SECONDS
                    actor.note.remote(task_id, token.nodes)
            except KeyboardInterrupt:  # cancelled: what it has done so far is still its result
                token.stop()
        return outcome.result()
    finally:
        token.stop()
        signal.signal(signal.SIGINT, inherited or signal.SIG_DFL)


class ProgressActor:
    """An actor that hears how far the long tasks have got. It serves only the progress line, so it may be lost."""

    def __init__(self) -> None:
        self._nodes: dict[int, int] = {}

    def note(self, task_id: int, nodes: int) -> None:
        self._nodes[task_id] = nodes

    def read(self, running: set[int]) -> Searched:
        self._nodes = {task_id: nodes for task_id, nodes in self._nodes.items() if task_id in running}
        return Searched(self._nodes)


def serve(requests: Iterable[Request], tell: Callable[[Event], None]) -> None:
    """Serves until the requests end, and then stops what still runs. Ray must be connected."""
    submitter = _Submitter(tell)
    threading.Thread(target=submitter.survey, daemon=True).start()
    with submitter.reporting():
        for request in requests:
            submitter.handle(request)
    submitter.close()


class _Submitter:
    def __init__(self, tell: Callable[[Event], None]) -> None:
        import ray

        self._ray, self._tell = ray, tell
        self._running: dict[int, Any] = {}
        self._actor: Any = None
        self._closed = threading.Event()
        options = {"num_cpus": 1, "max_retries": RETRIES, "retry_exceptions": True, "enable_task_events": False}
        self._remote = cache(lambda mb: ray.remote(memory=mb << 20, **options)(run_task))

    @contextlib.contextmanager
    def reporting(self) -> Iterator[None]:
        try:
            yield
        except MijnlieffError as error:
            self._tell(error)
        except Exception as error:
            self._tell(MijnlieffError(f"Ray failed: {type(error).__name__}: {error}"))

    def handle(self, request: Request) -> None:
        task_id, task = request
        if task is not None:
            if task.is_long and self._actor is None:  # it takes a process, so short jobs go without
                self._actor = self._ray.remote(num_cpus=0, max_restarts=-1)(ProgressActor).remote()
            remote = self._remote(task_mb(task.game, task.table_mb))
            running = self._running[task_id] = remote.remote(task, task_id, self._actor if task.is_long else None)
            running.future().add_done_callback(partial(self._collect, task_id))
        elif (running := self._running.get(task_id)) is not None:
            self._ray.cancel(running)

    def close(self) -> None:
        self._closed.set()
        with self.reporting():
            for task_id in list(self._running):
                self.handle(Request(task_id, None))
            if self._actor is not None:
                self._ray.kill(self._actor)

    def survey(self) -> None:
        with self.reporting():
            is_free = self._ray.available_resources().get("CPU", 0) >= 1  # later, our own tasks hold the cores
            while not self._closed.is_set():
                alive = (node["Resources"] for node in self._ray.nodes() if node["Alive"])
                nodes = [resources for resources in alive if resources.get("CPU", 0) >= 1]
                most_mb = max((int(node.get("memory", 0)) >> 20 for node in nodes), default=None)
                self._tell(
                    Nodes(int(sum(node["CPU"] for node in nodes)), most_mb, is_free and bool(nodes), time.time())
                )
                is_free = True
                if self._actor is not None:
                    with contextlib.suppress(self._ray.exceptions.RayError):
                        self._tell(self._ray.get(self._actor.read.remote(set(self._running)), timeout=SURVEY_SECONDS))
                self._closed.wait(SURVEY_SECONDS)

    def _collect(self, task_id: int, future: Future[Done]) -> None:
        del self._running[task_id]
        error = future.exception()
        if isinstance(error, self._ray.exceptions.TaskCancelledError):  # before it began, or as it ended
            self._tell(Reply(task_id, Done()))
        else:
            self._tell(Reply(task_id, future.result() if error is None else _plain(error)))


def unknown_game(cause: object) -> SubtreeFailed:
    return SubtreeFailed(
        f"Ray's workers can't load this game ({cause}). Define it in a module that every node can import, "
        'not in the main program or a function, or give executor="threads"'
    )


def _plain(error: BaseException) -> MijnlieffError:
    """The error without Ray's types, which the caller doesn't import."""
    cause = getattr(error, "cause", error)
    if isinstance(cause, SubtreeFailed):
        return SubtreeFailed(str(cause))
    if "No module named 'mijnlieff" in str(cause):
        return SubtreeFailed(
            "Ray's workers can't import mijnlieff: install it on each node, "
            'or give ray.init runtime_env={"py_modules": [mijnlieff]}'
        )
    if missing := re.search("No module named '.*?'", str(cause)):
        return unknown_game(missing[0])
    return MijnlieffError(f"{type(cause).__name__}: {textwrap.shorten(str(cause), 300)}")
