"""Reads a run, finished or not. It may have come from anyone, or have been edited."""

import hashlib
import os
from collections import Counter
from collections.abc import Iterator
from math import isfinite
from typing import get_args

import pyarrow as pa
import pyarrow.parquet as pq

from mijnlieff.base.errors import InputError, expect
from mijnlieff.base.wording import printable
from mijnlieff.core.bounds import Bounds
from mijnlieff.core.game import Game
from mijnlieff.core.players import winner_of

from .files import description_of, has_content, open_parquet, read_start
from .locations import Location, Url, Where, locate
from .numbered import NumberedRun, read_pages
from .ownership import IDENTITY_KEY, Identity, identities_in
from .run import MANIFEST_FILE, PARTS_FOLDER, RESULT_FILE, Run
from .schema import Job, Manifest, Outcome, Rows, Subtree, table_to_rows

MANIFEST_KEY = b"mijnlieff.run"  # in the metadata of a part at a URL: a copy of run.json
_MOST_MANIFEST_BYTES = 16 << 20
_MOST_PART_BYTES = 256 << 20
_PART_NAMES = "[0-9a-f]" * 24 + ".parquet"


def part_name(data: bytes) -> str:
    """Return the name of the part that has this content. It is a digest, so that any damage shows."""
    return f"{hashlib.sha256(data).hexdigest()[:24]}.parquet"


def read_run(path: Where) -> Run:
    """Read a run's folder or its Parquet file, by path or URL. Refuse a cell that is not what its column promises."""
    expect("path", path, str | os.PathLike | Url, "the path of a run")
    return load_run(locate(path))


def as_run(run: Run | Where) -> Run:
    return run if isinstance(run, Run) else read_run(run)


def load_run(path: Location, data: bytes | None = None) -> Run:
    """Read and check the run at `path`. `data` is its file's content, if that has been read already."""
    try:
        run = _read(path) if data is None else _read_finished(path, data)
    except InputError as error:
        raise InputError(printable(str(error))) from None
    if (run.job.depth or 0) < 0:
        raise InputError(f"{path} is damaged: its depth is negative")
    for number, row in enumerate(run.subtrees, 1):
        if fault := _fault(row) or (_probe_fault if run.job.kind.has_probes else _value_fault)(row):
            raise InputError(f"{path} is damaged: in row {number}, {fault}")
    for rows in run.rows.values() if not run.job.kind.has_probes else ():
        for moves, times in Counter(row.moves for row in rows).most_common(1):
            if times > 1:
                raise InputError(printable(f"{path} is damaged: it has {times} rows for {moves!r}"))
    return run


def read_manifest_file(folder: Location) -> bytes:
    """Return the content of a folder's `run.json`, or nothing if it has none."""
    try:
        return _read_temporary(folder / MANIFEST_FILE, _MOST_MANIFEST_BYTES)
    except (FileNotFoundError, NotADirectoryError):
        return b""


def _read_temporary(file: Location, most: int) -> bytes:
    """Read a file that a driver may remove at any moment. In a store, that also breaks a read that has begun."""
    try:
        return read_start(file, most)
    except ConnectionError:
        if file.exists():
            raise
        raise FileNotFoundError(f"{file} was removed while it was being read") from None


def read_description(folder: Location) -> bytes:
    """Return the JSON that describes an unfinished run: `run.json`, or if that is empty, a part's copy of it."""
    description = read_manifest_file(folder)
    if description or not (folder / MANIFEST_FILE).exists():
        return description
    copies = (description_of(parquet, MANIFEST_KEY) or b"" for _, parquet in _whole_parts(folder))
    return max(copies, key=len, default=b"")  # the latest lists the most identities


def _read(path: Location, tries: int = 5) -> Run:
    if path.exists() and not path.is_dir():
        return _read_finished(path, None if path.is_file() else path.read_bytes())  # a pipe can't seek
    result = path / RESULT_FILE
    try:
        if not has_content(result) and (description := read_description(path)):
            run = _read_unfinished(path, description)
            if not has_content(result):  # else it finished meanwhile, and parts may have been removed unread
                return run
    except FileNotFoundError:  # a part was replaced or removed after it was listed
        if not tries:
            raise
        return _read(path, tries - 1)
    if result.exists():
        return _read_finished(result)
    problem = f"is not a run: it has no {RESULT_FILE}" if path.exists() else "does not exist"
    raise InputError(f"{path} {problem}")


def _read_finished(file: Location, data: bytes | None = None) -> Run:
    with open_parquet(file, data) as parquet:
        job, expected, version = manifest = Manifest.from_json(description_of(parquet), file)
        path = file.parent if file.name == RESULT_FILE else file
        _require_columns(parquet, job, file)
        if job.kind.is_numbered:
            if len(pages := read_pages(manifest, [(file, parquet)])) < parquet.metadata.num_rows:
                raise InputError(f"{file} is damaged: two of its rows have the same index")
            return NumberedRun.of(path, manifest, pages, is_stored_as_finished=True)
        found = _rows_in(parquet, job, file)
    rows = {game: found.get(game, []) for game in job.games}
    # The one file that may hold an unfinished run is a proof's snapshot, whose size and needed rows aren't known yet.
    is_snapshot = job.kind.has_probes and not expected and all(row.needed is None for row in rows[job.games[0]])
    return Run(path, job, version, expected, rows, not is_snapshot)


def _read_unfinished(folder: Location, description: bytes) -> Run:
    file = folder / MANIFEST_FILE
    job, expected, version = manifest = Manifest.from_json(description, file)
    parts = _own_parts(folder, job, identities_in(description, file))
    if job.kind.is_numbered:
        return NumberedRun.of(folder, manifest, read_pages(manifest, parts), is_stored_as_finished=False)
    found: dict[Game, dict[object, Subtree]] = {game: {} for game in job.games}
    for part, parquet in parts:
        for game, rows in _rows_in(parquet, job, part).items():
            found[game].update((row if job.kind.has_probes else row.moves, row) for row in rows)
    return Run(folder, job, version, expected, {game: list(rows.values()) for game, rows in found.items()})


def _own_parts(folder: Location, job: Job, identities: list[Identity]) -> Iterator[tuple[Location, pq.ParquetFile]]:
    """Yield the parts that carry one of these identities. Any other part holds another job's rows."""
    for part, parquet in _whole_parts(folder):
        identity = description_of(parquet, IDENTITY_KEY)
        if (identity.decode(errors="replace") if identity else None) in identities:
            _require_columns(parquet, job, part)
            yield part, parquet


def _whole_parts(folder: Location) -> Iterator[tuple[Location, pq.ParquetFile]]:
    """Yield the parts that are undamaged. The rows of any other count as not done."""
    parts: list[Location] = [*(folder / PARTS_FOLDER).glob(_PART_NAMES)]
    for part in sorted(parts, key=str):
        data = _read_temporary(part, _MOST_PART_BYTES)
        if part.name == part_name(data):
            with open_parquet(part, data) as parquet:
                yield part, parquet


def _require_columns(parquet: pq.ParquetFile, job: Job, file: Location) -> None:
    if missing := [name for name in job.schema.names if name not in parquet.schema_arrow.names]:
        raise InputError(f"{file} is damaged, or is another program's: it has no column {missing[0]!r}")


def _rows_in(parquet: pq.ParquetFile, job: Job, file: Location) -> Rows:
    try:
        return table_to_rows(job, parquet.read(use_threads=False))
    except (pa.ArrowException, OSError, OverflowError, ValueError) as error:
        raise InputError(f"{file} is damaged: {str(error).strip()}") from None
    except (KeyError, TypeError) as error:
        raise InputError(f"{file} is damaged, or is another run's: it has no place for {error}") from None


def _fault(row: Subtree) -> str | None:
    if not (isinstance(row.moves, str) and isinstance(row.host, str) and getattr(row.started, "tzinfo", None)):
        return "the moves, the host or the start is missing"
    counts_are_whole = type(row.nodes) is int and type(row.games) is int and min(row.nodes, row.games) >= 0
    if not (counts_are_whole and isinstance(row.seconds, int | float) and isfinite(row.seconds) and row.seconds >= 0):
        return "the nodes, the games or the seconds are missing or negative"
    return None


def _value_fault(row: Subtree) -> str | None:
    if row.winner not in ("first", "second", "draw"):
        return "the winner is not first, second or draw"
    if row.margin is not None and (type(row.margin) is not int or winner_of(row.margin) != row.winner):
        return "the margin and the winner disagree"
    return None


def _probe_fault(row: Subtree) -> str | None:
    if row.outcome not in get_args(Outcome):
        return f"the outcome is not one of {', '.join(get_args(Outcome))}"
    if row.outcome != "split" and type(row.asked) is not int:
        return "the margin that was asked about is missing"
    possible = [Bounds()]
    if row.outcome in ("answered", "saved") and row.asked is not None:
        possible = [Bounds.of_answer(row.asked, answer) for answer in (True, False)]
    if row.bounds not in possible or (row.margin, row.winner) != (row.bounds.margin, row.bounds.winner):
        return "the bounds, the margin or the winner don't follow from what was asked"
    return None
