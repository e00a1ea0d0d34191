"""Writes files whole or not at all, and reads Parquet with its checksums."""

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from mijnlieff.base.errors import InputError, MijnlieffError

from .locations import Location, Url
from .pages import Pages
from .schema import METADATA_KEY

UNFINISHED_SUFFIX = ".writing"


def write_atomically(path: Location, data: bytes) -> None:
    """After a crash or a full disk, `path` is as it was or is complete."""
    if isinstance(path, Url):
        return path.write_bytes(data)
    draft = path.with_name(f".{path.name}{UNFINISHED_SUFFIX}")  # other programs skip a hidden file
    try:
        with draft.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    except OSError as error:
        with contextlib.suppress(OSError):
            draft.unlink()
        raise MijnlieffError(f"can't write {path}: {error.strerror}") from None


def read_start(path: Location, most: int) -> bytes:
    with path.open("rb") as file:
        size = file.seek(0, os.SEEK_END)
        file.seek(0)
        return file.read(min(size, most))


def sync_folder(folder: Path) -> None:
    """Makes a rename in the folder durable, where the file system can."""
    with contextlib.suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def parquet_bytes(rows: pa.Table | Pages, description: str | None = None, **options: Any) -> bytes:
    schema = rows.schema if description is None else rows.schema.with_metadata({METADATA_KEY: description})
    sink = pa.BufferOutputStream()
    with pq.ParquetWriter(sink, schema, **{"compression": "zstd", "write_page_checksum": True, **options}) as writer:
        for table in rows if isinstance(rows, Pages) else [rows]:
            writer.write_table(table)
    return bytes(sink.getvalue())


@contextlib.contextmanager
def open_parquet(path: Location, data: bytes | None = None) -> Iterator[pq.ParquetFile]:
    """Reads only the footer until it is asked for more, so that a wrong file is refused whatever its size."""
    with path.open("rb") if data is None else pa.BufferReader(data) as source:
        try:
            yield pq.ParquetFile(source, page_checksum_verification=True)
        except InputError:
            raise
        except (pa.ArrowException, OSError, OverflowError, ValueError) as error:
            raise InputError(f"{path} is damaged, or is not a Parquet file: {str(error).strip()}") from None


def description_of(file: pq.ParquetFile) -> bytes | None:
    return (file.schema_arrow.metadata or {}).get(METADATA_KEY)
