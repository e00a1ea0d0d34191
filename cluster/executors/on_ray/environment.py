"""Prepares a folder and an environment for Ray, which reads most of its settings when it is imported."""

import ipaddress
import os
import secrets
import shutil
import site
import sys
import tempfile
from pathlib import Path

from mijnlieff.base.errors import MijnlieffError
from mijnlieff.jit.cache import CACHE_VARIABLE, cache_folder

from .address import check_reachable

LEAST_FREE_MB = 5  # Ray needs this for its sockets and logs.
QUIET_ENVIRONMENT = {
    "RAY_USAGE_STATS_ENABLED": "0",
    "RAY_USAGE_STATS_REPORT_URL": "http://127.0.0.1:9/",  # `ray start` sends one report even when told not to
    "RAY_ENABLE_UV_RUN_RUNTIME_ENV": "0",  # Otherwise Ray copies the project and builds an environment for each worker.
    "RAY_DISABLE_FAILURE_SIGNAL_HANDLER": "1",  # Otherwise SIGTERM prints a stack trace.
    "RAY_worker_niceness": "0",  # At Ray's default of 15, any other busy program starves the search.
    "RAY_task_oom_retries": "3",  # Otherwise a task that is killed for memory is retried for ever.
}
# With this, Ray listens on loopback and doesn't look for a route out.
LOOPBACK_ENVIRONMENT = {"RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0"}


def make_scratch() -> Path:
    """Make a temporary folder for Ray's files, which only this user can read."""
    # Ray puts sockets in here, and a socket's path may have only about 100 characters.
    use_tmpdir = len(tempfile.gettempdir()) < 16 or not os.access("/tmp", os.W_OK)
    parent = Path(tempfile.gettempdir() if use_tmpdir else "/tmp")
    if full := lack_of_space(parent):
        raise MijnlieffError(f"Ray can't start: {full}")
    return Path(tempfile.mkdtemp(prefix="mijn-", dir=parent))


def lack_of_space(folder: Path) -> str | None:
    """Return a complaint if the folder's disk has no room for Ray's files."""
    if shutil.disk_usage(folder).free >= LEAST_FREE_MB << 20:
        return None
    return (
        f"the disk of the temporary folder, {folder}, is full. Free {LEAST_FREE_MB} MB there, "
        "set TMPDIR to a short path elsewhere, or use `executor=threads`"
    )


def environment_for(address: str | None, scratch: Path) -> dict[str, str]:
    """Return the environment to join the cluster at `address`, or if that is None, to start a private Ray."""
    environment = {**os.environ, **QUIET_ENVIRONMENT, "PYTHONPATH": os.pathsep.join(_import_path())}
    if token := environment.get("RAY_AUTH_TOKEN_PATH"):
        environment["RAY_AUTH_TOKEN_PATH"] = os.path.abspath(token)  # The driver runs in the scratch folder.
    if address is None:
        return environment | LOOPBACK_ENVIRONMENT | _private(scratch)
    if address != "auto" and ipaddress.ip_address(check_reachable(address)).is_loopback:
        return environment | LOOPBACK_ENVIRONMENT
    return environment


def slurm_node_environment(scratch: Path) -> dict[str, str]:
    """Return the variables to set for a node of a Slurm job, which is told its address and inherits the job's token."""
    return {
        **QUIET_ENVIRONMENT,
        **LOOPBACK_ENVIRONMENT,  # A node that is told an address still listens on it.
        **_self_contained(scratch),
        CACHE_VARIABLE: os.path.abspath(os.environ.get(CACHE_VARIABLE) or scratch),  # A shared home may lack locks.
        "RAY_memory_monitor_refresh_ms": "0",  # Otherwise Ray kills our workers when other jobs fill the machine.
    }


def _import_path() -> list[str]:
    """Return the folders that the caller has added to `sys.path`, except the current one, whose files must not run."""
    standard = [Path(each).resolve() for each in (sys.prefix, sys.base_prefix, site.getuserbase())]
    paths = (Path(each).resolve() for each in sys.path)
    added = [path for path in paths if not any(map(path.is_relative_to, standard))]
    return [str(path) for path in added if path != Path.cwd().resolve()]


def _private(scratch: Path) -> dict[str, str]:
    compiled = cache_folder()
    return {
        **_self_contained(scratch),
        CACHE_VARIABLE: os.path.abspath(compiled.parent if compiled else scratch),  # Otherwise it moves with HOME.
        "RAY_AUTH_TOKEN": secrets.token_hex(32),  # This keeps other users of this machine out.
        "RAY_worker_register_timeout_seconds": "30",  # A worker that dies as it starts is replaced after this.
    }


def _self_contained(scratch: Path) -> dict[str, str]:
    """Return the variables for a Ray that serves one job, and keeps its files in the scratch folder."""
    # Should Ray's dashboard start, this file in its home keeps it from asking cloud metadata addresses where it is.
    (scratch / "ray_bootstrap_config.yaml").write_text("{}")
    return {
        "HOME": str(scratch),
        "PYTHONUSERBASE": site.getuserbase(),  # Otherwise it moves with HOME.
        "RAY_TMPDIR": str(scratch),
        "RAY_AUTH_MODE": "token",
        # Otherwise `ray.init` waits for ever on a worker that dies as it starts.
        "RAY_prestart_worker_first_driver": "0",
        "RAY_enable_metrics_collection": "0",  # Without a dashboard nobody could read the metrics.
        "RAY_event_stats": "0",
    }
