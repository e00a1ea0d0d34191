"""Makes a private Ray start sooner, by replacing Ray's private functions that start what a job doesn't use."""

import contextlib
import pkgutil
from typing import Any

# Each entry is an owner, a function's name and its replacement. The first three start the processes for the dashboard,
# autoscaling and forwarded logs. The last makes an agent believe that it can't load the libraries for metrics.
SHORTCUTS: list[tuple[str, str, Any]] = [
    ("ray._private.node:Node", "start_api_server", lambda *_, **__: None),
    ("ray._private.node:Node", "start_monitor", lambda *_, **__: None),
    ("ray._private.node:Node", "start_log_monitor", lambda *_, **__: None),
    ("ray._private.utils", "get_dashboard_dependency_error", ImportError),
]


def take_shortcuts() -> None:
    for owner, name, stand_in in SHORTCUTS:
        with contextlib.suppress(ImportError, AttributeError):  # if a name has moved, Ray only starts more slowly
            if hasattr(found := pkgutil.resolve_name(owner), name):
                setattr(found, name, stand_in)
