"""The process that outlives the caller by a moment, to end the driver and its Ray. It never loads Ray, which can hang.

It leads a session of its own, to which all those processes belong, whichever of their parents has died.
"""

import contextlib
import os
import queue
import shutil
import signal
import sys
import time

from .autoscaling import MARKER
from .driver import drive, withdraw_demand

WITHDRAW_SECONDS = 10
_POLL_SECONDS = 0.1
_DYING_SECONDS = 2


def main() -> None:
    """Orders come on standard input, and events go to standard output."""
    caller, scratch, address, cores = sys.argv[1:]
    if (driver := os.fork()) == 0:
        drive(address or None, int(cores) if cores else None)
    for pipe in (0, 1):  # let go, so that the caller sees when the driver ends
        os.dup2(os.open(os.devnull, os.O_RDWR), pipe)

    signals: queue.SimpleQueue[int] = queue.SimpleQueue()  # safe to fill from a handler
    for each in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
        signal.signal(each, lambda number, _: signals.put(number))
    import psutil  # noqa: F401  (now, while there is time to spare)

    while os.getppid() == int(caller) and _is_running(driver):
        with contextlib.suppress(queue.Empty):
            signals.get(timeout=_POLL_SECONDS)
            break
    _see_demand_withdrawn(driver, address)
    end_session(os.getpid())
    shutil.rmtree(scratch, ignore_errors=True)
    os._exit(0)


def _see_demand_withdrawn(driver: int, address: str) -> None:
    """By the driver as it ends, or if it was killed, by a new one."""
    deadline, has_forked = time.monotonic() + WITHDRAW_SECONDS, False
    while os.path.exists(MARKER) and time.monotonic() < deadline:
        if not _is_running(driver):
            if has_forked:
                return
            if (driver := os.fork()) == 0:
                withdraw_demand(address)
            has_forked = True
        time.sleep(0.01)


def _is_running(child: int) -> bool:
    with contextlib.suppress(ChildProcessError):
        return not os.waitpid(child, os.WNOHANG)[0]
    return False


def end_session(leader: int) -> None:
    """Kills a session's processes, but not this one. Ray's own shutdown takes seconds, or for ever."""
    import psutil

    deadline = time.monotonic() + _DYING_SECONDS
    while time.monotonic() < deadline:  # again and again, as one may be starting another
        is_empty = True
        for pid in psutil.pids():
            with contextlib.suppress(OSError, psutil.Error):
                if pid != os.getpid() and os.getsid(pid) == leader:
                    process = psutil.Process(pid)
                    is_empty &= process.status() == psutil.STATUS_ZOMBIE
                    process.kill()
        if is_empty:
            return
        time.sleep(0.005)
