"""What runs on a worker. It takes and returns plain data, and needs neither pyarrow, Ray nor a shared disk."""

from __future__ import annotations

import socket
import time
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

from mijnlieff.base.errors import MijnlieffError
from mijnlieff.base.stopping import Stopped
from mijnlieff.core.game import Game
from mijnlieff.jit.cache import compiling_once

from .engines import Engine, Search

WORKER_MB = 300  # a worker's memory without its table


@dataclass(frozen=True, eq=False)
class Task:
    engine: Engine
    game: Game
    table_mb: float | None  # None for the game's own choice
    lines: Sequence[str]  # the moves that lead to each position
    is_long: bool = False  # whether it is worth reporting its nodes before it ends
    question: Any = None  # for the engine


def task_mb(game: Game, table_mb: float | None) -> int:
    return int(WORKER_MB + (table_mb or game.table_mb()))


class Done(NamedTuple):
    """A task's results: of its first lines, if it was stopped or had no need of the rest."""

    subtrees: Sequence[tuple[Any, float, float]] = ()  # each result, when its search began, and its seconds
    host: str = ""
    peak_mb: float = 0


class SubtreeFailed(MijnlieffError):
    """An error on a worker, naming the subtree."""


class Worker:
    """Runs one task at a time, and keeps the kernels and the table of the last."""

    def __init__(self) -> None:
        self.load = lru_cache(maxsize=1)(_load)

    def run(self, task: Task, address: str = "127.0.0.1") -> Done:
        """`address` is that of this worker's node."""
        host = socket.gethostname() + ("" if address == "127.0.0.1" else f" ({address})")  # nodes may share a name
        subtrees: list[tuple[Any, float, float]] = []
        try:
            game, search = self.load(task.engine, task.game, task.table_mb)
            started, clock = time.time(), time.perf_counter()
            for result in search(map(game.parse, task.lines), task.question):
                subtrees.append((result, started, time.perf_counter() - clock))
                started, clock = time.time(), time.perf_counter()
        except Stopped:
            pass
        except MemoryError:
            table_mb = task.table_mb or task.game.table_mb()
            raise SubtreeFailed(f"{host} has no room for a table of {table_mb:,} MB; choose a smaller one") from None
        except Exception as error:
            moves = task.lines[len(subtrees)]
            raise SubtreeFailed(f"subtree {moves!r} failed on {host}: {type(error).__name__}: {error}") from None
        return Done(subtrees, host, _peak_mb())


def _load(engine: Engine, game: Game, table_mb: float | None) -> tuple[Game, Search]:
    """Compiles the kernels if this machine never has. The game is kept, as a task's copy lacks its masks."""
    with compiling_once(engine.kernels(game)):
        return game, engine.load(game, table_mb)


def _peak_mb() -> float:
    """The most memory that this process has held, or where the system doesn't say, what it holds."""
    try:
        with open("/proc/self/status") as status:
            return next(int(line.split()[1]) for line in status if line.startswith("VmHWM")) / 2**10
    except OSError:
        import psutil

        return float(psutil.Process().memory_info().rss / 2**20)
