"""Makes a private Ray start sooner, by replacing Ray's private functions that start what a job doesn't use."""

import contextlib
import os
import pkgutil
from collections.abc import Callable
from functools import partial
from typing import Any

# The raylet insists on two agents, one for the dashboard and one for runtime environments, and ends if either does. A
# private Ray needs neither, so each is a process that only waits for the raylet to close its pipe. Given their ports,
# the raylet doesn't wait for them to start.
_IDLE_AGENT = 'sh -c "exec cat" agent'
NO_DASHBOARD_AGENT = {
    "--dashboard_agent_command": _IDLE_AGENT,
    "--dashboard_agent_listen_port": -1,
    "--metrics-agent-port": -1,
    "--metrics_export_port": -1,
}
_NO_AGENTS = {**NO_DASHBOARD_AGENT, "--runtime_env_agent_command": _IDLE_AGENT, "--runtime_env_agent_port": -1}
# Each of these would give the job a runtime environment, which needs the real agent.
_RUNTIME_ENV_VARIABLES = ("RAY_JOB_CONFIG_JSON_ENV_VAR", "RAY_RUNTIME_ENV_HOOK")


def _skipped(_: Callable[..., Any]) -> Callable[..., None]:
    return lambda *_, **__: None


def with_raylet_flags(flags: dict[str, object], start_process: Callable[..., Any]) -> Callable[..., Any]:
    """Return Ray's function that starts a process, changed to add these flags to the raylet's command."""

    def start(command: list[str], process_type: str, *args: Any, **options: Any) -> Any:
        if process_type == "raylet":  # Of two flags with one name, the later one counts.
            command = [*command, *(f"{flag}={value}" for flag, value in flags.items())]
        return start_process(command, process_type, *args, **options)

    return start


# Each shortcut is an owner, a function's name, and what makes its replacement.
Shortcut = tuple[str, str, Callable[[Any], Any]]
# Tasks and results travel as bytes, so Ray needn't import pyarrow and pydantic to learn how to send their objects.
NO_SERIALIZERS: Shortcut = ("ray.util.serialization_addons", "apply", _skipped)
SHORTCUTS: list[Shortcut] = [
    # These three start the processes for the dashboard, autoscaling and forwarded logs.
    ("ray._private.node:Node", "start_api_server", _skipped),
    ("ray._private.node:Node", "start_monitor", _skipped),
    ("ray._private.node:Node", "start_log_monitor", _skipped),
    ("ray._private.services", "start_ray_process", partial(with_raylet_flags, _NO_AGENTS)),
    # This imports the dashboard's packages, only to see whether they are installed.
    ("ray._private.utils", "get_dashboard_dependency_error", lambda _: ImportError),
    NO_SERIALIZERS,
]


def replace_function(owner: str, name: str, replacing: Callable[[Any], Any]) -> None:
    with contextlib.suppress(ImportError, AttributeError):  # If a name has moved, Ray only starts more slowly.
        found = pkgutil.resolve_name(owner)
        setattr(found, name, replacing(getattr(found, name)))


def take_shortcuts() -> None:
    os.environ.update(
        RAY_enable_pipe_based_agent_to_parent_health_check="1",
        RAY_preload_python_modules=f"{__package__}.preload",
    )
    for variable in _RUNTIME_ENV_VARIABLES:
        os.environ.pop(variable, None)
    for shortcut in SHORTCUTS:
        replace_function(*shortcut)
