"""Asks Ray's autoscaler for cores. By itself it sees only the tasks that wait, which are few.

A cluster has one such request, and it stands until the next, even when its driver has gone.
"""

import threading
from pathlib import Path

MARKER = "cores-requested"  # a file that tells the supervisor of a request that a killed driver has left standing


class CoreRequest:
    def __init__(self, marker: Path | None) -> None:
        self._marker, self._cores = marker, 0
        self._is_closed = False
        self._lock = threading.Lock()

    def update(self, wanted: int, present: int) -> None:
        """A cluster that is large enough from the start is left with whatever request it has."""
        with self._lock:
            if not self._is_closed and wanted != self._cores and (self._cores or wanted > present):
                if self._marker:
                    self._marker.touch()
                self._cores = wanted
                request_cores(wanted)

    def close(self) -> None:
        with self._lock:
            self._is_closed = True
            if self._cores:
                request_cores(0)
            if self._marker:
                self._marker.unlink(missing_ok=True)


def request_cores(cores: int) -> None:
    from ray.autoscaler.sdk import request_resources

    request_resources(num_cpus=cores)
