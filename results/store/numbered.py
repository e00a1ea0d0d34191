"""A run of `label` or `match`. Its rows are numbered, and are a result each: they fold into no margin."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from mijnlieff.base.errors import InputError
from mijnlieff.core.game import Game
from mijnlieff.core.players import Winner

from .kinds import MATCH
from .locations import Location
from .pages import Pages
from .run import Run
from .schema import Manifest
from .tree import Tree

_BATCH_ROWS = 1 << 15


@dataclass(frozen=True, repr=False, kw_only=True)
class NumberedRun(Run):
    pages: Pages

    @classmethod
    def of(cls, path: Location, manifest: Manifest, pages: Pages, *, is_stored_as_finished: bool) -> NumberedRun:
        job, expected, version = manifest
        return cls(path, job, version, expected, {job.games[0]: []}, is_stored_as_finished, pages=pages)

    @cached_property
    def is_finished(self) -> bool:
        return self.size == self.expected

    @property
    def size(self) -> int:
        return len(self.pages)

    @property
    def nodes(self) -> int:
        return self.pages.nodes

    @property
    def games(self) -> int:
        return self.size if self.job.kind == MATCH else 0

    @property
    def winner(self) -> Winner | None:
        return None

    @property
    def margins(self) -> dict[Game, int | None]:
        return dict.fromkeys(self.job.games)

    @cached_property
    def table(self) -> pa.Table:
        return self.pages.table()

    def head(self, count: int) -> list[dict[str, Any]]:
        return [row for page in next(zip(self.pages), ()) for row in page[:count].to_pylist()]

    def tree(self, game: Game | None = None) -> Tree:
        raise self.unsuited()

    def unsuited(self) -> InputError:
        held = f"{self.job.kind.row_name}s from `mijnlieff {self.job.kind}`"
        return InputError(f"{self.path} holds {held}, and this takes a run of solve, prove, count or atlas")

    @property
    def _has_one_margin(self) -> bool:
        return False


def read_pages(manifest: Manifest, files: Iterable[tuple[Location, pq.ParquetFile]]) -> Pages:
    """Refuses a cell that is not what its column promises."""
    pages = Pages(schema := manifest.job.schema)
    for file, parquet in files:
        try:
            for batch in parquet.iter_batches(_BATCH_ROWS, columns=schema.names, use_threads=False):
                table = pa.table(batch).select(schema.names).cast(schema)
                if fault := _fault(table, manifest):
                    raise ValueError(fault)
                pages.add(table)
        except (pa.ArrowException, OSError, ValueError) as error:
            raise InputError(f"{file} is damaged: {str(error).strip()}") from None
    return pages


def _fault(table: pa.Table, manifest: Manifest) -> str | None:
    if pc.min(table["index"]).as_py() < 0 or pc.max(table["index"]).as_py() >= manifest.subtrees:
        return f"an index is not from 0 to {manifest.subtrees - 1:,}"
    margins = table["final_margin" if manifest.job.kind == MATCH else "margin"]
    winners = pa.array(["second", "draw", "first"]).take(pc.add(pc.sign(margins), 1))
    return None if winners.equals(table["winner"]) else "a margin and its winner disagree"


def label_tally(run: NumberedRun, most_errors: int) -> tuple[int, int, list[str]]:
    """The distinct positions, the bad rows, and the first of their errors."""
    searched, errors, first_errors = 0, 0, list[str]()
    for page in run.pages:
        faults = page["error"].drop_null()
        searched, errors = searched + page["same_as"].null_count - len(faults), errors + len(faults)
        first_errors += faults[: most_errors - len(first_errors)].to_pylist()
    return searched, errors, first_errors


class Tally(NamedTuple):
    """The games from one opening that ended with one margin."""

    opening: str
    opening_margin: int | None
    final_margin: int
    games: int
    guesses: int
    nodes: int


def match_tallies(run: NumberedRun) -> Iterator[Tally]:
    """A tally may come in several parts."""
    sums = [([], "count_all"), ("guesses", "sum"), ("nodes", "sum")]
    for page in run.pages:
        found = page.group_by(Tally._fields[:3], use_threads=False).aggregate(sums)
        yield from map(
            Tally, *found.select([*Tally._fields[:3], "count_all", "guesses_sum", "nodes_sum"]).to_pydict().values()
        )
