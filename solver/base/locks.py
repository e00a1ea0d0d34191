"""A lock between processes, on any system."""

import warnings
from pathlib import Path
from typing import Any


def file_lock(path: Path, timeout: float = -1) -> Any:
    """Held inside `with`, which raises `TimeoutError` if another process keeps it for `timeout` seconds."""
    with warnings.catch_warnings(action="ignore"):  # it warns where the system has no locks of its own
        from filelock import FileLock  # slow to import, and seldom needed

    return FileLock(path, timeout=timeout)
