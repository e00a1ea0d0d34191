"""What runs on a worker. It takes and returns plain data, and needs neither pyarrow, Ray nor a shared disk."""

from __future__ import annotations

import socket
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

from mijnlieff.core.errors import MijnlieffError
from mijnlieff.core.interface import Game, State
from mijnlieff.core.players import Winner, winner_of
from mijnlieff.core.stopping import Stopped
from mijnlieff.jit.cache import compiling_once
from mijnlieff.proof.probe import Prober, Question

WORKER_MB = 300  # a worker's memory without its table


class Finding(NamedTuple):
    margin: int | None
    winner: Winner
    nodes: int
    games: int


class Search(NamedTuple):
    run: Callable[[Iterable[State], Any], Iterator[Any]]  # given the task's question; it may leave the last positions
    nodes: Callable[[], int] = lambda: 0  # so far, of the search that is running


class Work(NamedTuple):
    """What a task does with each of its positions."""

    name: str  # shared by those that run the same kernels
    load: Callable[[Game, float | None], Search]  # given the table's size

    def kernels(self, game: Game) -> str:
        """A name for the compiled code that it needs."""
        return f"{game.kernels}-{self.name}"


def _solving(game: Game, table_mb: float | None) -> Search:
    searcher = game.searcher(table_mb)

    def solve(position: State) -> Finding:
        margin, nodes, games = searcher.solve(position)
        return Finding(margin, winner_of(margin), nodes, games)

    return Search(lambda positions, _: map(solve, positions), lambda: searcher.nodes)


def _walking(game: Game, _: float | None) -> Search:
    walk = game.published_search().walker()
    return Search(lambda positions, _: (Finding(None, *walk(position)) for position in positions))


def _probing(game: Game, table_mb: float | None) -> Search:
    prober = Prober(game.searcher(table_mb))
    return Search(prober.ask, prober.nodes)


SOLVING, PROBING, WALKING = Work("solving", _solving), Work("solving", _probing), Work("walking", _walking)


@dataclass(frozen=True, eq=False)
class Task:
    work: Work
    game: Game
    table_mb: float | None  # None for the game's own choice
    lines: Sequence[str]  # the moves that lead to each position
    is_long: bool = False  # whether it is worth reporting its nodes before it ends
    question: Question | None = None  # of a probe


def task_mb(game: Game, table_mb: float | None) -> int:
    return int(WORKER_MB + (table_mb or game.table_mb()))


class Done(NamedTuple):
    """A task's results: of its first lines, if it was stopped or had no need of the rest."""

    subtrees: Sequence[tuple[Any, float, float]] = ()  # each finding, when its search began, and its seconds
    host: str = ""
    peak_mb: float = 0


class SubtreeFailed(MijnlieffError):
    """An error on a worker, naming the subtree."""


class Worker:
    """Runs one task at a time, and keeps the kernels and the table of the last."""

    def __init__(self) -> None:
        self.load = lru_cache(maxsize=1)(_load)
        self._nodes_done = 0
        self._running: Search | None = None

    @property
    def nodes(self) -> int:
        """So far, of the task that is running. Any thread may ask."""
        running = self._running
        return self._nodes_done + (running.nodes() if running else 0)

    def run(self, task: Task, address: str = "127.0.0.1") -> Done:
        """`address` is that of this worker's node."""
        host = socket.gethostname() + ("" if address == "127.0.0.1" else f" ({address})")  # nodes may share a name
        subtrees: list[tuple[Any, float, float]] = []
        self._nodes_done, self._running = 0, None
        try:
            game, search = self.load(task.work, task.game, task.table_mb)
            self._running = search
            started, clock = time.time(), time.perf_counter()
            for finding in search.run(map(game.parse, task.lines), task.question):
                subtrees.append((finding, started, time.perf_counter() - clock))
                self._nodes_done += finding.nodes
                started, clock = time.time(), time.perf_counter()
        except Stopped:
            pass
        except MemoryError:
            table_mb = task.table_mb or task.game.table_mb()
            raise SubtreeFailed(f"{host} has no room for a table of {table_mb:,} MB; choose a smaller one") from None
        except Exception as error:
            moves = task.lines[len(subtrees)]
            raise SubtreeFailed(f"subtree {moves!r} failed on {host}: {type(error).__name__}: {error}") from None
        finally:
            self._running = None
        return Done(subtrees, host, _peak_mb())


def _load(work: Work, game: Game, table_mb: float | None) -> tuple[Game, Search]:
    """Compiles the kernels if this machine never has. The game is kept, as a task's copy lacks its masks."""
    with compiling_once(work.kernels(game)):
        return game, work.load(game, table_mb)


def _peak_mb() -> float:
    """The most memory that this process has held, or where the system doesn't say, what it holds."""
    try:
        with open("/proc/self/status") as status:
            return next(int(line.split()[1]) for line in status if line.startswith("VmHWM")) / 2**10
    except OSError:
        import psutil

        return float(psutil.Process().memory_info().rss / 2**20)
