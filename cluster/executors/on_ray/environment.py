"""Builds the environment of the driver's process, from which Ray reads most of its settings when it is imported."""

import ipaddress
import os
import secrets
import site
import sys
from pathlib import Path

from mijnlieff.jit.cache import CACHE_VARIABLE, cache_folder

from .address import check_reachable

QUIET_ENVIRONMENT = {
    "RAY_USAGE_STATS_ENABLED": "0",
    "RAY_USAGE_STATS_REPORT_URL": "http://127.0.0.1:9/",  # `ray start` sends one report even when told not to
    "RAY_ENABLE_UV_RUN_RUNTIME_ENV": "0",  # else each worker gets a copy of the project and an environment built
    "RAY_DISABLE_FAILURE_SIGNAL_HANDLER": "1",  # else SIGTERM prints a stack trace
    "RAY_worker_niceness": "0",  # at Ray's 15, any other busy program starves the search
    "RAY_task_oom_retries": "3",  # else a task that is killed for memory is retried for ever
}
LOOPBACK_ENVIRONMENT = {"RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0"}  # listen on loopback, and don't look for a route out


def environment_for(address: str | None, scratch: Path) -> dict[str, str]:
    """Return the environment to join the cluster at `address`, or if that is None, to start a private Ray."""
    environment = {**os.environ, **QUIET_ENVIRONMENT, "PYTHONPATH": os.pathsep.join(_import_path())}
    if token := environment.get("RAY_AUTH_TOKEN_PATH"):
        environment["RAY_AUTH_TOKEN_PATH"] = os.path.abspath(token)  # the driver runs in the scratch folder
    if address is None:
        return environment | LOOPBACK_ENVIRONMENT | _private(scratch)
    if address != "auto" and ipaddress.ip_address(check_reachable(address)).is_loopback:
        return environment | LOOPBACK_ENVIRONMENT
    return environment


def _import_path() -> list[str]:
    """Return the folders that the caller has added to `sys.path`, except the current one, whose files must not run."""
    standard = [Path(each).resolve() for each in (sys.prefix, sys.base_prefix, site.getuserbase())]
    paths = (Path(each).resolve() for each in sys.path)
    added = [path for path in paths if not any(map(path.is_relative_to, standard))]
    return [str(path) for path in added if path != Path.cwd().resolve()]


def _private(scratch: Path) -> dict[str, str]:
    # Should Ray's dashboard start, this file in its home keeps it from asking cloud metadata addresses where it is.
    (scratch / "ray_bootstrap_config.yaml").write_text("{}")
    compiled = cache_folder()
    return {
        "HOME": str(scratch),
        "PYTHONUSERBASE": site.getuserbase(),  # this and the cache would otherwise move with HOME
        CACHE_VARIABLE: os.path.abspath(compiled.parent if compiled else scratch),
        "RAY_TMPDIR": str(scratch),
        "RAY_AUTH_MODE": "token",
        "RAY_AUTH_TOKEN": secrets.token_hex(32),  # keeps other users of this machine out
        "RAY_prestart_worker_first_driver": "0",  # else `ray.init` waits for ever on a worker that dies as it starts
        "RAY_worker_register_timeout_seconds": "30",  # a worker that dies as it starts is replaced after this
        "RAY_enable_metrics_collection": "0",  # without a dashboard nobody could read them
        "RAY_event_stats": "0",
    }
