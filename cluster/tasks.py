"""Runs a task on a worker, which needs neither pyarrow nor a shared disk."""

import socket
import time
from functools import lru_cache
from typing import Any

from mijnlieff.base.errors import SubtreeFailed
from mijnlieff.base.stopping import Stopped
from mijnlieff.core.game import Game
from mijnlieff.jit.cache import compiling_once
from mijnlieff.jobs.task import Done, Routine, Task, Timed

WORKER_MB = 300  # A worker needs about this much memory besides its table.


def task_mb(game: Game, table_mb: float | None) -> int:
    return int(WORKER_MB + (table_mb or game.table_mb()))


class Worker:
    """Runs one task at a time, and keeps the compiled search and its transposition table for the next task."""

    def __init__(self) -> None:
        self.load: Any = lru_cache(maxsize=1)(_load)
        self._last_game: Game | None = None

    def run(self, task: Task, address: str = "127.0.0.1") -> Done:
        """Run a task until it ends or is stopped. `address` is that of this worker's node."""
        host = socket.gethostname() + ("" if address == "127.0.0.1" else f" ({address})")  # Nodes may share a name.
        results: list[Timed] = []
        if task.game.is_own and task.game is not self._last_game:  # An equal game may have had other code.
            self.load.cache_clear()
        self._last_game = task.game
        try:
            routine = self.load(task.routine, task.game, task.table_mb)
            epoch = time.time() - time.perf_counter()
            began = time.perf_counter()
            for value in routine.run(task):
                ended = time.perf_counter()
                results.append(Timed(value, epoch + began, ended - began, host))
                began = ended
        except Stopped:
            pass
        except MemoryError:
            table_mb = task.table_mb or task.game.table_mb()
            raise SubtreeFailed(f"{host} has no room for a table of {table_mb:,} MB; choose a smaller one") from None
        except Exception as error:
            moves = task.lines[len(results)]
            raise SubtreeFailed(f"subtree {moves!r} failed on {host}: {type(error).__name__}: {error}") from None
        return Done(results, _peak_mb())


def _load(routine: type[Routine], game: Game, table_mb: float | None) -> Routine:
    with compiling_once(routine.compiled_name(game)):
        return routine(game, table_mb)


def _peak_mb() -> float:
    """Return the most memory that this process has held or, where the system doesn't say, what it holds."""
    try:
        with open("/proc/self/status") as status:
            return next(int(line.split()[1]) for line in status if line.startswith("VmHWM")) / 2**10
    except (OSError, StopIteration):
        import psutil

        return float(psutil.Process().memory_info().rss / 2**20)
