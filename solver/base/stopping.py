"""The one way to stop a search: for Ctrl-C, a deadline, a budget of nodes, or a task that is no longer wanted.

The contract:

- A token covers the work that it runs, and tokens nest. Any thread may stop one, or read its nodes.
- Once a token that covers it is stopped or past a limit, a kernel raises `Stopped` in place of its answer. It leaves
  nothing unproved in its table.
- The deadline counts only the time in kernels, and so leaves out compiling them.
- Compiled code is deaf to signals, so the outermost `run` waits while another thread works. Whatever interrupts that
  wait stops the token and is raised. Nothing below it knows of signals.
"""

import ctypes
import math
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from contextvars import ContextVar, copy_context
from typing import TypeVar

_Result = TypeVar("_Result")

NO_LIMIT = 1 << 61  # nodes
POLL_SECONDS = 0.02  # an endless wait can't be interrupted on Windows, by Ray, or by a signal that another thread took
_tokens: ContextVar[tuple["StopToken", ...]] = ContextVar("tokens", default=())


class Stopped(Exception):
    """Raised in place of the answer of a search that was stopped."""


class StopToken:
    def __init__(self, *, seconds: float = math.inf, nodes: int = NO_LIMIT) -> None:
        self._seconds_left, self._most_nodes = seconds, nodes
        self._is_told = False
        self._nodes = 0  # of the kernels that have ended
        self._kernel: tuple[ctypes.c_int64, Callable[[], int]] | None = None  # the flag and nodes of the one that runs

    @property
    def nodes(self) -> int:
        kernel = self._kernel
        return self._nodes + (kernel[1]() if kernel else 0)

    @property
    def is_stopped(self) -> bool:
        return self._is_told or self._nodes > self._most_nodes

    def stop(self) -> None:
        self._is_told = True
        if kernel := self._kernel:
            kernel[0].value = 1

    def start(self, work: Callable[[], _Result]) -> Future[_Result]:
        """Runs the work on a thread of its own. The caller does the waiting, and keeps any deadline."""
        outcome: Future[_Result] = Future()

        def run() -> None:
            try:
                outcome.set_result(self._cover(work))
            except BaseException as error:
                outcome.set_exception(error)

        threading.Thread(target=copy_context().run, args=(run,), name="mijnlieff-kernel", daemon=True).start()
        return outcome

    def run(self, work: Callable[[], _Result], watch: Callable[[], None] = lambda: None) -> _Result:
        """The outermost token calls `watch` many times a second, while it waits."""
        is_outermost = not _tokens.get()
        if not is_outermost and self._seconds_left == math.inf:
            return self._cover(work)
        try:
            outcome, clock = self.start(work), time.monotonic()
            while not wait([outcome], POLL_SECONDS).done:
                before, clock = clock, time.monotonic()
                self._seconds_left -= clock - before if self._kernel else 0
                if self._seconds_left < 0:
                    self.stop()
                if is_outermost:
                    watch()
        except BaseException:
            self.stop()
            raise
        return outcome.result()

    def attempt(self, work: Callable[[], _Result]) -> _Result | None:
        """None if this token stopped the work. An outer one's stop is still raised."""
        try:
            return self.run(work)
        except Stopped:
            if self.is_stopped:
                return None
            raise

    def _cover(self, work: Callable[[], _Result]) -> _Result:
        outer = _tokens.set((*_tokens.get(), self))
        try:
            return work()
        finally:
            _tokens.reset(outer)


def raise_if_stopped() -> None:
    """For work that waits on other threads' kernels."""
    if any(token.is_stopped for token in _tokens.get()):
        raise Stopped


def run_kernel(kernel: Callable[[int, int], _Result], count: Callable[[], int]) -> _Result:
    """The kernel gets the address of a word, and must end once that is set or `count` passes the limit that it gets."""
    tokens, flag, before, nodes_left = _tokens.get(), ctypes.c_int64(), count(), NO_LIMIT
    running = flag, lambda: count() - before
    try:
        for token in tokens:
            token._kernel, nodes_left = running, min(nodes_left, token._most_nodes - token._nodes)
            if token.is_stopped:
                raise Stopped
        answer = kernel(ctypes.addressof(flag), before + nodes_left)
    finally:
        nodes = count() - before
        for token in tokens:
            token._kernel, token._nodes = None, token._nodes + nodes
    if flag.value or nodes > nodes_left:
        raise Stopped
    return answer
