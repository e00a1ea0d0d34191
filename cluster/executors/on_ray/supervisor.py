"""The supervisor's process, which ends the driver and its Ray when the caller closes or dies.

It never loads Ray, which can hang. It leads a session, by which it finds those processes even if their parents died.
"""

import contextlib
import os
import queue
import shutil
import signal
import sys
import time

from .driver import drive

_POLL_SECONDS = 0.1
_DYING_SECONDS = 2


def main() -> None:
    """Fork the driver, wait for a signal or for the driver or the caller to end, and then clean up."""
    caller, scratch, address, cores = sys.argv[1:]
    if (driver := os.fork()) == 0:
        drive(address or None, int(cores) if cores else None)
    for pipe in (0, 1):  # Only the driver may hold these, so that the caller sees them close when it ends.
        os.dup2(os.open(os.devnull, os.O_RDWR), pipe)

    signals: queue.SimpleQueue[int] = queue.SimpleQueue()  # A signal handler can safely fill this.
    for each in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
        signal.signal(each, lambda number, _: signals.put(number))
    import psutil  # noqa: F401  (imported early, so that cleaning up is quick)

    while os.getppid() == int(caller) and _is_running(driver):
        with contextlib.suppress(queue.Empty):
            signals.get(timeout=_POLL_SECONDS)
            break
    end_session(os.getpid())
    shutil.rmtree(scratch, ignore_errors=True)
    os._exit(0)


def _is_running(child: int) -> bool:
    with contextlib.suppress(ChildProcessError):
        return not os.waitpid(child, os.WNOHANG)[0]
    return False


def end_session(leader: int) -> None:
    """Kill a session's processes, except this one. Ray's own shutdown takes seconds, and can hang."""
    import psutil

    deadline = time.monotonic() + _DYING_SECONDS
    while time.monotonic() < deadline:  # One pass may miss a process that another is starting.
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
