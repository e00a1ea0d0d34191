"""Where tasks run: on Ray or on threads, behind one interface."""

import os
import sys

from mijnlieff.base.errors import InputError, suggest

from .interface import Executor
from .on_ray.executor import RayExecutor
from .on_ray.link import BorrowedRay, DriverProcess
from .threads import ThreadExecutor

EXECUTORS = ("ray", "threads")
MAX_LOCAL_WORKERS_PER_CORE = 4


def make_executor(name: str, address: str | None, workers: int | None) -> Executor:
    """Checks the settings. Nothing starts until the executor is asked to."""
    if name not in EXECUTORS:
        raise InputError(f"executor: {name!r} is unknown; {suggest(name, EXECUTORS)}")
    if name == "threads":
        if address not in (None, "local"):
            raise InputError(f"address: threads run on this machine; leave out either {address!r} or the executor")
        return ThreadExecutor(_local(workers))
    if address in (None, "auto"):
        if "ray" in sys.modules and sys.modules["ray"].is_initialized():
            return RayExecutor(BorrowedRay(), workers)
        address = _from_environment() or address
    if os.name != "posix":
        raise InputError("executor: starting Ray needs a Unix; on this system choose threads")
    if address in (None, "local"):
        return RayExecutor(DriverProcess(None, _local(workers)), None)
    return RayExecutor(DriverProcess(address, None), workers)


def _from_environment() -> str:
    address = os.environ.get("RAY_ADDRESS", "").strip()
    if "://" in address:  # as for `ray job submit`
        raise InputError(
            f"address: RAY_ADDRESS is {address!r}, which is not the head's HOST:PORT. To run on this machine, add "
            "--address local; to use that cluster, run on one of its nodes, or through `ray job submit`"
        )
    return address


def _local(workers: int | None) -> int | None:
    if workers and workers > (most := MAX_LOCAL_WORKERS_PER_CORE * (os.cpu_count() or 1)):
        raise InputError(f"workers: {workers} is more than this machine's limit of {most}; is --address missing?")
    return workers
