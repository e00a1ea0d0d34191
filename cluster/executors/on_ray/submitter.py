"""Turns requests into Ray tasks, and hands back each result as it arrives. Ray places and retries them.

A task that uses up Ray's retries while nodes are being lost may not be at fault, so it is submitted again.
"""

import contextlib
import re
import textwrap
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from dataclasses import dataclass
from functools import cache, partial
from typing import Any

from mijnlieff.base.errors import MijnlieffError, SubtreeFailed

from .autoscaling import CoreRequest, avoiding
from .messages import Demand, Event, Reply, Request, Stop, Submit
from .nodes import LocalNodeDied, NodeWatch
from .remote import ProgressActor, run_task
from .requirements import install_line, worker_requirements

RETRIES = 3
_MOST_ROUNDS = 10  # A failing task is submitted only this often, since it may be what kills the nodes.
_SURVEY_SECONDS = 1
_PING_SECONDS = 5  # The nodes are pinged once a task is this old, and then this often.


@dataclass
class _Sent:
    """A task that Ray has been given."""

    request: Submit
    losses: int  # This many nodes had been lost when it was sent.
    rounds: int = 1
    since: float = 0
    ref: Any = None
    failure: BaseException | None = None  # It is reported or excused after the next ping.
    is_cancelled: bool = False


def serve(requests: Iterable[Request], tell: Callable[[Event], None]) -> None:
    """Serve the requests on a connected Ray. When they end, stop every task and withdraw the request for cores."""
    submitter = _Submitter(tell)
    threading.Thread(target=submitter.survey, daemon=True).start()
    with submitter.reporting_errors():
        for request in requests:
            submitter.handle(request)
    with submitter.reporting_errors():
        submitter.close()


class _Submitter:
    def __init__(self, tell: Callable[[Event], None]) -> None:
        import ray

        self._ray = ray
        self._tell = tell
        self._nodes = NodeWatch(ray)
        self._core_request = CoreRequest(ray)
        self._wanted_cores = 0
        self._task_mb = 1  # The latest task reserved this much memory.
        self._running: dict[int, _Sent] = {}
        self._sending = threading.RLock()  # The survey's thread sends tasks too.
        self._actor: Any = None
        self._closed = threading.Event()
        self._remote_function = cache(_remote_function)

    @contextlib.contextmanager
    def reporting_errors(self) -> Iterator[None]:
        try:
            yield
        except MijnlieffError as error:
            self._tell(error)
        except Exception as error:
            self._tell(MijnlieffError(f"Ray failed: {type(error).__name__}: {error}"))

    def handle(self, request: Request) -> None:
        with self._sending:
            match request:
                case Demand(cores):
                    self._wanted_cores = cores
                case Submit():
                    self._send(_Sent(request, self._nodes.losses))
                case Stop(task_id) if sent := self._running.get(task_id):
                    sent.is_cancelled = True
                    self._ray.cancel(sent.ref)

    def close(self) -> None:
        self._closed.set()
        self._core_request.close()
        for task_id in list(self._running):
            self.handle(Stop(task_id))
        if self._actor is not None:
            self._ray.kill(self._actor)

    def survey(self) -> None:
        """Each second, report the cluster's status, and deal with the tasks that failed or may be on a silent node."""
        with self.reporting_errors():
            has_free_core = self._ray.available_resources().get("CPU", 0) >= 1
            last_ping = 0.0
            while not self._closed.is_set():
                now = time.monotonic()
                running = self._running.copy()
                silent_before = self._nodes.silent
                failed = {task_id for task_id, sent in running.items() if sent.failure}
                is_overdue = any(now - sent.since > _PING_SECONDS for sent in running.values())
                is_ping_due = now - last_ping > _PING_SECONDS and (is_overdue or bool(silent_before))
                must_ping = is_ping_due or bool(failed)
                self._nodes.update(ping=must_ping)
                last_ping = now if must_ping else last_ping

                status = self._nodes.status(self._task_mb, has_free_core, self._searched())
                self._tell(status)
                covered = max(status.cores, len(self._running))  # A real task that waits asks for a core itself.
                self._core_request.update(self._wanted_cores - covered, self._nodes.ids)
                # Ray doesn't say where a task is, so any that has not reported may be waiting on a silent node.
                unheard = self._running.copy().keys() - status.searched
                for task_id in failed | unheard if self._nodes.silent != silent_before else failed:
                    self._retry_or_report(task_id)
                has_free_core = True  # From here on, this job's own tasks may be what holds the cores.
                self._closed.wait(_SURVEY_SECONDS)

    def _searched(self) -> dict[int, int]:
        with contextlib.suppress(self._ray.exceptions.RayError):
            if self._actor is not None:
                return dict(self._ray.get(self._actor.read.remote(), timeout=_SURVEY_SECONDS))
        return {}

    def _send(self, sent: _Sent) -> None:
        task_id, task, self._task_mb, is_long = sent.request
        if is_long and self._actor is None:  # The actor takes a process, so short jobs go without it.
            here = {"ray.io/node-id": self._nodes.own}  # The actor would keep any other node from being released.
            self._actor = self._ray.remote(num_cpus=0, max_restarts=-1, label_selector=here)(ProgressActor).remote()
        function = self._remote_function(self._task_mb, self._nodes.silent)
        sent.since = time.monotonic()
        sent.ref = function.remote(task, task_id, self._actor if is_long else None)
        self._running[task_id] = sent
        sent.ref.future().add_done_callback(partial(self._collect, task_id, sent))

    def _retry_or_report(self, task_id: int) -> None:
        with self._sending:
            if self._closed.is_set() or (sent := self._running.pop(task_id, None)) is None:
                return
            self._ray.cancel(sent.ref)
            is_excused = sent.rounds < _MOST_ROUNDS and self._nodes.losses > sent.losses
            if sent.is_cancelled:
                self._tell(Reply(task_id, None))
            elif sent.failure and not is_excused:
                self._tell(Reply(task_id, _plain_error(sent.failure, self._ray.__version__)))
            else:
                self._send(_Sent(sent.request, self._nodes.losses, sent.rounds + bool(sent.failure)))

    def _collect(self, task_id: int, sent: _Sent, future: Future[bytes]) -> None:
        if self._running.get(task_id) is not sent:  # The task has been sent again.
            return
        error = future.exception()
        if isinstance(error, self._ray.exceptions.LocalRayletDiedError):
            self._tell(LocalNodeDied())
        elif error and not isinstance(error, self._ray.exceptions.TaskCancelledError):
            sent.failure = error
        elif self._running.pop(task_id, None):  # A task that is cancelled before it begins or as it ends has no result.
            self._tell(Reply(task_id, None if error else future.result()))


def _remote_function(memory_mb: int, avoided_nodes: frozenset[str]) -> Any:
    import ray

    options: dict[str, Any] = {"max_retries": RETRIES, "retry_exceptions": True, "enable_task_events": False}
    return ray.remote(num_cpus=1, memory=memory_mb << 20, label_selector=avoiding(avoided_nodes), **options)(run_task)


def _plain_error(error: BaseException, ray_version: str) -> MijnlieffError:
    """Return a task's error without Ray's types, which the caller can't unpickle, and with a remedy if there is one."""
    cause = getattr(error, "cause", error)
    missing = re.search(r"No module named '(\w+).*?'", str(cause))
    if missing and missing[1] in worker_requirements():
        problem = cause if isinstance(cause, SubtreeFailed) else f"a worker lacks a package: {missing[0]}"
        return SubtreeFailed(f"{problem}. On every node, run: {install_line(ray_version)}")
    if missing and missing[1] == "mijnlieff":
        return SubtreeFailed(
            "Ray's workers can't import mijnlieff: install it on each node, "
            'or give ray.init runtime_env={"py_modules": [mijnlieff]}'
        )
    if missing:
        problem = cause if isinstance(cause, SubtreeFailed) else f"a worker can't load your code: {missing[0]}"
        return SubtreeFailed(f"{problem}. Install {missing[1]} on every node, or use `executor=threads`")
    if isinstance(cause, SubtreeFailed):
        return SubtreeFailed(str(cause))
    return MijnlieffError(f"{type(cause).__name__}: {textwrap.shorten(str(cause), 300)}")
