"""Lets Ctrl-C through while a kernel runs. Free of numba."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import TypeVar

_Result = TypeVar("_Result")
_POLL_SECONDS = 0.1  # an endless wait can't be interrupted on Windows, or by a signal that another thread took


def interruptibly(work: Callable[[], _Result], stop: Callable[[], None] | None = None) -> _Result:
    """Runs `work` in a daemon thread, so that this one can take signals, which jitted code ignores.

    If the wait is interrupted, `stop` is called to ask the work to end, and the interruption is raised at once. The
    work may run on for a while, so the caller must never again use memory that it writes to.
    """
    outcome: Future[_Result] = Future()

    def run() -> None:
        try:
            outcome.set_result(work())
        except BaseException as error:
            outcome.set_exception(error)

    thread = threading.Thread(target=run, name="mijnlieff-kernel", daemon=True)
    try:
        thread.start()
        while thread.is_alive():
            thread.join(_POLL_SECONDS)
    except BaseException:
        if stop:
            stop()
        raise
    return outcome.result()
