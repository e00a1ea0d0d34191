"""A job defines one kind of parallel work: its tasks, its result rows, how those combine, and their summary."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import Any, ClassVar, NamedTuple, Self

from mijnlieff.base.errors import MijnlieffError, whole_number
from mijnlieff.base.wording import counted
from mijnlieff.core.bounds import UNBOUNDED, Bounds
from mijnlieff.core.game import Game
from mijnlieff.core.state import State

from .plan import Plan
from .rows import Rows, column
from .split import auto_depth, refuse_too_deep
from .tree import Tree


class Summary(NamedTuple):
    """The output that a command prints for a finished run."""

    facts: dict[str, Any]  # These are printed as JSON.
    text: str
    warnings: Sequence[str] = ()
    error: MijnlieffError | None = None  # The command fails with this after it has printed the rest.


@dataclass(frozen=True)
class Job(ABC):
    """One piece of parallel work, such as a solve, with all the settings that affect its result rows.

    A subclass adds its settings as fields, and they are stored with the run. A field with `compare=False` is an input
    that is needed only to run the job, so a job that is read from a file lacks it.
    """

    boards: tuple[Game, ...]  # Most jobs have one set of rules.
    moves: str = ""  # The job starts from the position after these.
    depth: int | None = None
    table_mb: float | None = None  # None leaves the size to each game.
    resume: bool = field(default=False, compare=False, kw_only=True)  # The caller says that their code is unchanged.

    name: ClassVar[str]
    row_type: ClassVar[Any]  # This is a NamedTuple with the field `nodes`, and either `moves` or `index`.
    row_name: ClassVar[str] = "subtree"
    help: ClassVar[str] = ""  # A job with a help text gets a command like `solve`, with no more code.
    default_depth: ClassVar[int | None] = None  # A job has a depth only if it covers every move to that depth.
    has_many_boards: ClassVar[bool] = False  # If so, each row has its rules as columns.
    added_columns: ClassVar[tuple[str, ...]] = ()  # A file from an earlier release may lack these.
    added_settings: ClassVar[tuple[str, ...]] = ()  # These are stored only if set, and are false or empty by default.
    table_decides_rows: ClassVar[bool] = True  # If so, a run resumes only with the same size of table.

    @classmethod
    def starting_at(cls, roots: Sequence[State], depth: Any, **more: Any) -> Self:
        """Return a job that splits each root `depth` moves deep (or "auto"). The roots differ only in their rules."""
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

    @property
    def effort_error(self) -> float:
        return max(game.effort_error for game in self.boards)

    # These members make the tasks.

    def settled(self, stored: Job | None, cores: Callable[[], int]) -> Self:
        """Return this job with its "auto" depth chosen: the `stored` job's if it resumes, or one to suit the cores."""
        if self.depth is not None or self.default_depth is None:
            return self
        return replace(self, depth=stored.depth if stored else auto_depth(self.roots, cores()))

    def packed(self) -> Self:
        """Return this job in a form whose tasks can go to other processes."""
        return self

    @abstractmethod
    def plan(self) -> Plan: ...

    # These members describe and check the rows.

    @property
    def columns(self) -> tuple[str, ...]:
        """The fields of the row type that are stored."""
        return tuple(self.row_type._fields)

    def row_key(self, row: Any) -> Hashable:
        """Return the key that identifies a row among its board's rows. Rows that have an `index` don't use this."""
        return str(row.moves)

    def faults(self, rows: Rows) -> Iterator[str | None]:
        """Yield what is wrong with each stored row, or None if it is valid. Its values' types are checked already."""
        return iter(())

    # These members combine the rows.

    def fold(self, rows: Rows) -> dict[Game, Tree]:
        """Combine the rows by minimax into a tree for each board. A job whose rows are independent has no trees."""
        return {}

    def proved(self, results: Results, game: Game) -> Iterator[tuple[State, Bounds]]:
        """Yield the positions of this game for which the rows prove bounds, so that the run can serve as a book."""
        for node in results.trees[game].folded.nodes if results.trees else ():
            if node.bounds != UNBOUNDED:
                yield node.position, node.bounds

    def is_finished(self, results: Results) -> bool:
        return results.size == results.expected

    def games_reached(self, results: Results) -> int:
        return sum(results.column("games")) if "games" in self.columns else 0

    # These members describe the results.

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

    # These members store and resume the job.

    @property
    def has_own_code(self) -> bool:
        """Whether the rows depend on a game or a player that the user wrote, which the settings can't identify."""
        return any(game.is_own for game in self.boards)

    def settings(self) -> dict[str, Any]:
        values = {name: getattr(self, name) for name in self._stored_fields()}
        return {name: value for name, value in values.items() if value or name not in self.added_settings}

    @classmethod
    def from_settings(cls, boards: tuple[Game, ...], stored: dict[str, Any]) -> Self:
        names = [name for name in cls._stored_fields() if name in stored or name not in cls.added_settings]
        settings = {name: stored[name] for name in names}
        settings["depth"] = None if cls.default_depth is None else whole_number("depth", settings["depth"], 0)
        boards[0].parse(settings["moves"])
        return cls(boards, **settings)

    @classmethod
    def _stored_fields(cls) -> list[str]:
        return [each.name for each in fields(cls) if each.compare and each.name != "boards"]

    def differences(self, stored: Results) -> list[str]:
        """Return the reasons why this job can't resume a stored run. The list is empty if it can."""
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
            del old["table_mb"], new["table_mb"]
        names = ["game"] if old["game"] != new["game"] else old | new  # Other games have other rules.
        changed = (name for name in names if old.get(name) != new.get(name))
        differences = [f"{name}: {_shown(old.get(name))} there, {_shown(new.get(name))} here" for name in changed]
        if self.has_own_code and not (differences or self.resume):
            return ["your own code may have changed since; if it has not, give `resume=True` to keep those results"]
        return differences


def _shown(setting: object) -> str:
    return "the default" if setting is None else str(setting) or "none"


@dataclass(frozen=True, repr=False)
class Results:
    """The result rows that a job has so far, with the totals and bounds that follow from them."""

    job: Job
    rows: Rows
    expected: int  # The finished run has this many rows; 0 means that this isn't known yet.
    is_stored_as_finished: bool  # The file says so, but its rows may be incomplete.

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
