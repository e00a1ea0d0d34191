"""Asks Ray's autoscaler for cores. Unasked, it would see only the few tasks that have been submitted.

A cluster holds one such request, which stands until the next replaces it, even after its driver has gone.
"""

import threading
from pathlib import Path

MARKER = "cores-requested"  # this file exists while a request stands, so that the supervisor can withdraw it


class CoreRequest:
    def __init__(self, marker: Path | None) -> None:
        self._marker = marker
        self._cores = 0
        self._is_closed = False
        self._lock = threading.Lock()

    def update(self, wanted: int, present: int) -> None:
        """Request `wanted` cores. A job that has always fitted the cores `present` leaves others' requests alone."""
        with self._lock:
            is_needed = self._cores > 0 or wanted > present
            if is_needed and wanted != self._cores and not self._is_closed:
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
