"""Turns a job's rows into Arrow tables and back. The schema comes from the annotations of the job's row type."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from functools import cache
from itertools import repeat
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin, get_type_hints

import pyarrow as pa

from mijnlieff.core.game import Game
from mijnlieff.games import GAME_SETTINGS
from mijnlieff.jobs.job import Job
from mijnlieff.jobs.rows import Rows

from .pages import Pages

_TYPES = {
    str: pa.string(),
    int: pa.int64(),
    float: pa.float64(),
    bool: pa.bool_(),
    datetime: pa.timestamp("us", tz="UTC"),
}


def schema_of(job: Job) -> pa.Schema:
    """Return the Arrow schema of the job's rows, without the columns that give each row's rules."""
    return pa.schema(_fields(job.row_type)[name] for name in job.columns)


def no_rows(job: Job) -> Rows:
    if "index" in job.columns:
        return {job.game: Pages(schema_of(job), job.row_type)}
    return {game: [] for game in job.boards}


def to_table(job: Job, rows: Rows) -> pa.Table:
    return pa.concat_tables(to_tables(job, rows))


def to_tables(job: Job, rows: Rows) -> Iterator[pa.Table]:
    """Yield the rows as one table or more, so that compressed rows need not all be in memory at once."""
    schema = schema_of(job)
    held = rows.get(job.game)
    if isinstance(held, Pages):
        yield from held.tables() if held else [schema.empty_table()]
        return
    flat = [row for of_game in rows.values() for row in of_game]
    cells = dict(zip(job.row_type._fields, zip(*flat, strict=True), strict=False))
    table = pa.table([pa.array(cells.get(field.name, []), field.type) for field in schema], schema=schema)
    if job.has_many_boards:
        settings = [each for game, of_game in rows.items() for each in repeat(game.settings(), len(of_game))]
        for place, name in enumerate(GAME_SETTINGS):
            table = table.add_column(place, name, pa.array([each.get(name) for each in settings], pa.string()))
    yield table


class Collector:
    """Gathers a run's rows from tables that come in any order. A row that comes twice is kept once."""

    def __init__(self, job: Job, rows: Rows) -> None:
        """Collect into `rows`, in place. They must come from `no_rows` or from another collector."""
        self.rows = rows
        self._job = job
        self._schema = schema_of(job)
        self._keys = {(game, job.row_key(row)) for game, held in rows.items() if isinstance(held, list) for row in held}

    def add(self, table: pa.Table) -> None:
        """Add the table's new rows. Raise ValueError for a missing column, a wrong type, or another job's rules."""
        job = self._job
        for name in job.columns:
            if name not in table.column_names:
                if name not in job.added_columns:
                    raise ValueError(f"it has no column {name!r}")
                table = table.append_column(name, pa.nulls(len(table)))
        own = table.select(job.columns).cast(self._schema)
        if isinstance(pages := self.rows[job.game], Pages):
            pages.add(own)
            return
        cells = (own[name].to_pylist() if name in job.columns else repeat(None) for name in job.row_type._fields)
        self._add_listed(zip(self._boards_in(table), map(job.row_type, *cells), strict=True))

    def add_own(self, rows: Rows, table: pa.Table) -> None:
        """Add rows that this process has just made, and has turned into `table`. This is quicker than `add`."""
        if isinstance(pages := self.rows[self._job.game], Pages):
            pages.add(table)
        else:
            self._add_listed((game, row) for game, of_game in rows.items() for row in of_game)

    def _add_listed(self, rows: Iterable[tuple[Game, Any]]) -> None:
        for game, row in rows:
            if (key := (game, self._job.row_key(row))) not in self._keys:
                self._keys.add(key)
                self.rows[game].append(row)

    def _boards_in(self, table: pa.Table) -> Sequence[Game]:
        if not self._job.has_many_boards:
            return [self._job.game] * len(table)
        names = [name for name in GAME_SETTINGS if name in table.column_names]  # A file may be older than some rules.
        boards = {tuple(map(game.settings().get, names)): game for game in self._job.boards}
        try:
            return [boards[settings] for settings in zip(*(table[name].to_pylist() for name in names), strict=True)]
        except (KeyError, TypeError) as error:
            raise ValueError(f"it is another run's, since this one has no place for the rules {error}") from None


@cache
def _fields(row_type: Any) -> dict[str, pa.Field]:
    fields = {}
    for name, hint in get_type_hints(row_type, include_extras=True).items():
        options = get_args(hint) if get_origin(hint) in (Union, UnionType) else (hint,)
        fields[name] = pa.field(name, _arrow_type(options[0]), nullable=NoneType in options)
    return fields


def _arrow_type(hint: Any) -> pa.DataType:
    origin = get_origin(hint)
    if origin is Annotated:
        return pa.type_for_alias(get_args(hint)[1])
    if origin is Literal:
        return pa.string()
    if origin is list:
        return pa.list_(_arrow_type(get_args(hint)[0]))
    return pa.struct(_fields(hint).values()) if issubclass(hint, tuple) else _TYPES[hint]
