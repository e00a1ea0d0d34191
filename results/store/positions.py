"""Reads a list of positions: text with one on each line, a table as a spreadsheet saves it, Parquet, or a program's."""

from __future__ import annotations

import csv
import hashlib
import io
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import IO, Any, NamedTuple

import pyarrow as pa
import pyarrow.parquet as pq

from mijnlieff.base.errors import InputError, TooLarge, expect, suggest
from mijnlieff.base.wording import printable, shortened
from mijnlieff.core.game import Game
from mijnlieff.core.state import State
from mijnlieff.display.status import warn
from mijnlieff.games import make_game
from mijnlieff.notation.positions import MAX_CHARACTERS
from mijnlieff.notation.text_files import as_text, position_on

from .files import description_of, open_parquet
from .kinds import JOB_KINDS, MAX_ROWS
from .locations import Location, Url, Where, locate
from .pages import joined, table_of
from .run import RESULT_FILE
from .schema import games_in, read_stamp

Listing = Where | IO[bytes] | Iterable[Any]

MAX_TEXT_BYTES = 1 << 30
_USUAL_COLUMNS = ("moves", "diagram")
_SEPARATORS = ",;\t"
_LINES_ABOVE_HEADER, _CHUNK_ROWS = 10, 1 << 15
_PARQUET, _WORKBOOKS = b"PAR1", (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
# A square or a row of a diagram, standing as a word; or the word for the empty board.
_PART_OF_A_POSITION = re.compile(r"@|\b[a-z][0-9]{1,2}\b|(?<![a-z])[-_.psdlxo]{2,}/|^\W*start\W*$", re.IGNORECASE)


class Entry(NamedTuple):
    text: str
    place: int  # its line or row, from 1
    fault: str | None = None  # that shows before it is parsed


_SCHEMA = pa.schema([("text", pa.large_string()), ("place", pa.int64()), ("fault", pa.string())])


class Positions:
    """The entries of a list, held compactly."""

    def __init__(self, entries: Iterable[Entry], rules: Game | None, unit: str = "row") -> None:
        self.rules, self.unit = rules or make_game(), unit
        digest, chunks, source = hashlib.sha256(), [_SCHEMA.empty_table()], iter(entries)
        while chunk := [each._replace(text=_storable(each.text)) for each in islice(source, _CHUNK_ROWS)]:
            digest.update("".join(f"{each.text}\0{bool(each.fault):d}" for each in chunk).encode())
            chunks.append(table_of(_SCHEMA, chunk))
            _limit_rows(sum(map(len, chunks)))
        self.sha256, self._table = digest.hexdigest(), joined(chunks)
        self._texts = self._table["text"]
        if not len(self._table):
            raise InputError("positions: there are none")

    def text(self, index: int) -> str:
        return str(self._texts[index].as_py())

    def __len__(self) -> int:
        return len(self._table)

    def __iter__(self) -> Iterator[Entry]:
        for batch in self._table.to_batches():
            yield from map(Entry, *batch.to_pydict().values())


def read_positions(source: Listing, rules: Game | None, column: str | None) -> Positions:
    """Without `rules`, they are those of the positions or of the run that is given, or else the standard ones."""
    expect("column", column, str | None, "a column's name")
    if isinstance(source, io.IOBase):
        return _from_file(source, None, rules, column)
    if isinstance(source, str | os.PathLike | Url):
        path = locate(source)
        path = path / RESULT_FILE if path.is_dir() else path
        if not path.exists():
            raise InputError(f"positions: {shortened(printable(str(path)), 200)} does not exist; give a file of them")
        with path.open("rb") as file:
            return _from_file(file, path, rules, column)
    if hasattr(source, "columns"):  # a table of Arrow's, pandas' or Polars'
        names = list(getattr(source, "column_names", source.columns))
        source = source[names[_column_in(list(map(str, names)), column)]]  # type: ignore[index]
    elif column is not None:
        raise InputError("column: the positions are a list, and not a table")
    expect("positions", source, Iterable, "a list of positions, a table or a path")
    cells = iter(source.to_pylist() if hasattr(source, "to_pylist") else source)
    first = list(islice(cells, 1))
    rules = rules or next((each.rules for each in first if isinstance(each, State)), make_game())
    return Positions((_entry(cell, row, rules) for row, cell in enumerate(chain(first, cells), 1)), rules)


def _entry(cell: object, row: int, rules: Game | None) -> Entry:
    if isinstance(cell, State):
        return Entry(cell.text, row, None if cell.rules == rules else "that position is under other rules")
    if isinstance(cell, Iterable) and not isinstance(cell, str):
        moves = list(cell)
        cell = " ".join(moves) if all(isinstance(move, str) for move in moves) else cell
    if isinstance(cell, str):
        return Entry(cell, row)
    return Entry("", row, "the cell is empty" if cell is None else f"expected moves, not {type(cell).__name__}")


def _from_file(file: Any, path: Location | None, rules: Game | None, column: str | None) -> Positions:
    start = file.read(len(_PARQUET))
    expect("positions", start, bytes, "a file that is open for bytes")
    if start in _WORKBOOKS:
        raise InputError("positions: that is a workbook or an archive; save the sheet as CSV")
    is_on_disk = path is not None and path.is_file()
    data = None if start == _PARQUET and is_on_disk else start + _rest_of(file, is_on_disk)
    if start == _PARQUET:
        with open_parquet(path or locate("-"), data) as parquet:
            return _from_parquet(parquet, path or locate("-"), rules, column)
    assert data is not None
    return Positions(_from_text(enumerate(as_text(io.BytesIO(data), data), 1), column), rules, "line")


def _rest_of(file: IO[bytes], is_on_disk: bool) -> bytes:
    too_large = TooLarge(f"positions: the limit is {MAX_TEXT_BYTES >> 30} GB, except for a Parquet file; split it")
    if is_on_disk:
        if file.seek(0, os.SEEK_END) > MAX_TEXT_BYTES:
            raise too_large
        file.seek(len(_PARQUET))
        return file.read()
    if len(data := file.read(MAX_TEXT_BYTES)) == MAX_TEXT_BYTES:
        raise too_large
    return data


def _from_parquet(parquet: pq.ParquetFile, path: Location, rules: Game | None, column: str | None) -> Positions:
    _limit_rows(parquet.metadata.num_rows)
    names = parquet.schema_arrow.names
    name = names[_column_in(names, column)]
    if rules is None and (description := description_of(parquet)):
        rules, *others = games_in(read_stamp(description, path, ["book", *JOB_KINDS]), path)
        if others:
            raise InputError(f"positions: {path} is of several games; say which rules to label them under")
    cells = (cell for batch in parquet.iter_batches(_CHUNK_ROWS, columns=[name]) for cell in batch[name].to_pylist())
    return Positions((_entry(cell, row, rules) for row, cell in enumerate(cells, 1)), rules)


def _from_text(lines: Iterator[tuple[int, str]], column: str | None) -> Iterator[Entry]:
    """It is a table if a line near the top names the column."""
    top: list[tuple[int, str]] = []
    for number, line in lines:
        if not line.strip(f'{_SEPARATORS} \n"') or (not top and line.startswith("sep=")):
            continue
        for separator in _SEPARATORS:
            if _fitting(cells := _cells(line, separator), column):
                _skip(top)
                return _from_table(lines, number, separator, len(cells), _column_in(cells, column))
        top.append((number, line))
        if len(top) >= _LINES_ABOVE_HEADER and not line.startswith("#"):
            break
    top = [each for each in top if position_on(each[1])]
    titles = next((at for at, (_, line) in enumerate(top) if _PART_OF_A_POSITION.search(line)), 0)
    header = max((_cells(top[max(0, titles - 1)][1], each) for each in _SEPARATORS), key=len) if top else []
    if column is not None or (titles and len(header) > 1 and _is_as_wide(top[titles][1], len(header))):
        _column_in(header, column)  # which says what columns there are
    _skip(top[:titles])
    return (
        Entry(_unquoted(text), number) for number, line in chain(top[titles:], lines) if (text := position_on(line))
    )


def _from_table(lines: Iterator[tuple[int, str]], header: int, separator: str, width: int, at: int) -> Iterator[Entry]:
    """`header` is the number of the last line read, and `at` the place of the positions' column."""
    if width == 1:  # it has no separator, so a comma is between moves
        separator = "\0"
    rows, number = csv.reader((line for _, line in lines), delimiter=separator, skipinitialspace=True), header + 1
    try:
        for cells in rows:
            if any(cell.count("\n") > 1 and not cell.endswith('"') for cell in cells[-1:]) and len(cells) < width:
                raise csv.Error("a quotation mark opens and is never closed")
            if any(map(position_on, cells)):
                yield _cell_of(cells, number, width, at)
            number = header + rows.line_num + 1
    except csv.Error as error:
        raise InputError(f"positions: the table can't be read from line {number:,} on: {error}") from None


def _cell_of(cells: list[str], number: int, width: int, at: int) -> Entry:
    text = position_on(cells[at]) if at < len(cells) else ""
    if any(cell.strip() for cell in cells[width:]):
        return Entry(text, number, "it has more cells than the header; put quotation marks round the position")
    return Entry(text, number, None if text else "the cell is empty; write the empty board as start")


def _cells(line: str, separator: str) -> list[str]:
    return next(csv.reader([line[:MAX_CHARACTERS]], delimiter=separator, skipinitialspace=True))


def _is_as_wide(line: str, width: int) -> bool:
    return any(len(_cells(line, each)) == width for each in _SEPARATORS)


def _unquoted(text: str) -> str:
    return text if len(text) > MAX_CHARACTERS else text.strip('"')


def _skip(lines: list[tuple[int, str]]) -> None:
    for number, line in lines:
        if position_on(line):
            warn(f"line {number} is taken for a title, and has no row: {printable(line.strip()[:60])!r}")


def _fitting(names: Sequence[str], column: str | None) -> list[int]:
    wanted = _USUAL_COLUMNS if column is None else [column.strip().casefold()]
    found = [at for at, name in enumerate(names) if name.strip().casefold() in wanted]
    return [at for at in found if names[at] == column] or found


def _column_in(names: Sequence[str], column: str | None) -> int:
    found = _fitting(names, column) or ([0] if len(names) == 1 and column is None else [])
    if len(found) == 1:
        return found[0]
    if found:
        both = " and ".join(repr(names[at]) for at in found[:2])
        raise InputError(f"column: {both} could each hold the positions; choose one with --column, or rename one")
    known = [printable(name.strip()[:30]) for name in names[:20]]
    if column is None:
        raise InputError(f"column: none is called moves or diagram; with --column, {suggest('', known)}")
    raise InputError(f"column: there is no {column[:40]!r}; {suggest(column, known) if known else 'it is empty'}")


def _storable(text: str) -> str:
    """Past the limit, enough to be refused."""
    return text[: MAX_CHARACTERS + 1].encode(errors="backslashreplace").decode()


def _limit_rows(count: int) -> None:
    if count > MAX_ROWS:
        raise TooLarge(f"positions: there are more than the limit of {MAX_ROWS:,}; split the list")
