"""Shows a job's progress. It is measured in guessed effort and not in subtrees, since the large ones run first."""

import time

from mijnlieff.base.wording import duration, rounded
from mijnlieff.core.verdicts import verdict_so_far
from mijnlieff.display.status import LINE_SECONDS, QUIET_SECONDS, StatusLine
from mijnlieff.jobs.job import Job
from mijnlieff.jobs.plan import Plan

_LEAST_SHARE_DONE = 0.03  # The time left is shown once this share of the work is done, or after a long wait.


class Progress:
    def __init__(self, *, is_shown: bool = True) -> None:
        self._is_shown = is_shown
        self._line: StatusLine | None = None
        self._began: float | None = None
        self._proved = ""

    def begin(self, job: Job, plan: Plan, cores: int) -> None:
        self._game = job.game
        self.plan = plan
        self._bounds_due = time.monotonic() + QUIET_SECONDS
        if self._is_shown:
            self._line = StatusLine(has_bar=True)
            # No number of cores can finish before the longest search does.
            busy_cores = min(cores, plan.effort_left / plan.longest_effort) if plan.longest_effort else cores
            if warning := plan.cost_left(job.effort_error).warning(busy_cores):
                self._line.tell(warning)
        self.show()

    def advance(self, seconds: float) -> None:
        """Note that a task has ended after so many seconds."""
        if self._began is None:  # The wait for workers to start and compile says nothing of the time left.
            self._began = time.monotonic() - seconds

    def show(self, nodes_in_flight: int = 0) -> None:
        if self._line is None:
            return
        plan = self.plan
        now = time.monotonic()
        status = plan.tally()
        if nodes := plan.nodes + nodes_in_flight:
            status += f", {rounded(nodes)} nodes"
        share = plan.effort_done / (plan.effort_done + plan.effort_left or 1)
        if self._began is not None and share and (share > _LEAST_SHARE_DONE or now > self._began + LINE_SECONDS):
            status += f", {plan.time_left.format(duration((now - self._began) * (1 / share - 1)))}"
        if now >= self._bounds_due:
            bounds = plan.bounds()
            self._proved = f": {verdict_so_far(self._game, bounds)}" if bounds else ""
            self._bounds_due = time.monotonic() + QUIET_SECONDS
        self._line.show(status + self._proved, share)

    def tell(self, notice: str) -> None:
        if self._line:
            self._line.tell(notice)

    def close(self) -> None:
        if self._line:
            self._line.close()
