"""Writes the Parquet file of an ablation, which measures what each search technique saves."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pyarrow as pa

from mijnlieff.games import GAME_SETTINGS
from mijnlieff.studies.ablation.measure import Row

from .files import parquet_bytes, write_atomically
from .manifest import stamp

FILE_NAME = "ablation.parquet"

_SCHEMA = pa.schema(
    [
        *((name, pa.string()) for name in (*GAME_SETTINGS, "technique", "method")),
        ("nodes", pa.decimal128(38, 0)),  # Under some rules the count passes 64 bits.
        ("stored", pa.int64()),
        ("evicted", pa.int64()),
        ("seconds", pa.float64()),
        ("margin", pa.int8()),
    ]
)


def as_record(row: Row) -> dict[str, Any]:
    """Return a row as a flat dictionary, in which each setting of its rules is a key of its own."""
    measured = row._asdict()
    return {**measured.pop("rules").settings(), **measured}


def write_ablation(folder: Path, rows: Sequence[Row], budget: int) -> Path:
    """Write a new file in `folder`, and return its path. Raise `FileExistsError` rather than replace one."""
    data = parquet_bytes([pa.Table.from_pylist(list(map(as_record, rows)), _SCHEMA)], stamp("ablation", budget=budget))
    path = folder / FILE_NAME
    path.touch(exist_ok=False)  # This claims the name, against another process.
    try:
        write_atomically(path, data)
    except BaseException:
        path.unlink()
        raise
    return path
