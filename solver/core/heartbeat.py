"""A search of more than a few seconds says how it is going."""

from __future__ import annotations

import contextlib
import time
from collections.abc import Callable
from contextvars import ContextVar
from typing import TYPE_CHECKING, TypeVar

from .status import QUIET_SECONDS, StatusLine, compiling
from .stopping import Halt, interruptibly, is_haltable
from .verdicts import UNKNOWN, verdict
from .wording import duration, rounded

if TYPE_CHECKING:
    from .interface import Searcher

_Result = TypeVar("_Result")
_current: ContextVar[_Heartbeat | None] = ContextVar("heartbeat", default=None)


class _Heartbeat:
    def __init__(self, limit: float | None) -> None:
        self._limit = limit
        self.searcher: Searcher | None = None
        self.nodes_before = 0
        self.stage: str | None = None
        self.line = StatusLine(has_bar=False)
        self._began = time.monotonic()

    def beat(self, halt: Halt) -> None:
        if self._limit is not None and halt.seconds > self._limit:
            halt.set()
        seconds = time.monotonic() - self._began
        if seconds < QUIET_SECONDS:
            return
        if compiling.is_set():
            self.line.show("Compiling the search, which is done only once")
        elif self.searcher is not None:
            nodes = rounded(self.searcher.nodes - self.nodes_before)
            proved = verdict(*self.searcher.proved) if self.searcher.proved else UNKNOWN
            self.line.show(f"{duration(seconds)}, {nodes} nodes: {self.stage or proved}")


def with_heartbeat(work: Callable[[], _Result], seconds: float | None = None) -> _Result:
    """Like `interruptibly`, or with `seconds` like `within`. Inside a task or another heartbeat it adds nothing."""
    if is_haltable():
        return work()
    heartbeat = _Heartbeat(seconds)

    def watched() -> _Result:
        _current.set(heartbeat)  # for this thread, which ends with the work
        return work()

    with contextlib.closing(heartbeat.line):
        return interruptibly(watched, heartbeat.beat)


def follow(searcher: Searcher) -> None:
    if (heartbeat := _current.get()) and heartbeat.searcher is not searcher:
        heartbeat.nodes_before, heartbeat.searcher = searcher.nodes, searcher


def set_stage(stage: str) -> None:
    """Words that take the place of the bounds, once the searches are for something else."""
    if heartbeat := _current.get():
        heartbeat.stage = stage
