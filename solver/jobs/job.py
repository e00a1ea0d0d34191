"""A job is one object that supplies its tasks, its schema, how its rows combine, and its summary."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any, ClassVar, NamedTuple, Self

from mijnlieff.base.errors import MijnlieffError, whole_number
from mijnlieff.base.wording import counted
from mijnlieff.core.game import Game
from mijnlieff.core.state import State

from .plan import Plan
from .rows import Rows, column
from .split import auto_depth, refuse_too_deep
from .tree import Tree


class Summary(NamedTuple):
    """What a command says of a finished run."""

    facts: dict[str, Any]  # These are printed as JSON.
    text: str
    warnings: Sequence[str] = ()
    error: MijnlieffError | None = None  # The command fails with this after it has printed the rest.


@dataclass(frozen=True)
class Job(ABC):
    """Everything that decides a run's rows.

    A subclass adds its settings as fields, and they are stored with the run. A field with `compare=False` is an input
    that is needed only to run the job, so a job that is read from a file lacks it.
    """

    boards: tuple[Game, ...]  # Most jobs have one set of rules.
    moves: str = ""  # The job starts from the position after these.
    depth: int | None = None
    table_mb: float | None = None  # None leaves the size to each game.

    name: ClassVar[str]
    row_type: ClassVar[Any]  # This is a NamedTuple that has `nodes`, and `moves` or `index`.
    row_name: ClassVar[str] = "subtree"
    help: ClassVar[str] = ""  # A job that has this gets a command like `solve`, with no more code.
    default_depth: ClassVar[int | None] = None  # A job has a depth only if it covers every move to that depth.
    has_many_boards: ClassVar[bool] = False  # If so, each row has its rules as columns.
    added_columns: ClassVar[tuple[str, ...]] = ()  # A file from an earlier release may lack these.
    table_decides_rows: ClassVar[bool] = True  # If so, a run resumes only with the same size of table.

    @classmethod
    def starting_at(cls, roots: Sequence[State], depth: Any, **more: Any) -> Self:
        """Return the job that covers `depth` moves from the same moves on each board. `depth` may be "auto"."""
        plies = None if depth == "auto" else whole_number("depth", depth, 0, ", or 'auto'")
        refuse_too_deep(roots, plies or 0)
        return cls(tuple(root.rules for root in roots), roots[0].text, plies, **more)

    @property
    def game(self) -> Game:
        return self.boards[0]

    @cached_property
    def roots(self) -> list[State]:
        """The starting position on each board."""
        return [game.parse(self.moves) for game in self.boards]

    # Its tasks

    def settled(self, stored: Job | None, cores: Callable[[], int]) -> Self:
        """Return this job with any open setting filled in, from the job in its folder or else to suit the cores."""
        if self.depth is not None or self.default_depth is None:
            return self
        return replace(self, depth=stored.depth if stored else auto_depth(self.roots, cores()))

    def packed(self) -> Self:
        """Return this job in a form whose tasks can go to other processes."""
        return self

    @abstractmethod
    def plan(self) -> Plan: ...

    # Its schema

    @property
    def columns(self) -> tuple[str, ...]:
        """The fields of the row type that are stored."""
        return tuple(self.row_type._fields)

    def row_key(self, row: Any) -> Hashable:
        """Return what tells a row from the others of its board, if rows have no `index`."""
        return str(row.moves)

    def faults(self, rows: Rows) -> Iterator[str | None]:
        """Yield for each stored row what is wrong with it, or None. The types of its cells are checked already."""
        return iter(())

    # How its rows combine

    def fold(self, rows: Rows) -> dict[Game, Tree]:
        """Return each board's tree of bounds. There are none if each row is a result by itself."""
        return {}

    def is_finished(self, results: Results) -> bool:
        return results.size == results.expected

    def games_reached(self, results: Results) -> int:
        return sum(results.column("games")) if "games" in self.columns else 0

    # Its summary

    @abstractmethod
    def summary(self, results: Results) -> Summary: ...

    def remarks(self, results: Results) -> list[str]:
        """Return any sentences that go under the result, wherever that is shown."""
        return []

    def progress_in_words(self, results: Results) -> str:
        """Say how far an unfinished run has got."""
        if results.size >= results.expected:
            return "its rows don't cover every move"
        return f"it has {results.size:,} of {counted(results.expected, self.row_name)}"

    # Storing and resuming it

    @property
    def has_own_code(self) -> bool:
        """Whether the caller's own code decides the rows, so that equal settings don't make two jobs the same."""
        return False

    def settings(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self._stored_fields()}

    @classmethod
    def from_settings(cls, boards: tuple[Game, ...], stored: dict[str, Any]) -> Self:
        settings = {name: stored[name] for name in cls._stored_fields()}
        settings["depth"] = None if cls.default_depth is None else whole_number("depth", settings["depth"], 0)
        boards[0].parse(settings["moves"])
        return cls(boards, **settings)

    @classmethod
    def _stored_fields(cls) -> list[str]:
        return [field.name for field in fields(cls) if field.compare and field.name != "boards"]

    def differences(self, stored: Results) -> list[str]:
        """Say why this job can't go on from a stored run. The list is empty if it can."""
        other = stored.job
        if other.name != self.name:
            return [f"it is of kind {other.name}, not {self.name}"]
        if len(other.boards) != len(self.boards):
            return [f"it has {len(other.boards)} boards, not {len(self.boards)}"]
        unlike = (pair for pair in zip(other.boards, self.boards, strict=True) if pair[0] != pair[1])
        old_game, new_game = next(unlike, (self.game, self.game))
        old = old_game.settings() | other.settings()
        new = new_game.settings() | self.settings()
        if not stored.size or not self.table_decides_rows:
            del old["table_mb"]
        changed = (name for name in old if old[name] != new.get(name, old[name]))
        return [f"{name}: {_shown(old[name])} there, {_shown(new[name])} here" for name in changed]


def _shown(setting: object) -> str:
    return "the default" if setting is None else str(setting) or "none"


@dataclass(frozen=True, repr=False)
class Results:
    """A job's rows so far, and what follows from them."""

    job: Job
    rows: Rows
    expected: int  # The finished run has this many rows; 0 means that this isn't known yet.
    is_stored_as_finished: bool  # Its rows may not bear this out.

    @property
    def size(self) -> int:
        return sum(map(len, self.rows.values()))

    def column(self, name: str) -> Iterator[Any]:
        return column(self.rows, name)

    @cached_property
    def nodes(self) -> int:
        return sum(self.column("nodes"))

    @cached_property
    def is_finished(self) -> bool:
        return self.size >= self.expected and self.job.is_finished(self)

    @cached_property
    def trees(self) -> dict[Game, Tree]:
        return self.job.fold(self.rows)
