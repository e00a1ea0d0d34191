"""The routine of a worker that only sleeps. It has a module of its own, so that hundreds of workers import little."""

import time
from collections.abc import Iterator

from mijnlieff.base.stopping import POLL_SECONDS, Stopped, raise_if_stopped
from mijnlieff.core.game import Game
from mijnlieff.jobs.task import Routine, Task
from mijnlieff.proof.probe import Probed


class Sleeping(Routine):
    """Gives each recorded result after its recorded seconds. A task's questions are those pairs."""

    kernels = "sleeping"

    def __init__(self, game: Game, table_mb: float | None) -> None:
        pass

    def run(self, task: Task) -> Iterator[Probed]:
        for probed, seconds in task.questions:
            end = time.monotonic() + seconds
            try:
                while (left := end - time.monotonic()) > 0:
                    raise_if_stopped()
                    time.sleep(min(left, 2 * POLL_SECONDS))
            except Stopped:
                yield Probed("stopped", None, int(probed.nodes * (1 - left / seconds)), 0)
                return
            yield probed
