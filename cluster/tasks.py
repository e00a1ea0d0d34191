"""What runs on a worker. It takes and returns plain data, and needs neither pyarrow nor a shared disk."""

from __future__ import annotations

import resource
import socket
import sys
import time
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from mijnlieff.core.errors import MijnlieffError
from mijnlieff.core.interface import Game, State, Winner, winner_of
from mijnlieff.games.mijnlieff.rules import Rules
from mijnlieff.jit.cache import compiling_once

WORKER_MB = 300  # a worker's memory without its table

Finding = tuple[int | None, Winner, int, int]  # margin, winner, nodes, games


class Done(NamedTuple):
    """A batch's results."""

    subtrees: list[tuple[Finding, float, float]]  # with when each began, and its seconds
    host: str
    peak_mb: float


class SubtreeFailed(MijnlieffError):
    """An error on a worker, naming the subtree."""


def kernels_of(game: Game, walks: bool) -> str:
    """A name for the compiled code that such a task needs."""
    return type(game).__name__ + "-walk" * walks


@lru_cache(maxsize=1)  # one, so that a worker holds one table
def prepare(game: Game, walks: bool, table_mb: float | None) -> tuple[State, Callable[[State], Finding]]:
    """Loads the kernels, compiling them if this node never has. Returns the start, and the work on a subtree."""
    with compiling_once(kernels_of(game, walks)):
        return game.start(), _walking(game) if walks else _solving(game, table_mb)


def _solving(game: Game, table_mb: float | None) -> Callable[[State], Finding]:
    searcher = game.searcher(table_mb)

    def solve(position: State) -> Finding:
        margin, nodes, games = searcher.solve(position)
        return margin, winner_of(margin), nodes, games

    return solve


def _walking(rules: Game) -> Callable[[State], Finding]:
    from mijnlieff.games.mijnlieff.walk.walker import Walker

    assert isinstance(rules, Rules)
    walker = Walker(rules)
    return lambda position: (None, *walker.walk(position))


def run_batch(game: Game, walks: bool, table_mb: float | None, lines: list[str], address: str = "127.0.0.1") -> Done:
    """Searches the subtree after each line of moves, on the node with this address."""
    host = socket.gethostname() + ("" if address == "127.0.0.1" else f" ({address})")  # nodes may share a name
    subtrees = []
    for moves in lines:
        try:
            start, work = prepare(game, walks, table_mb)
            position = start.after(moves)
            started, clock = time.time(), time.perf_counter()
            subtrees.append((work(position), started, time.perf_counter() - clock))
        except Exception as error:
            raise SubtreeFailed(f"subtree {moves!r} keeps failing on {host}: {type(error).__name__}: {error}") from None
    return Done(subtrees, host, peak_mb())


def search_batch(game: Game, walks: bool, table_mb: float | None, lines: list[str]) -> Done:
    """The Ray task."""
    import ray

    return run_batch(game, walks, table_mb, lines, ray.util.get_node_ip_address())


def peak_mb() -> float:
    """The most memory that this process has held."""
    try:  # on Linux, getrusage would count the parent's memory from before the exec
        with open("/proc/self/status") as status:
            return next(int(line.split()[1]) for line in status if line.startswith("VmHWM")) / 2**10
    except OSError:
        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
