"""Shows a job's progress. It is measured in guessed effort, not in subtrees: the large ones run first."""

import time

from mijnlieff.base.wording import duration, rounded
from mijnlieff.core.verdicts import verdict_so_far
from mijnlieff.display.status import LINE_SECONDS, QUIET_SECONDS, StatusLine, warn_if_long

from .plans.interface import Plan

_TELLING = 0.03  # of the effort: a smaller share says little of the time left, unless it took long


class Progress:
    def __init__(self, *, is_shown: bool = True) -> None:
        self._is_shown = is_shown
        self._line: StatusLine | None = None
        self._began: float | None = None
        self._proved = ""

    def begin(self, plan: Plan, cores: int) -> None:
        self.plan = plan
        self._fold_at = time.monotonic() + QUIET_SECONDS
        if self._is_shown:
            self._line = StatusLine(has_bar=True)
            warn_if_long(max(plan.status.effort / cores, plan.status.longest))
        self.show()

    def advance(self, seconds: float) -> None:
        """After a task that took so long."""
        if self._began is None:  # the wait for workers to start and compile says nothing of the time left
            self._began = time.monotonic() - seconds

    def show(self, nodes_in_flight: int = 0) -> None:
        if self._line is None:
            return
        _, _, effort_done, effort, _, nodes = self.plan.status
        status, share = self.plan.tally(), min(1, effort_done / (effort or 1))
        if nodes + nodes_in_flight:
            status += f", {rounded(nodes + nodes_in_flight)} nodes"
        if self._began is not None and share and (share > _TELLING or time.monotonic() > self._began + LINE_SECONDS):
            left = duration((time.monotonic() - self._began) * (1 / share - 1))
            status += f", {self.plan.time_left.format(left)}"
        if time.monotonic() >= self._fold_at:
            bounds = self.plan.bounds()
            self._proved = f": {verdict_so_far(self.plan.job.games[0], bounds)}" if bounds else ""
            self._fold_at = time.monotonic() + QUIET_SECONDS
        self._line.show(status + self._proved, share)

    def tell(self, notice: str) -> None:
        if self._line:
            self._line.tell(notice)

    def close(self) -> None:
        if self._line:
            self._line.close()
