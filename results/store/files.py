"""Writes files whole or not at all, and reads Parquet with its checksums."""

import contextlib
import os
import secrets
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from mijnlieff.base.errors import InputError, MijnlieffError

from .locations import Location, Url
from .manifest import METADATA_KEY

UNFINISHED_SUFFIX = ".writing"


def write_atomically(path: Location, data: bytes) -> None:
    """Write a file so that after a crash or a full disk it is either as it was or complete."""
    # Other programs skip a hidden file, and the random part keeps two writers apart.
    draft_name = f".{path.name}.{secrets.token_hex(4)}{UNFINISHED_SUFFIX}"
    if isinstance(path, Path):
        _write_to_disk(path, path.with_name(draft_name), data)
    elif path.is_in_object_store:
        path.write_bytes(data)
    else:
        draft = path.parent / draft_name
        path.system.create_dir(path.parent.key)
        draft.write_bytes(data)
        path.system.move(draft.key, path.key)


def _write_to_disk(path: Path, draft: Path, data: bytes) -> None:
    try:
        with draft.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    except OSError as error:
        raise MijnlieffError(f"can't write {path}: {error.strerror}") from None
    finally:
        remove_if_possible(draft)


def remove_if_possible(file: Location) -> None:
    with contextlib.suppress(OSError):
        file.unlink()


def has_content(file: Location) -> bool:
    """Return whether a file exists and is not empty. An interrupted upload can leave an empty one."""
    if isinstance(file, Url):
        return bool(file.info().size)
    return file.exists() and file.stat().st_size > 0


def read_start(path: Location, most: int) -> bytes:
    """Return a file's first bytes, up to `most` of them."""
    with path.open("rb") as file:
        size = file.seek(0, os.SEEK_END)
        file.seek(0)
        return file.read(min(size, most))


def sync_folder(folder: Path) -> None:
    """Make a rename in the folder durable, where the file system can."""
    with contextlib.suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def parquet_bytes(
    tables: Iterable[pa.Table],
    description: str | None = None,
    metadata: Mapping[bytes, Any] | None = None,
    **options: Any,
) -> bytes:
    """Return the tables as one Parquet file, with a result's `description` or other `metadata`."""
    if description is not None:
        metadata = {METADATA_KEY: description}
    tables = iter(tables)
    first = next(tables)
    schema = first.schema.with_metadata(metadata) if metadata else first.schema
    sink = pa.BufferOutputStream()
    with pq.ParquetWriter(sink, schema, **{"compression": "zstd", "write_page_checksum": True, **options}) as writer:
        for table in chain([first], tables):
            writer.write_table(table)
    return bytes(sink.getvalue())


@contextlib.contextmanager
def open_parquet(path: Location, data: bytes | None = None) -> Iterator[pq.ParquetFile]:
    """Open a Parquet file, or its content `data`. Only the footer is read, so a huge wrong file fails at once."""
    with path.open("rb") if data is None else pa.BufferReader(data) as source:
        try:
            yield pq.ParquetFile(source, page_checksum_verification=True)
        except InputError:
            raise
        except (pa.ArrowException, OSError, OverflowError, ValueError) as error:
            raise InputError(f"{path} is damaged, or is not a Parquet file: {str(error).strip()}") from None


def description_of(file: pq.ParquetFile, key: bytes = METADATA_KEY) -> bytes | None:
    """Return the JSON that describes a result, or another entry of the file's metadata."""
    return (file.schema_arrow.metadata or {}).get(key)
