"""Starts a private Ray or joins a cluster, and leaves nothing behind. Ray is started here and nowhere else.

Every call into Ray runs on a daemon thread: many of them block for minutes when a head is missing, deaf to Ctrl-C.
"""

from __future__ import annotations

import contextlib
import importlib
import ipaddress
import logging
import os
import re
import secrets
import shutil
import socket
import tempfile
import threading
import time
from concurrent.futures import Future
from pathlib import Path
from typing import Self

import psutil

from mijnlieff.core.errors import InputError, MijnlieffError

JOIN_SECONDS, START_SECONDS = 12, 120

# Ray reads these as it is imported.
QUIET_ENVIRONMENT = {
    "RAY_USAGE_STATS_ENABLED": "0",
    "RAY_USAGE_STATS_REPORT_URL": "http://127.0.0.1:9/",  # `ray start` sends one report even when told not to
    "RAY_ENABLE_UV_RUN_RUNTIME_ENV": "0",  # else each worker gets a copy of the project and an environment built
    "RAY_DISABLE_FAILURE_SIGNAL_HANDLER": "1",  # else SIGTERM prints a stack trace
    "RAY_worker_niceness": "0",  # at Ray's 15, any other busy program starves the search
    "RAY_task_oom_retries": "3",  # else a task that is killed for memory is retried for ever
}
LOOPBACK_ENVIRONMENT = {"RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0"}  # listen on loopback, and don't look for a route out


def parse_address(address: str) -> tuple[str, int]:
    match = re.fullmatch(r"\[?([\w.:-]+?)\]?:([0-9]{1,5})", address)
    if not match or not 0 < int(match[2]) < 2**16:
        hint = "; run on a node of the cluster, or through `ray job submit`" if "://" in address else ""
        raise InputError(f"address: {address!r} is not the head's HOST:PORT, such as 10.0.0.1:6379{hint}")
    return match[1], int(match[2])


def knock(address: str) -> str:
    """Checks that something listens there, which Ray would take many minutes to give up on. Returns its IP."""
    try:
        with socket.create_connection(parse_address(address), timeout=4) as connection:
            return str(connection.getpeername()[0])
    except (OSError, UnicodeError) as error:
        reason = getattr(error, "strerror", None) or error
        raise MijnlieffError(f"nothing answers at {address} ({reason}); is the Ray head running there?") from None


class Runtime:
    """One process's connection to Ray. It connects in the background, from `start` on."""

    def __init__(self, address: str | None, workers: int | None) -> None:
        """`address` is HOST:PORT, `auto` for the cluster that this machine is in, or None for a private Ray."""
        if address not in (None, "auto"):
            parse_address(address)
        self.address, self.workers = address, workers
        self._connected: Future[float] | None = None
        self._scratch: Path | None = None

    def __enter__(self) -> Self:
        self._not_ours = set(psutil.Process().children(recursive=True))
        return self

    def __exit__(self, *_: object) -> None:
        """Ends the processes that were started here. Ray's own shutdown takes seconds, and for ever without a head.

        The process must then end by `os._exit`. A cluster cancels a driver's tasks when the driver goes.
        """
        if self._connected is None:
            return
        ours = set(psutil.Process().children(recursive=True)) - self._not_ours
        for process in ours:
            with contextlib.suppress(psutil.Error):
                process.kill()
        deadline = time.monotonic() + 1
        while any(map(_is_running, ours)) and time.monotonic() < deadline:
            time.sleep(0.01)
        if self._scratch:
            shutil.rmtree(self._scratch, ignore_errors=True)

    def start(self) -> None:
        if self._connected is not None:
            return
        os.environ.update(QUIET_ENVIRONMENT)
        self._deadline = time.monotonic() + (JOIN_SECONDS if self.address else START_SECONDS)
        if self.address is None or (self.address != "auto" and ipaddress.ip_address(knock(self.address)).is_loopback):
            os.environ.update(LOOPBACK_ENVIRONMENT)
        # Ray puts sockets in here, and a socket's path may have only about 100 characters.
        short = len(tempfile.gettempdir()) < 16 or not os.access("/tmp", os.W_OK)
        self._scratch = Path(tempfile.mkdtemp(prefix="mijn-", dir=None if short else "/tmp"))
        self._connected = Future()
        threading.Thread(target=self._connect, args=(self._connected, self._scratch), daemon=True).start()

    def wait(self) -> float:
        """Waits until Ray is ready, and returns the seconds that it took to start or to join."""
        self.start()
        assert self._connected is not None
        try:
            return self._connected.result(max(0.1, self._deadline - time.monotonic()))
        except TimeoutError:
            if self.address is None:
                raise MijnlieffError(f"Ray did not start within {START_SECONDS} s") from None
            raise MijnlieffError(
                f"can't join Ray at {self.address} within {JOIN_SECONDS} s. Is that the head's own port, and has this "
                f"machine joined the cluster with `ray start --address {self.address}`?"
            ) from None

    def _connect(self, connected: Future[float], scratch: Path) -> None:
        began = time.perf_counter()
        try:
            import ray

            # Ray would print each retried task's traceback on standard output. We report what ends a run ourselves.
            ray._private.worker.print_to_stdstream = lambda *_, **__: None
            if self.address:
                _join(self.address, scratch)
            else:
                _start_private(self.workers or usable_cores(), scratch)
        except Exception as error:
            connected.set_exception(MijnlieffError(self._explain(error)))
        else:
            connected.set_result(time.perf_counter() - began)
        threading.Event().wait()  # Linux ends Ray's processes when the thread that started them ends

    def _explain(self, error: Exception) -> str:
        detail = " ".join(str(error.__cause__ or error).split())[:500]
        if self.address is None:
            return f"Ray failed to start: {detail}"
        if type(error).__name__ == "AuthenticationError":
            return (
                f"the cluster at {self.address} needs its token, and ours is missing or wrong: copy the head's "
                "~/.ray/auth_token here, or set RAY_AUTH_TOKEN"
            )
        return f"can't join Ray at {self.address}: {detail}"


def _is_running(process: psutil.Process) -> bool:
    try:
        return bool(process.status() != psutil.STATUS_ZOMBIE)
    except psutil.Error:
        return False


def usable_cores() -> int:
    """The cores that this process may use, minding its affinity and a container's quota."""
    from ray._private.utils import get_num_cpus

    allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return max(1, min(allowed, int(get_num_cpus(override_docker_cpu_warning=True))))


def _start_private(cores: int, scratch: Path) -> None:
    # A throwaway token keeps other users of this machine out, and Ray out of our user's home.
    os.environ.update(RAY_AUTH_MODE="token", RAY_AUTH_TOKEN=secrets.token_hex(32))
    os.environ.update(RAY_enable_metrics_collection="0", RAY_event_stats="0")  # nobody could read them
    import ray
    from ray._private.node import Node

    # The dashboard's process asks cloud metadata addresses where it is, whatever the settings, so it must never start.
    # The other two serve only autoscaling and forwarded logs.
    for needless in ("start_api_server", "start_monitor", "start_log_monitor"):
        getattr(Node, needless)  # raises if Ray has moved it, rather than let it run
        setattr(Node, needless, lambda *_, **__: None)
    # Where ray[default] is installed, its agent would spend seconds loading metrics that nobody reads.
    ray._private.utils.get_dashboard_dependency_error = ImportError
    ray.init(
        address="local",
        num_cpus=cores,
        num_gpus=0,
        include_dashboard=False,
        object_store_memory=100 * 2**20,
        log_to_driver=False,
        logging_level=logging.CRITICAL,
        _temp_dir=str(scratch),
    )


def _join(address: str, scratch: Path) -> None:
    import ray

    shipped = scratch / "mijnlieff"  # the nodes need have only our dependencies
    for name, skipped in (("mijnlieff", ["cli", "cluster", "results"]), ("mijnlieff.cluster", [])):
        source = Path(str(importlib.import_module(name).__file__)).parent
        ignore = shutil.ignore_patterns("__pycache__", *skipped)
        shutil.copytree(source, scratch.joinpath(*name.split(".")), ignore=ignore)
    ray.init(address, runtime_env={"py_modules": [str(shipped)]}, log_to_driver=False, logging_level=logging.CRITICAL)
