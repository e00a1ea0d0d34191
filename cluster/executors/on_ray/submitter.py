"""Turns requests into Ray tasks, and hands back each result as it arrives. Ray places and retries them.

Ray's tries are for a task's own faults, so one that fails while nodes are being lost gets new ones.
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
from pathlib import Path
from typing import Any

from mijnlieff.base.errors import MijnlieffError
from mijnlieff.cluster.tasks import SubtreeFailed, task_mb
from mijnlieff.jobs.task import Done, Task

from .autoscaling import CoreRequest
from .messages import Demand, Event, Reply, Request, Searched
from .nodes import LocalNodeDied, NodeWatch
from .remote import ProgressActor, run_task

RETRIES = 3
_MOST_ROUNDS = 10  # of those tries: the task itself may be what ends the nodes
_SURVEY_SECONDS = 1
_OVERDUE_SECONDS = 5  # for a task, before the nodes are asked whether they are there; and between such questions


@dataclass
class _Sent:
    task: Task
    losses: int  # of nodes, before it was sent
    rounds: int = 1
    since: float = 0
    ref: Any = None
    failure: BaseException | None = None  # to be judged once the nodes have been asked
    is_cancelled: bool = False


def serve(requests: Iterable[Request | Demand], tell: Callable[[Event], None], marker: Path | None = None) -> None:
    """Until the requests end. Then it stops what still runs, and withdraws its demand. Ray must be connected."""
    submitter = _Submitter(tell, marker)
    threading.Thread(target=submitter.survey, daemon=True).start()
    with submitter.reporting():
        for request in requests:
            submitter.handle(request)
    with submitter.reporting():
        submitter.close()


class _Submitter:
    def __init__(self, tell: Callable[[Event], None], marker: Path | None) -> None:
        import ray

        self._ray, self._tell, self._nodes = ray, tell, NodeWatch(ray)
        self._core_request, self._wanted = CoreRequest(marker), 0
        self._running: dict[int, _Sent] = {}
        self._sending = threading.RLock()  # the survey sends tasks too
        self._actor: Any = None
        self._closed = threading.Event()
        options = {"num_cpus": 1, "max_retries": RETRIES, "retry_exceptions": True, "enable_task_events": False}
        self._remote = cache(lambda mb, avoided: ray.remote(memory=mb << 20, **options, **_avoiding(avoided))(run_task))

    @contextlib.contextmanager
    def reporting(self) -> Iterator[None]:
        try:
            yield
        except MijnlieffError as error:
            self._tell(error)
        except Exception as error:
            self._tell(MijnlieffError(f"Ray failed: {type(error).__name__}: {error}"))

    def handle(self, request: Request | Demand) -> None:
        with self._sending:
            if isinstance(request, Demand):
                self._wanted = request.cores
            elif request.task is not None:
                self._send(request.task_id, _Sent(request.task, self._nodes.losses))
            elif sent := self._running.get(request.task_id):
                sent.is_cancelled = True
                self._ray.cancel(sent.ref)

    def close(self) -> None:
        self._closed.set()
        self._core_request.close()
        for task_id in list(self._running):
            self.handle(Request(task_id, None))
        if self._actor is not None:
            self._ray.kill(self._actor)

    def survey(self) -> None:
        with self.reporting():
            is_free = self._ray.available_resources().get("CPU", 0) >= 1  # later, our own tasks hold the cores
            asked = 0.0
            while not self._closed.is_set():
                running, silent, now = self._running.copy(), self._nodes.silent, time.monotonic()
                failed = {task_id for task_id, sent in running.items() if sent.failure}
                oldest = min((sent.since for sent in running.values()), default=now)
                asks = bool(failed) or now - max(asked, 0 if silent else oldest) > _OVERDUE_SECONDS
                self._nodes.update(asks=asks)
                asked = now if asks else asked
                self._tell(nodes := self._nodes.summary(is_free))
                self._core_request.update(self._wanted, nodes.cores)
                self._tell(Searched(heard := self._heard()))
                # Nothing says where a task is, so any that has not reported may be waiting on a silent node.
                stuck = self._running.copy().keys() - heard if self._nodes.silent != silent else set()
                for task_id in failed | stuck:
                    self._send_again(task_id)
                is_free = True
                self._closed.wait(_SURVEY_SECONDS)

    def _heard(self) -> dict[int, int]:
        with contextlib.suppress(self._ray.exceptions.RayError):
            if self._actor is not None:
                return dict(self._ray.get(self._actor.read.remote(), timeout=_SURVEY_SECONDS))
        return {}

    def _send(self, task_id: int, sent: _Sent) -> None:
        task, ray = sent.task, self._ray
        if task.is_long and self._actor is None:  # it takes a process, so short jobs go without
            here = {"ray.io/node-id": self._nodes.own}  # an actor would keep any other node from being released
            self._actor = ray.remote(num_cpus=0, max_restarts=-1, label_selector=here)(ProgressActor).remote()
        remote = self._remote(task_mb(task.game, task.table_mb), self._nodes.silent)
        sent.since, sent.ref = time.monotonic(), remote.remote(task, task_id, self._actor if task.is_long else None)
        self._running[task_id] = sent
        sent.ref.future().add_done_callback(partial(self._collect, task_id, sent))

    def _send_again(self, task_id: int) -> None:
        with self._sending:
            if self._closed.is_set() or (sent := self._running.pop(task_id, None)) is None:
                return
            self._ray.cancel(sent.ref)
            is_excused = sent.rounds < _MOST_ROUNDS and self._nodes.losses > sent.losses
            if sent.is_cancelled:
                self._tell(Reply(task_id, Done()))
            elif sent.failure and not is_excused:
                self._tell(Reply(task_id, _plain(sent.failure)))
            else:
                self._send(task_id, _Sent(sent.task, self._nodes.losses, sent.rounds + bool(sent.failure)))

    def _collect(self, task_id: int, sent: _Sent, future: Future[Done]) -> None:
        error, errors = future.exception(), self._ray.exceptions
        if self._running.get(task_id) is not sent:  # it has been sent again
            return
        if isinstance(error, errors.LocalRayletDiedError):
            self._tell(LocalNodeDied())
        elif error and not isinstance(error, errors.TaskCancelledError):
            sent.failure = error
        elif self._running.pop(task_id, None):  # one that is cancelled before it begins, or as it ends, has no result
            self._tell(Reply(task_id, Done() if error else future.result()))


def unknown_game(cause: object) -> SubtreeFailed:
    return SubtreeFailed(
        f"Ray's workers can't load this game ({cause}). Define it in a module that every node can import, "
        'not in the main program or a function, or give executor="threads"'
    )


def _avoiding(nodes: frozenset[str]) -> dict[str, Any]:
    return {"label_selector": {"ray.io/node-id": f"!in({','.join(sorted(nodes))})"}} if nodes else {}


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
