"""What goes to a worker and what comes back. All of it is plain data, which needs neither pyarrow nor Ray."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from mijnlieff.core.game import Game
from mijnlieff.core.state import State


class Routine:
    """The code that a worker runs on each position of a task. The worker reuses it until the rules change."""

    kernels = "solving"  # Routines that run the same compiled code share this name.

    def __init__(self, game: Game, table_mb: float | None) -> None:
        self.game = game
        self.searcher = game.searcher(table_mb)

    def search(self, position: State, question: Any) -> Any:
        """Return the result for one position."""
        raise NotImplementedError

    def run(self, task: Task) -> Iterator[Any]:
        """Yield the results in order. A routine may stop before the last position."""
        return map(self.search, map(self.game.parse, task.lines), task.questions)

    @classmethod
    def compiled_name(cls, game: Game) -> str:
        """Return the name under which this routine's compiled code is cached."""
        return f"{game.kernels}-{cls.kernels}"


@dataclass(frozen=True, eq=False)
class Task:
    """Some positions of one game, for one worker to search in turn."""

    routine: type[Routine]
    game: Game
    table_mb: float | None  # None leaves the size to the game.
    lines: Sequence[str]  # These are the moves that lead to each position.
    questions: Sequence[Any]  # The routine gets one of these with each position.
    is_long: bool = False  # A long task reports its nodes while it runs.


class Batch(NamedTuple):
    """A task, with the value (item) by which the plan identifies each of its searches. Workers don't get the items."""

    task: Task
    items: Sequence[Hashable]

    def part(self, start: int, end: int | None = None) -> Batch:
        task = replace(self.task, lines=self.task.lines[start:end], questions=self.task.questions[start:end])
        return Batch(task, self.items[start:end])


class Timed(NamedTuple):
    """The routine's result for one position, with when and where it was found."""

    value: Any
    started: float  # This is by the worker's clock, in seconds since 1970.
    seconds: float
    host: str


class Done(NamedTuple):
    """A task's results. If the task ended early, they are for its first positions only."""

    results: Sequence[Timed] = ()
    peak_mb: float = 0
