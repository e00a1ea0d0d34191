"""Stops a running kernel: for Ctrl-C, which jitted code ignores, and for a task that is no longer wanted.

A kernel polls a flag in its own memory. Its `Brake` hands that flag to the `Halt` under which it runs.
"""

import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from contextvars import ContextVar, copy_context
from typing import TypeVar

_Result = TypeVar("_Result")
SetFlag = Callable[[bool], None]
_POLL_SECONDS = 0.02  # an endless wait can't be interrupted on Windows, by Ray, or by a signal that another thread took
_halt: ContextVar["Halt | None"] = ContextVar("halt", default=None)


class Stopped(Exception):
    """Raised in place of the answer of a search that was halted."""


class Halt:
    """Lets any thread stop the work that another runs through it."""

    def __init__(self) -> None:
        self.is_set = False
        self._set_flag: SetFlag | None = None  # of the kernel that is running
        self._lock = threading.Lock()
        self._seconds = self._since = 0.0

    @property
    def seconds(self) -> float:
        """The time that kernels have run under it, which leaves out compiling them."""
        with self._lock:
            return self._seconds + (time.monotonic() - self._since if self._set_flag else 0)

    def run(self, work: Callable[[], _Result]) -> _Result:
        outer = _halt.set(self)
        try:
            return work()
        finally:
            _halt.reset(outer)

    def set(self) -> None:
        with self._lock:
            self.is_set = True
            if self._set_flag:
                self._set_flag(True)

    def guard(self, search: Callable[[], _Result], set_flag: SetFlag) -> _Result:
        """Runs a kernel that this flag stops, and withholds its answer if it was."""
        with self._lock:
            if self.is_set:
                raise Stopped
            self._set_flag, self._since = set_flag, time.monotonic()
        try:
            answer = search()
        finally:
            with self._lock:
                self._set_flag = None
                self._seconds += time.monotonic() - self._since
                if self.is_set:
                    set_flag(False)
        if self.is_set:
            raise Stopped
        return answer


class Brake:
    """Guards one kernel's memory: one search at a time, and each can be stopped."""

    def __init__(self, set_flag: SetFlag) -> None:
        self._set_flag = set_flag
        self._lock = threading.Lock()

    def run(self, search: Callable[[], _Result], *, is_quick: bool = False) -> _Result:
        """A search that `is_quick` ends too soon to be worth a thread."""
        halt = _halt.get()
        if halt is None and not is_quick:
            return interruptibly(lambda: self.run(search))
        with self._lock:
            return halt.guard(search, self._set_flag) if halt else search()


def is_haltable() -> bool:
    return _halt.get() is not None


def within(seconds: float, work: Callable[[], _Result]) -> _Result:
    """Raises `Stopped` if the work's kernels take longer."""
    outer = _halt.get()

    def watch(halt: Halt) -> None:
        if halt.seconds > seconds or (outer and outer.is_set):
            halt.set()

    context = copy_context()
    context.run(_halt.set, None)  # the work needs a halt of its own
    return context.run(interruptibly, work, watch)


def interruptibly(
    work: Callable[[], _Result], watch: Callable[[Halt], None] | None = None, *, winds_up: bool = False
) -> _Result:
    """Runs `work` in a daemon thread, so that this one can take signals. An interruption halts it, and is raised.

    `watch` is called on this thread, many times a second. Work that `winds_up` has something to return even when it
    is halted, so that is awaited instead.
    """
    if is_haltable():
        return work()
    halt = Halt()
    outcome: Future[_Result] = Future()

    def run() -> None:
        try:
            outcome.set_result(halt.run(work))
        except BaseException as error:
            outcome.set_exception(error)

    thread = threading.Thread(target=copy_context().run, args=(run,), name="mijnlieff-kernel", daemon=True)
    try:
        thread.start()
        while not wait([outcome], _POLL_SECONDS).done:
            if watch:
                watch(halt)
    except BaseException:
        halt.set()
        if not (winds_up and thread.ident):
            raise
    return outcome.result()
