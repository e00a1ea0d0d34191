"""The one way to stop a search: for Ctrl-C, a deadline, a budget of nodes, or a task that is no longer wanted.

The contract:

- A token covers the work that it runs, and tokens nest. Any thread may stop one, or read its nodes.
- Once a token that covers it is stopped or past a limit, a kernel raises `Stopped` in place of its answer. It leaves
  nothing unproved in its table.
- The deadline counts only the time in kernels, and so leaves out compiling them.
- Compiled code ignores signals, so the outermost `run` waits while another thread works. Whatever interrupts that
  wait stops the token and is raised. Nothing below it knows of signals.
"""

import ctypes
import math
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from contextvars import ContextVar, copy_context
from typing import NamedTuple, TypeVar

_Result = TypeVar("_Result")

NO_LIMIT = 1 << 61  # No search reaches this many nodes.
POLL_SECONDS = 0.02  # An endless wait can't be interrupted on Windows, by Ray, or by another thread's signal.
_tokens: ContextVar[tuple["StopToken", ...]] = ContextVar("tokens", default=())


class Stopped(Exception):
    """Raised in place of the answer of a search that was stopped."""


class _RunningKernel(NamedTuple):
    stop_flag: ctypes.c_int64  # The kernel polls this, and ends once it is not 0.
    nodes: Callable[[], int]  # This returns how many nodes the kernel has searched so far.


class StopToken:
    """Stops the searches that it runs: when `stop` is called, or after a number of seconds or nodes."""

    def __init__(self, *, seconds: float = math.inf, nodes: int = NO_LIMIT) -> None:
        self._seconds_left = seconds
        self._most_nodes = nodes
        self._is_cancelled = False
        self._nodes = 0  # This counts only the kernels that have ended.
        self._kernel: _RunningKernel | None = None

    @property
    def nodes(self) -> int:
        kernel = self._kernel
        return self._nodes + (kernel.nodes() if kernel else 0)

    @property
    def is_stopped(self) -> bool:
        return self._is_cancelled or self._nodes > self._most_nodes

    def stop(self) -> None:
        self._is_cancelled = True
        if kernel := self._kernel:
            kernel.stop_flag.value = 1

    def start(self, work: Callable[[], _Result]) -> Future[_Result]:
        """Start the work on a new thread. Only `run` enforces the token's deadline."""
        outcome: Future[_Result] = Future()

        def run() -> None:
            try:
                outcome.set_result(self._cover(work))
            except BaseException as error:
                outcome.set_exception(error)

        threading.Thread(target=copy_context().run, args=(run,), name="mijnlieff-kernel", daemon=True).start()
        return outcome

    def run(self, work: Callable[[], _Result], watch: Callable[[], None] = lambda: None) -> _Result:
        """Return the work's result, or raise `Stopped`. `watch` is called often meanwhile, unless this is nested."""
        is_outermost = not _tokens.get()
        if not is_outermost and self._seconds_left == math.inf:
            return self._cover(work)
        try:
            outcome = self.start(work)
            clock = time.monotonic()
            while not wait([outcome], POLL_SECONDS).done:
                now = time.monotonic()
                if self._kernel:
                    self._seconds_left -= now - clock
                clock = now
                if self._seconds_left < 0:
                    self.stop()
                if is_outermost:
                    watch()
        except BaseException:
            self.stop()
            raise
        return outcome.result()

    def attempt(self, work: Callable[[], _Result]) -> _Result | None:
        """Return the work's result, or None if this token stopped it. An outer token's stop still raises `Stopped`."""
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
    """Raise `Stopped` if the caller runs under a stopped `StopToken`. Long loops in Python must call this."""
    if any(token.is_stopped for token in _tokens.get()):
        raise Stopped


def run_kernel(kernel: Callable[[int, int], _Result], count: Callable[[], int]) -> _Result:
    """Run a compiled search as `kernel(flag_address, node_limit)`, so that the current `StopToken`s can stop it.

    `count` returns the searcher's total nodes. The search must end once the 64-bit word at that address is not 0, or
    the total passes the limit.
    """
    tokens = _tokens.get()
    flag = ctypes.c_int64()
    before = count()
    nodes_left = NO_LIMIT
    running = _RunningKernel(flag, lambda: count() - before)
    try:
        for token in tokens:
            token._kernel = running
            nodes_left = min(nodes_left, token._most_nodes - token._nodes)
            if token.is_stopped:
                raise Stopped
        answer = kernel(ctypes.addressof(flag), before + nodes_left)
    finally:
        nodes = count() - before
        for token in tokens:
            token._kernel = None
            token._nodes += nodes
    if flag.value or nodes > nodes_left:
        raise Stopped
    return answer
