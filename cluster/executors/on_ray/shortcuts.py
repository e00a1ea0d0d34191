"""Ray's private names that only cost a local run time, and what stands in for each."""

import contextlib
import pkgutil
from typing import Any

# The three processes serve a dashboard, autoscaling and forwarded logs. Without the last, an agent loads metrics.
SHORTCUTS: list[tuple[str, str, Any]] = [
    ("ray._private.node:Node", "start_api_server", lambda *_, **__: None),
    ("ray._private.node:Node", "start_monitor", lambda *_, **__: None),
    ("ray._private.node:Node", "start_log_monitor", lambda *_, **__: None),
    ("ray._private.utils", "get_dashboard_dependency_error", ImportError),
]


def take_shortcuts() -> None:
    for owner, name, stand_in in SHORTCUTS:
        with contextlib.suppress(ImportError, AttributeError):  # one that has moved costs only speed
            if hasattr(found := pkgutil.resolve_name(owner), name):
                setattr(found, name, stand_in)
