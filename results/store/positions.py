"""Reads a list of positions from text, CSV, JSON Lines, Parquet or Python, with one entry for every row of it."""

import contextlib
import csv
import hashlib
import io
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, pairwise
from operator import add
from typing import IO, Any, NamedTuple, TextIO

import numpy as np
import pyarrow as pa
import pyarrow.json
import pyarrow.parquet as pq

from mijnlieff.base.errors import InputError, TooLarge, expect, suggest
from mijnlieff.base.wording import printable, shortened
from mijnlieff.core.game import Game
from mijnlieff.core.state import State
from mijnlieff.display.status import warn
from mijnlieff.games import make_game
from mijnlieff.jobs import JOBS
from mijnlieff.jobs.listed import MAX_ROWS
from mijnlieff.notation.positions import MAX_CHARACTERS, read_position, refuse_other_formats
from mijnlieff.notation.text_files import as_text, position_on

from .locations import Location, Url, Where, locate
from .manifest import METADATA_KEY, games_in, read_stamp
from .run import MANIFEST_FILE, RESULT_FILE

Listing = Where | IO[bytes] | Iterable[Any]

MAX_TEXT_BYTES = 1 << 30
_CHUNK_ROWS = 1 << 15
_USUAL_COLUMNS = ("moves", "diagram")
_SEPARATORS = ",;\t"
_HEADER_LINES = 10  # A header must be among this many first lines, not counting comments and empty rows.
_PARQUET = b"PAR1"
_GZIP = b"\x1f\x8b"
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_QUOTED = re.compile(r'"([^"]+)"')


class Entry(NamedTuple):
    text: str
    place: int  # This is the number of its line or row, from 1.
    fault: str | None = None  # This says why the row is bad, if that is known without parsing the text.


_SCHEMA = pa.schema([("text", pa.large_string()), ("place", pa.int64()), ("fault", pa.string())])


class Positions:
    """A list of positions to label, held in Arrow's arrays so that millions fit in memory.

    `unit` is the word for an entry in messages: "line" or "row". A run resumes only with a list of the same `sha256`.
    """

    def __init__(self, entries: Iterator[Entry], rules: Game, unit: str = "row") -> None:
        self.rules = rules
        self.unit = unit
        digest = hashlib.sha256()
        chunks = []
        while chunk := list(islice(entries, _CHUNK_ROWS)):
            written, places, faults = zip(*chunk, strict=True)
            texts = list(map(_storable, written))
            endings = ["\0" + ("1" if fault else "0") for fault in faults]
            digest.update("".join(map(add, texts, endings)).encode())
            chunks.append(pa.table([texts, places, faults], schema=_SCHEMA))
            _limit_rows(sum(map(len, chunks)))
        if not chunks:
            raise InputError("positions: there are none")
        self.sha256 = digest.hexdigest()
        self._table = pa.concat_tables(chunks)
        self.has_fault = self._table["fault"].is_valid().to_numpy()

    def texts(self, indexes: np.ndarray) -> list[str]:
        """Return the texts at these indexes, which must ascend."""
        column = self._table["text"]  # Its own `take` would first copy all the chunks into one.
        chunks, offsets = np.divmod(indexes, _CHUNK_ROWS)
        taken = (column.chunk(chunk).take(offsets[chunks == chunk]) for chunk in np.unique(chunks))
        return list(chain.from_iterable(each.to_pylist() for each in taken))

    def __len__(self) -> int:
        return len(self._table)

    def __iter__(self) -> Iterator[Entry]:
        for batch in self._table.to_batches():
            yield from map(Entry, *batch.to_pydict().values())


def read_positions(source: Listing, rules: Game | None, column: str | None) -> Positions:
    """Read positions from a file, a table or a list. `rules` defaults to the source's own, or the standard game."""
    expect("column", column, str | None, "a column's name")
    if isinstance(source, io.IOBase):
        return _from_bytes(_read_all(source), rules, column)
    if isinstance(source, str | os.PathLike | Url):
        return _from_path(locate(source), rules, column)
    if hasattr(source, "columns"):  # It is an Arrow, pandas or Polars table.
        names = list(getattr(source, "column_names", source.columns))
        source = source[names[_column_in(list(map(str, names)), column)]]  # type: ignore[index]
    elif column is not None:
        raise InputError("column: the positions are a list, and not a table")
    expect("positions", source, Iterable, "a list of positions, a table or a path")
    return _from_cells(iter(source.to_pylist() if hasattr(source, "to_pylist") else source), rules)


def _from_cells(cells: Iterator[object], rules: Game | None) -> Positions:
    first = list(islice(cells, 1))
    rules = rules or next((cell.rules for cell in first if isinstance(cell, State)), make_game())
    return Positions((_entry(cell, row, rules) for row, cell in enumerate(chain(first, cells), 1)), rules)


def _entry(cell: object, row: int, rules: Game) -> Entry:
    if isinstance(cell, str):
        return Entry(cell, row)
    if isinstance(cell, State):
        return Entry(cell.text, row, None if cell.rules == rules else "that position is under other rules")
    if isinstance(cell, Iterable) and not isinstance(cell, dict | set | bytes):
        moves = list(cell)
        if all(isinstance(move, str) for move in moves):
            return Entry(" ".join(moves), row)
    return Entry("", row, "the cell is empty" if cell is None else f"expected moves, not {type(cell).__name__}")


def _from_path(path: Location, rules: Game | None, column: str | None) -> Positions:
    if path.is_dir():
        if not any((path / name).exists() for name in (MANIFEST_FILE, RESULT_FILE)):
            return _from_parquet(path, path, rules, column)
        if not (path / RESULT_FILE).exists():
            raise InputError(f"positions: {printable(str(path))} is an unfinished run; finish it first")
        path = path / RESULT_FILE
    if not path.exists():
        raise InputError(f"positions: {shortened(printable(str(path)), 200)} does not exist; give a file of them")
    with path.open("rb") as file:
        if path.is_file():  # A pipe can't be measured, or read twice.
            if file.read(len(_PARQUET)) == _PARQUET:
                return _from_parquet(file, path, rules, column)
            _limit_bytes(file.seek(0, os.SEEK_END))
            file.seek(0)
        return _from_bytes(_read_all(file), rules, column)


def _from_bytes(data: bytes, rules: Game | None, column: str | None) -> Positions:
    if data.startswith(_GZIP):
        with _reading("gzip"):
            data = _read_all(pa.input_stream(pa.py_buffer(data), compression="gzip"))
    if data.startswith(_PARQUET):
        return _from_parquet(pa.BufferReader(data), locate("-"), rules, column)
    if data.startswith(_WORKBOOKS):
        raise InputError("positions: that is a workbook or an archive; save the sheet as CSV")
    stream = as_text(io.BytesIO(data), data)
    beginning = stream.read(MAX_CHARACTERS)
    stream.seek(0)
    refuse_other_formats(beginning)
    if "\0" in beginning:
        raise InputError("positions: that holds a NUL byte, so it is not text; give text, CSV, JSON Lines or Parquet")
    if re.match(r"\s*\[\s*[\[{\n]", beginning):
        raise InputError("positions: that is a JSON array; give JSON Lines, with one object on each line")
    if re.match(r'\s*\{\s*["}]', beginning):
        text = stream.read().encode()
        # Errors number the rows within a block.
        one_block = pyarrow.json.ReadOptions(block_size=min(len(text), 2**31 - 1))
        with _reading("JSON Lines, whose first row is row 0"):
            table = pyarrow.json.read_json(pa.BufferReader(text), one_block)
        return read_positions(table, rules, column)
    return Positions(_from_text(stream, column), rules or make_game(), "line")


def _from_parquet(source: Any, path: Location, rules: Game | None, column: str | None) -> Positions:
    """Read an open file, or all the files below a folder in the order of their paths."""
    where, system = (source.key, source.system) if isinstance(source, Url) else (source, None)
    with _reading("Parquet"):
        dataset = pq.ParquetDataset(where, system, partitioning=None, page_checksum_verification=True)
        files = dataset.fragments
        _limit_rows(sum(file.metadata.num_rows for file in files))
        if not files:
            raise InputError(f"positions: there are no files in {path}")
        name = dataset.schema.names[_column_in(dataset.schema.names, column)]
        batches = (batch for file in files for batch in file.to_batches(dataset.schema, [name], use_threads=False))
        cells = (cell for batch in batches for cell in batch[name].to_pylist())
        return _from_cells(cells, rules or _stored_rules([file.physical_schema for file in files], path))


def _stored_rules(schemas: list[pa.Schema], path: Location) -> Game | None:
    """Return the rules that a run or a book records in its files' metadata, or None for other programs' files."""
    games: set[Game] = set()
    for schema in schemas:
        if description := (schema.metadata or {}).get(METADATA_KEY):
            games.update(games_in(read_stamp(description, path, ["book", *JOBS]), path))
    if len(games) > 1:
        raise InputError(f"positions: {path} is of several games; say which rules to label them under")
    return next(iter(games), None)


def _from_text(stream: TextIO, column: str | None) -> Iterator[Entry]:
    """Read a table if a line near the top names the column, and otherwise one position from each line."""
    above: dict[int, str] = {}
    for number, line in enumerate(stream, 1):
        for separator in _SEPARATORS:
            names = _cells(line, separator)
            if _matching(names, column):
                _skip_titles(above)
                return _from_table(stream, number, separator, len(names), _column_in(names, column))
        if position_on(line):
            above[number] = line
        if len(above) == _HEADER_LINES:
            break
    _refuse_other_headers(list(above.values()), column)
    stream.seek(0)
    return (Entry(_unquoted(text), number) for number, text in enumerate(map(position_on, stream), 1) if text)


def _skip_titles(lines: dict[int, str]) -> None:
    for number, line in lines.items():
        if _is_position(line):
            raise InputError(f"positions: line {number} is above the header, but reads as moves; move it or delete it")
        if line.strip(f'{_SEPARATORS}" \n') and not line.startswith("sep="):  # Excel notes the separator this way.
            warn(f"line {number} is taken for a title, and has no row: {printable(line.strip()[:60])!r}")


def _refuse_other_headers(lines: list[str], column: str | None) -> None:
    """Refuse a table that lacks the column. Read as a list, the cells of a row could pass for one position."""
    header: list[str] = []
    for line, below in pairwise([*lines, ""]):
        separator = max(_SEPARATORS, key=line.count)
        names = _cells(line, separator)
        if "@" in line or _is_position(line) or _is_position(names[0]):
            break
        header = names
        if sum(map(bool, header)) > 1 and len(header) == len(_cells(below, separator)):
            _column_in(header, column)
    if column is not None:
        _column_in(header, column)


def _from_table(stream: TextIO, header_line: int, separator: str, width: int, index: int) -> Iterator[Entry]:
    """Yield the cell at `index` of each row below the header, which has `width` cells."""
    lines = (line if line.strip() else "\n" for line in stream)
    # Arrow's CSV reader is no use here, since it lets an unclosed quote swallow the rest of the file.
    # A table of one column has no separator, so its commas stand between moves.
    rows = csv.reader(lines, delimiter=separator if width > 1 else "\0", skipinitialspace=True, strict=True)
    number = header_line + 1
    try:
        for cells in rows:
            # A line such as ,, is an empty row, but "" is an empty cell.
            is_empty_row = cells != [""] and not "".join(cells).strip(f"{_SEPARATORS} ")
            cell = cells[index].strip() if index < len(cells) else ""
            text = position_on(cell) or cell
            if any(map(str.strip, cells[width:])):
                yield Entry(text, number, "it has more cells than the header; put quotation marks round the position")
            elif not is_empty_row:
                yield Entry(text, number, None if text else "the cell is empty; write the empty board as start")
            number = header_line + rows.line_num + 1
    except csv.Error as error:
        if header_line + rows.line_num > number or "end of data" in str(error):
            raise InputError(f"positions: the quote that opens on line {number:,} never closes") from None
        raise InputError(f"positions: line {number:,} is not valid CSV: {error}") from None


def _cells(line: str, separator: str) -> list[str]:
    return next(csv.reader([line[:MAX_CHARACTERS]], delimiter=separator, skipinitialspace=True))


def _unquoted(text: str) -> str:
    quoted = text.startswith('"') and len(text) <= MAX_CHARACTERS and _QUOTED.fullmatch(text)
    return quoted[1] if quoted else text


def _is_position(line: str) -> bool:
    with contextlib.suppress(InputError):
        return any(read_position(position_on(line))) or line.strip() == "start"
    return False


def _matching(names: Sequence[str], column: str | None) -> list[int]:
    """Return the indexes of the names that could be the positions' column. An exact match beats one in another case."""
    wanted = _USUAL_COLUMNS if column is None else [column.strip().casefold()]
    found = [index for index, name in enumerate(names) if name.strip().casefold() in wanted]
    return [index for index in found if names[index] == column] or found


def _column_in(names: Sequence[str], column: str | None) -> int:
    """Return the index of the positions' column, or raise an error that says which columns there are."""
    found = [0] if len(names) == 1 and column is None else _matching(names, column)
    if len(found) == 1:
        return found[0]
    if found:
        both = " and ".join(repr(names[index]) for index in found[:2])
        raise InputError(f"column: {both} could each hold the positions; choose one with `column`, or rename one")
    known = [printable(name.strip()[:30]) for name in names[:20]]
    if column is None:
        raise InputError(f"column: none is called moves or diagram; with `column`, {suggest('', known)}")
    raise InputError(f"column: there is no {column[:40]!r}; {suggest(column, known) if known else 'it is empty'}")


@contextlib.contextmanager
def _reading(form: str) -> Iterator[None]:
    try:
        yield
    except (pa.ArrowException, OSError, OverflowError, UnicodeError) as error:
        raise InputError(f"positions: they can't be read as {form}: {str(error).strip()}") from None


def _read_all(file: Any) -> bytes:
    chunks: list[bytes] = []
    while chunk := file.read(1 << 24):
        expect("positions", chunk, bytes, "a file that is open for bytes")
        chunks.append(chunk)
        _limit_bytes(sum(map(len, chunks)))
    return b"".join(chunks)


def _storable(text: str) -> str:
    """Return the text as valid Unicode, cut just past the limit on a position's length so that it is still refused."""
    return text[: MAX_CHARACTERS + 1].encode(errors="backslashreplace").decode()


def _limit_bytes(count: int) -> None:
    if count > MAX_TEXT_BYTES:
        raise TooLarge(f"positions: the limit is {MAX_TEXT_BYTES >> 30} GB, except for a Parquet file; split it")


def _limit_rows(count: int) -> None:
    if count > MAX_ROWS:
        raise TooLarge(f"positions: there are more than the limit of {MAX_ROWS:,}; split the list")
