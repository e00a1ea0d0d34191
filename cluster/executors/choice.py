"""Chooses the executor that a job's settings ask for."""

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
    """Check the settings and return an executor that has not started yet."""
    if name not in EXECUTORS:
        raise InputError(f"executor: {name!r} is unknown; {suggest(name, EXECUTORS)}")
    if name == "threads":
        if address not in (None, "local"):
            raise InputError("address: threads run on this machine; leave out either `address` or `executor`")
        return ThreadExecutor(_within_local_limit(workers))
    if address in (None, "auto"):
        if "ray" in sys.modules and sys.modules["ray"].is_initialized():
            return RayExecutor(BorrowedRay(), workers)
        address = _address_in_environment() or address
    if os.name != "posix":
        raise InputError("executor: starting Ray needs a Unix; on this system use `executor=threads`")
    if address in (None, "local"):
        return RayExecutor(DriverProcess(None, _within_local_limit(workers)), None)
    return RayExecutor(DriverProcess(address, None), workers)


def _address_in_environment() -> str:
    address = os.environ.get("RAY_ADDRESS", "").strip()
    if "://" in address:  # `ray job submit` takes a URL from this variable. It may hold a password, so it isn't shown
        raise InputError(
            "address: RAY_ADDRESS is a URL, and not the head's HOST:PORT. To run on this machine, add "
            "`address=local`; to use that cluster, run on one of its nodes, or through `ray job submit`"
        )
    return address


def _within_local_limit(workers: int | None) -> int | None:
    most = MAX_LOCAL_WORKERS_PER_CORE * (os.cpu_count() or 1)
    if workers and workers > most:
        raise InputError(f"workers: {workers} is more than this machine's limit of {most}; is `address` missing?")
    return workers
