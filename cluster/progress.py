"""Shows a job's progress. It is measured in guessed effort, not in subtrees: the large ones run first."""

import time

from mijnlieff.core.status import StatusLine, warn_if_long
from mijnlieff.core.wording import counted, duration

from .plans.interface import Standing


class Progress:
    def __init__(self, *, is_shown: bool = True) -> None:
        self._line = StatusLine(has_bar=True) if is_shown else None
        self._began: float | None = None

    def begin(self, standing: Standing, cores: int) -> None:
        self._standing = standing
        if self._line:
            warn_if_long(max(standing.effort / cores, standing.longest))
        self.show()

    def advance(self, standing: Standing, seconds: float) -> None:
        """After a task that took so long."""
        if self._began is None:  # the wait for workers to start and compile says nothing of the time left
            self._began = time.monotonic() - seconds
        self._standing = standing
        self.show()

    def show(self) -> None:
        rows, expected, effort_done, effort, _ = self._standing
        status, share = f"{rows:,} of {counted(expected, 'subtree')}", min(1, effort_done / (effort or 1))
        if self._began is not None and share:
            status += f", about {duration((time.monotonic() - self._began) * (1 / share - 1))} left"
        if self._line:
            self._line.show(status, share)

    def tell(self, notice: str) -> None:
        if self._line:
            self._line.tell(notice)

    def close(self) -> None:
        if self._line:
            self._line.close()
