"""A run: the rows of one job, and what follows from them."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import pyarrow as pa

from mijnlieff.base.errors import IllegalMove, InputError
from mijnlieff.base.wording import counted, printable, sentence, shortened
from mijnlieff.core.bounds import Bounds
from mijnlieff.core.game import Game
from mijnlieff.core.players import Winner
from mijnlieff.core.state import State
from mijnlieff.core.verdicts import verdict
from mijnlieff.display.markup import joined, simple_table, tag

from ..data import ATLASES, PROOFS
from .files import read_start
from .kinds import AUDIT
from .locations import Location
from .proof import ProofTree
from .schema import Job, Rows, Subtree, rows_to_table
from .tree import SparseTree, Tree

RESULT_FILE = "subtrees.parquet"
MANIFEST_FILE = "run.json"
PARTS_FOLDER = "parts"
_ROWS_SHOWN = 10  # in a notebook


class Cost(NamedTuple):
    """What one call spent on a run."""

    reused: int = 0  # rows that it found stored
    seconds: float = 0
    ray_seconds: float = 0  # to start or join
    search_seconds: float = 0  # from the first subtree's start to the last one's end
    worker_mb: float = 0  # the most that any worker held


@dataclass(frozen=True, repr=False)
class Run:
    """Finished or not. What its rows don't prove is None."""

    path: Location  # its folder, or a Parquet file that was saved under another name
    job: Job
    version: str  # of the program that began it
    expected: int  # the number of rows when it is finished, or 0 if that isn't known
    rows: Rows  # a list for each of the job's games
    is_stored_as_finished: bool = False  # which its rows may not bear out
    cost: Cost = field(default=Cost(), compare=False)

    @cached_property
    def is_finished(self) -> bool:
        """Enough rows are not enough: they must be the right ones."""
        if self.size < self.expected:
            return False
        if self.job.kind == AUDIT:  # it has more to check than a margin, or less
            return self.is_stored_as_finished
        return self.winner is not None if self.job.kind.counts_games else None not in self.margins.values()

    @property
    def size(self) -> int:
        """The rows so far."""
        return sum(map(len, self.rows.values()))

    @property
    def nodes(self) -> int:
        return sum(row.nodes for row in self.subtrees)

    @property
    def is_shipped(self) -> bool:
        """Whether it is a copy of one that comes with the package."""
        file = self.path / RESULT_FILE if self.path.is_dir() else self.path
        data = read_start(file, 1 << 20) if file.is_file() else b""  # none of those is as large
        return any(
            len(data) == each.stat().st_size and data == each.read_bytes() for each in (*ATLASES.values(), *PROOFS)
        )

    @property
    def margin(self) -> int | None:
        """The first player's, at the run's start. None in a count, and in an atlas of several boards."""
        return self.margins[self.job.games[0]] if len(self.job.games) == 1 else None

    @property
    def at_least(self) -> int | None:
        """What the rows prove of the margin, finished or not."""
        return self._bounds.at_least

    @property
    def at_most(self) -> int | None:
        return self._bounds.at_most

    @property
    def winner(self) -> Winner | None:
        return self.tree().winner(self.tree().root) if len(self.job.games) == 1 else None

    @property
    def margins(self) -> dict[Game, int | None]:
        """The margin under each set of rules."""
        if self.job.kind.counts_games:
            return dict.fromkeys(self.job.games)
        return {game: self.tree(game).margin(self.tree(game).root) for game in self.job.games}

    @property
    def games(self) -> int:
        """The finished games that the searches reached: in a count, its result."""
        return sum(row.games for row in self.subtrees)

    @cached_property
    def table(self) -> pa.Table:
        return rows_to_table(self.job, self.rows)

    @property
    def subtrees(self) -> list[Subtree]:
        return [row for rows in self.rows.values() for row in rows]

    def head(self, count: int) -> list[dict[str, Any]]:
        return list(self.table[:count].to_pylist())

    def tree(self, game: Game | None = None) -> Tree:
        """The values that follow from one game's rows; by default the first game's."""
        game = game or self.job.games[0]
        if game not in self._trees:
            try:
                self._trees[game] = self._fold(game.parse(self.job.moves), self.rows[game])
            except IllegalMove as error:
                raise InputError(printable(f"{self.path} is damaged: in one of its rows, {error}")) from None
        return self._trees[game]

    def _fold(self, root: State, rows: list[Subtree]) -> Tree:
        if self.job.kind.is_exhaustive:
            return Tree(root, rows, self.job.depth or 0)
        return ProofTree(root, rows) if self.job.kind.has_probes else SparseTree(root, rows)

    @property
    def _has_one_margin(self) -> bool:
        return len(self.job.games) == 1 and not self.job.kind.counts_games

    @property
    def _bounds(self) -> Bounds:
        return self.tree().bounds(self.tree().root) if self._has_one_margin else Bounds()

    @cached_property
    def _trees(self) -> dict[Game, Tree]:
        return {}

    def _in_words(self) -> str:
        name = self.job.kind.row_name
        size = (
            counted(self.size, name) if self.job.kind.has_probes else f"{self.size:,} of {counted(self.expected, name)}"
        )
        return f"{self.job.kind} in {str(self.path)!r}: {size}"

    def __repr__(self) -> str:
        return f"<{self._in_words()}>"

    def _repr_html_(self) -> str:
        words, rows = [f"{sentence(self._in_words())}."], self.head(_ROWS_SHOWN)
        if self._bounds != Bounds():
            words.append(f"With perfect play: {verdict(self.job.games[0], self._bounds)}.")
        if self.size > len(rows):
            words.append(f"These are the first {len(rows)}; its table has them all.")
        names = [name for name in (rows[0] if rows else ()) if any(row[name] is not None for row in rows)]
        cells = ([None if row[name] is None else shortened(str(row[name]), 160) for name in names] for row in rows)
        return joined(tag("p", " ".join(words)), simple_table(names, cells))
