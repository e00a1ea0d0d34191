"""A run: the stored results of one job."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import pyarrow as pa

from mijnlieff.base.errors import Contradiction, IllegalMove, InputError
from mijnlieff.base.wording import counted, printable, sentence, shortened
from mijnlieff.core.bounds import UNBOUNDED, Bounds
from mijnlieff.core.game import Game
from mijnlieff.core.players import Winner
from mijnlieff.core.verdicts import verdict
from mijnlieff.display.markup import joined, simple_table, tag
from mijnlieff.jobs.job import Results
from mijnlieff.jobs.rows import Subtree
from mijnlieff.jobs.tree import Tree

from ..data import ATLASES, PROOFS
from .files import read_start
from .locations import Location
from .tables import to_table, to_tables

RESULT_FILE = "subtrees.parquet"
MANIFEST_FILE = "run.json"
PARTS_FOLDER = "parts"
_ROWS_SHOWN = 10  # A notebook shows this many.
_MOST_SHIPPED_BYTES = 1 << 20


class Cost(NamedTuple):
    """The time, memory and searches that one start or resumption of a job took."""

    reused: int = 0  # It found this many rows stored.
    seconds: float = 0
    ray_seconds: float = 0  # Starting or joining Ray took this long.
    search_seconds: float = 0  # This is from the first search's start to the last one's end.
    worker_mb: float = 0  # No worker held more memory.
    searches: int = 0


@dataclass(frozen=True, repr=False)
class Run(Results):
    """A run, finished or not. A value that its rows don't prove is None."""

    path: Location  # This is its folder, or a Parquet file that was saved under another name.
    version: str  # This version of the program began it.
    cost: Cost = field(default=Cost(), compare=False)

    @property
    def margin(self) -> int | None:
        """The first player's final lead with perfect play from the start. It is None for `count`, or several boards."""
        return self._bounds.margin

    @property
    def at_least(self) -> int | None:
        return self._bounds.at_least

    @property
    def at_most(self) -> int | None:
        return self._bounds.at_most

    @property
    def winner(self) -> Winner | None:
        return self.tree().winner(self.tree().root) if len(self.trees) == 1 else None

    @property
    def margins(self) -> dict[Game, int | None]:
        """The margin under each set of rules."""
        return dict.fromkeys(self.job.boards) | {game: tree.margin(tree.root) for game, tree in self.trees.items()}

    @property
    def games(self) -> int:
        """The number of finished games that the searches reached, which is the result of a `count` job."""
        return self.job.games_reached(self)

    @cached_property
    def table(self) -> pa.Table:
        return to_table(self.job, self.rows)

    @property
    def subtrees(self) -> list[Subtree]:
        return [row for rows in self.rows.values() for row in rows]

    @property
    def is_shipped(self) -> bool:
        """Whether the run is a copy of one that comes with the package."""
        file = self.path / RESULT_FILE if self.path.is_dir() else self.path
        data = read_start(file, _MOST_SHIPPED_BYTES) if file.is_file() else b""
        shipped = (*ATLASES.values(), *PROOFS)
        return any(len(data) == each.stat().st_size and data == each.read_bytes() for each in shipped)

    @cached_property
    def trees(self) -> dict[Game, Tree]:
        try:
            return self.job.fold(self.rows)
        except IllegalMove as error:
            raise InputError(printable(f"{self.path} is damaged: in one of its rows, {error}")) from None
        except Contradiction as error:
            raise Contradiction(printable(f"in {self.path}, {error}")) from None

    def tree(self, game: Game | None = None) -> Tree:
        """Return the game tree, with its proved bounds, for one of the run's sets of rules: by default the first."""
        if not self.trees:
            raise self.has_no_tree()
        return self.trees[game or self.job.game]

    def has_no_tree(self) -> InputError:
        """Return the error to raise when a game tree is wanted from a run that has none, such as a `label` run."""
        held = f"{self.job.row_name}s from `mijnlieff {self.job.name}`"
        return InputError(f"{self.path} holds {held}, which have no margin in common; read its Parquet file")

    def progress_in_words(self) -> str:
        """Describe an incomplete run, in words such as "unfinished: it has 3 of 9 subtrees"."""
        if self.is_stored_as_finished and self.size < self.expected:
            return f"damaged: it finished with {counted(self.expected, 'row')}, and has {self.size:,}"
        return f"unfinished: {self.job.progress_in_words(self)}"

    @property
    def _bounds(self) -> Bounds:
        has_one_margin = len(self.trees) == 1 and self.tree().has_margins
        return self.tree().bounds(self.tree().root) if has_one_margin else UNBOUNDED

    def _in_words(self) -> str:
        size = counted(self.expected or self.size, self.job.row_name)
        so_far = f"{self.size:,} of " if self.size < self.expected else ""
        return f"{self.job.name} in {str(self.path)!r}: {so_far}{size}"

    def __repr__(self) -> str:
        return f"<{self._in_words()}>"

    def _repr_html_(self) -> str:
        rows = next(to_tables(self.job, self.rows))[:_ROWS_SHOWN].to_pylist()
        words = [f"{sentence(self._in_words())}."]
        if not self.is_finished:
            words.append(f"It is {self.progress_in_words()}.")
        if self._bounds != UNBOUNDED:
            words.append(f"With perfect play: {verdict(self.job.game, self._bounds)}.")
        if self.size > len(rows):
            words.append(f"These are the first {len(rows)}; its table has them all.")
        names = [name for name in (rows[0] if rows else ()) if any(row[name] is not None for row in rows)]
        cells = ([None if row[name] is None else shortened(str(row[name]), 160) for name in names] for row in rows)
        return joined(tag("p", " ".join(words)), simple_table(names, cells))
