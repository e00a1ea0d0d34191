"""Reads a run, finished or not. It may have come from anyone, or have been edited."""

import hashlib
import os
from collections.abc import Iterable, Iterator

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from mijnlieff.base.errors import InputError, expect
from mijnlieff.base.wording import printable
from mijnlieff.jobs.job import Job
from mijnlieff.jobs.listed import MAX_ROWS
from mijnlieff.jobs.rows import Rows

from .files import description_of, has_content, open_parquet, read_start
from .locations import Location, Url, Where, locate
from .manifest import Manifest
from .ownership import IDENTITY_KEY, Identity, identities_in
from .run import MANIFEST_FILE, PARTS_FOLDER, RESULT_FILE, Run
from .tables import Collector, no_rows

MANIFEST_KEY = b"mijnlieff.run"  # A part at a URL has a copy of run.json under this metadata key.
_MOST_MANIFEST_BYTES = 16 << 20
_MOST_PART_BYTES = 256 << 20
_ROWS_AT_ONCE = 1 << 15
_PART_NAMES = "[0-9a-f]" * 24 + ".parquet"


def part_name(data: bytes) -> str:
    """Return the name for a part (a file of an unfinished run's rows). It is the content's hash, so damage shows."""
    return f"{hashlib.sha256(data).hexdigest()[:24]}.parquet"


def read_run(path: Where) -> Run:
    """Read a run's folder or its Parquet file, by path or URL. Raise `InputError` if any stored value is invalid."""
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
    for number, fault in enumerate(run.job.faults(run.rows), 1):
        if fault:
            raise InputError(f"{path} is damaged: in row {number}, {fault}")
    return run


def read_manifest_file(folder: Location) -> bytes:
    """Return the content of a folder's `run.json`, or nothing if it has none."""
    try:
        return _read_temporary(folder / MANIFEST_FILE, _MOST_MANIFEST_BYTES)
    except (FileNotFoundError, NotADirectoryError):
        return b""


def _read_temporary(file: Location, most: int) -> bytes:
    """Read a file that a running job may remove at any moment. An object store then breaks off the read."""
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
    return max(copies, key=len, default=b"")  # The longest is the latest, since identities are only added.


def _read(path: Location, tries: int = 5) -> Run:
    if path.exists() and not path.is_dir():
        return _read_finished(path, None if path.is_file() else path.read_bytes())  # A pipe can't seek.
    result = path / RESULT_FILE
    try:
        if not has_content(result) and (description := read_description(path)):
            run = _read_unfinished(path, description)
            if not has_content(result):  # If the run finished meanwhile, parts may have been removed unread.
                return run
    except FileNotFoundError:  # A part was replaced or removed after it was listed.
        if not tries:
            raise
        return _read(path, tries - 1)
    if result.exists():
        return _read_finished(result)
    problem = f"is not a run: it has no {RESULT_FILE}" if path.exists() else "does not exist"
    raise InputError(f"{path} {problem}")


def _read_finished(file: Location, data: bytes | None = None) -> Run:
    with open_parquet(file, data) as parquet:
        job, expected, version = Manifest.from_json(description_of(parquet), file)
        rows = _collect(job, expected, [(file, parquet)])
        if sum(map(len, rows.values())) < parquet.metadata.num_rows:
            key = "index" if "index" in job.columns else "moves"
            raise InputError(f"{file} is damaged: two of its rows have the same {key}")
    path = file.parent if file.name == RESULT_FILE else file
    # Only a snapshot of an unfinished proof is one file that doesn't state its size.
    return Run(job, rows, expected, is_stored_as_finished=expected > 0, path=path, version=version)


def _read_unfinished(folder: Location, description: bytes) -> Run:
    file = folder / MANIFEST_FILE
    job, expected, version = Manifest.from_json(description, file)
    rows = _collect(job, expected, _own_parts(folder, identities_in(description, file)))
    return Run(job, rows, expected, is_stored_as_finished=False, path=folder, version=version)


def _collect(job: Job, expected: int, files: Iterable[tuple[Location, pq.ParquetFile]]) -> Rows:
    collector = Collector(job, no_rows(job))
    for file, parquet in files:
        try:
            for batch in parquet.iter_batches(_ROWS_AT_ONCE, use_threads=False):
                if "index" in job.columns:  # This comes first, since scattered indexes would take much memory.
                    _check_indexes(batch["index"].cast(pa.int64()).to_numpy(), min(expected, MAX_ROWS))
                collector.add(pa.table(batch))
        except (pa.ArrowException, KeyError, OSError, OverflowError, ValueError) as error:
            raise InputError(f"{file} is damaged: {str(error).strip()}") from None
    return collector.rows


def _check_indexes(indexes: np.ndarray, expected: int) -> None:
    if indexes.min() < 0 or indexes.max() >= expected:
        raise ValueError(f"an index is not from 0 to {expected - 1:,}")


def _own_parts(folder: Location, identities: list[Identity]) -> Iterator[tuple[Location, pq.ParquetFile]]:
    """Yield the parts that carry one of these identities. Any other part holds another job's rows."""
    for part, parquet in _whole_parts(folder):
        identity = description_of(parquet, IDENTITY_KEY)
        if (identity.decode(errors="replace") if identity else None) in identities:
            yield part, parquet


def _whole_parts(folder: Location) -> Iterator[tuple[Location, pq.ParquetFile]]:
    """Yield the parts that are undamaged. The rows of any other count as not done."""
    parts: list[Location] = [*(folder / PARTS_FOLDER).glob(_PART_NAMES)]
    for part in sorted(parts, key=str):
        data = _read_temporary(part, _MOST_PART_BYTES)
        if part.name == part_name(data):
            with open_parquet(part, data) as parquet:
                yield part, parquet
