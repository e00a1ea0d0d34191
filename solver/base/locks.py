"""A lock between processes, on any system."""

import warnings
from pathlib import Path
from typing import Any


def file_lock(path: Path, timeout: float = -1) -> Any:
    """Return a lock to use in `with`. Entering raises `TimeoutError` after waiting `timeout` seconds for it."""
    with warnings.catch_warnings(action="ignore"):  # The library warns if the system has no locks of its own.
        from filelock import FileLock  # It is slow to import, and seldom needed.

    return FileLock(path, timeout=timeout)
