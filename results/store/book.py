"""Opening books: the margins and best lines of a game's first plies, answered without loading numba.

A book has one row for each sequence of moves, up to symmetry. The deepest ply has margins but no lines.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

import pyarrow as pa

from mijnlieff.analysis.book import BookOfOneGame, Found, Line
from mijnlieff.analysis.oracle import Oracle
from mijnlieff.base.errors import InputError
from mijnlieff.base.wording import counted, printable
from mijnlieff.core.bounds import Bounds
from mijnlieff.core.game import Game
from mijnlieff.core.state import State
from mijnlieff.display.status import Say, with_status
from mijnlieff.jobs import JOBS, Solve

from .files import description_of, open_parquet, parquet_bytes, write_atomically
from .locations import Location, Where, local_path
from .manifest import games_in, read_stamp, stamp
from .reader import as_run
from .run import Run

_SCHEMA = pa.schema([("moves", pa.string()), ("margin", pa.int8()), ("line", pa.string())])


def _transformed(rules: Game, moves: Iterable[str], symmetry: tuple[int, ...]) -> tuple[str, ...]:
    return tuple(rules.move(tile, symmetry[square]) for tile, square in map(rules.parts, moves))


def _route_to(position: State, reached: State) -> State | None:
    """Return the position as played on from `reached`, in any order of its tiles, or None if no order gives it."""
    rules = reached.rules
    if reached.ply == position.ply or reached.is_over:
        return reached if reached.key == position.key else None
    own = position.owners[reached.to_move == "second"]
    letters = position.picture.letters
    for move in reached.legal_moves():
        tile, square = rules.parts(move)
        is_placed = own >> square & 1 and (tile is None or rules.tiles[tile].letter == letters[square].upper())
        if is_placed and (route := _route_to(position, reached.play(move))):
            return route
    return None


class OpeningBook(BookOfOneGame):
    """A book's file. Its rows are found by their moves, since indexing them by position would take seconds."""

    def __init__(self, path: Location, data: bytes | None = None, name: str | None = None) -> None:
        """Read the book at `path`, or from `data` if the file's content has been read already."""
        self.name = name or printable(f"the book in {path}")
        self.path = path
        with open_parquet(path, data) as file:
            stored = read_stamp(description_of(file), path, ["book"])
            table = file.read(use_threads=False)
        self.rules = games_in(stored, path)[0]
        try:
            self.depth = int(stored["settings"]["depth"])
            self._table = table.select(_SCHEMA.names)
        except (LookupError, OverflowError, TypeError, ValueError) as error:
            raise InputError(f"{path} is damaged: {error}") from None

    def look_up(self, position: State) -> Found:
        if (found := self._find(position)) is None:
            return Found()
        row, _ = found
        margin = int(self._table["margin"][row].as_py())
        return Found(Bounds(margin, margin), (self.name,))

    def line(self, position: State) -> Line | None:
        if (found := self._find(position)) is None:
            return None
        row, symmetry = found
        line = self._table["line"][row].as_py()
        inverse = tuple(map(symmetry.index, range(len(symmetry))))
        return None if line is None else Line(_transformed(self.rules, line.split(), inverse), self.name)

    def rows(self) -> Iterator[tuple[Any, Any, Any]]:
        """Return each row's moves, margin and line as they are stored, without checking their types."""
        return zip(*(column.to_pylist() for column in self._table.columns), strict=True)

    @cached_property
    def _row_numbers(self) -> dict[str, int]:
        return {moves: index for index, moves in enumerate(self._table["moves"].to_pylist())}

    def _find(self, position: State) -> tuple[int, tuple[int, ...]] | None:
        """Return the number of the position's row, and the symmetry that maps its moves onto the row's."""
        if not self.may_know(position):
            return None
        is_played = position.rules == self.rules and position.setup is None
        if (route := position if is_played else _route_to(position, self.rules.start())) is None:
            return None
        for symmetry in self.rules.board.symmetries:
            index = self._row_numbers.get(" ".join(_transformed(self.rules, route.moves, symmetry)))
            if index is not None:
                return index, symmetry
        return None


def is_book(path: Location, data: bytes | None = None) -> bool:
    with open_parquet(path, data) as file:
        return bool(read_stamp(description_of(file), path, ["book", *JOBS])["kind"] == "book")


def write_book(run: Run | Where, file: Path | str) -> int:
    """Write an opening book from a finished solve, searching for each best line of play. Return its number of rows."""
    run = as_run(run)
    path = local_path("file", file)
    if run.job.name != Solve.name or run.job.moves or not run.is_finished or not run.job.depth:
        raise InputError(
            f"{run.path} can't make a book: that takes a finished solve from the start, of depth 1 or more"
        )
    if path.exists():
        try:
            OpeningBook(path)
        except InputError:
            raise InputError(f"{path} exists and is not a book, so it won't be replaced") from None
    tree = run.tree()
    rules = tree.root.rules
    depth = run.job.depth
    rows: list[dict[str, object]] = []

    def add(position: State, symmetries: list[tuple[int, ...]], say: Say) -> None:
        """Add rows for the position and its descendants. `symmetries` are those that leave its moves unchanged."""
        margin = tree.value(position)
        is_inner = len(position.moves) < depth
        say(f"finding best lines; {counted(len(rows), 'position')} so far")
        oracle = Oracle()
        oracle.remember(position, Bounds(margin, margin))
        line = " ".join(oracle.line(position)) if is_inner else None
        rows.append({"moves": " ".join(position.moves), "margin": margin, "line": line})
        for move in position.legal_moves() if is_inner else ():
            square = rules.parts(move)[1]
            if square == min(symmetry[square] for symmetry in symmetries):
                add(position.play(move), [symmetry for symmetry in symmetries if symmetry[square] == square], say)

    with_status(lambda say: add(tree.root, list(rules.board.symmetries), say))
    description = stamp("book", rules=[rules.settings()], settings={"depth": depth})
    table = pa.Table.from_pylist(rows, _SCHEMA)
    write_atomically(path, parquet_bytes([table], description, use_dictionary=False, compression_level=19))
    return len(rows)
