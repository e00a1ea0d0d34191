"""Holds rows that have an `index`. They come in any order, and are kept compressed so that millions fit in memory."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pyarrow as pa

_PAGE_ROWS = 1 << 15
_ROWS_AT_ONCE = 1000  # Python's objects are made for this many rows at a time, so that the first come quickly.
_COMPRESSED = pa.ipc.IpcWriteOptions(compression="zstd", use_threads=False)


class Pages:
    """A collection of rows, compressed in pages of consecutive `index` values and always read in that order."""

    def __init__(self, schema: pa.Schema, row_type: Any) -> None:
        self._schema = schema
        self._row_type = row_type
        self._pieces: dict[int, list[bytes]] = {}
        self._is_held: dict[int, np.ndarray] = {}

    def add(self, table: pa.Table) -> None:
        """Add the table's rows, skipping any whose `index` is already present."""
        indexes, places = np.unique(table["index"].to_numpy(), return_index=True)
        pages, offsets = np.divmod(indexes, _PAGE_ROWS)
        for page in np.unique(pages).tolist():
            is_held = self._is_held.setdefault(page, np.zeros(_PAGE_ROWS, bool))
            is_new = (pages == page) & ~is_held[offsets]
            is_held[offsets[is_new]] = True
            sink = pa.BufferOutputStream()
            with pa.ipc.new_stream(sink, self._schema, options=_COMPRESSED) as stream:
                stream.write_table(table.take(places[is_new]))
            self._pieces.setdefault(page, []).append(sink.getvalue().to_pybytes())

    def tables(self, *columns: str) -> Iterator[pa.Table]:
        """Yield a table for each page, with `index` and these columns, or by default with all."""
        wanted = {self._schema.get_field_index(name) for name in ("index", *(columns or self._schema.names))}
        options = pa.ipc.IpcReadOptions(included_fields=sorted(wanted), use_threads=False)
        for _, pieces in sorted(self._pieces.items()):
            tables = (pa.ipc.open_stream(piece, options=options).read_all() for piece in pieces)
            yield pa.concat_tables(tables).sort_by("index")

    def column(self, name: str) -> Iterator[Any]:
        for table in self.tables(name):
            yield from table[name].to_pylist()

    def __iter__(self) -> Iterator[Any]:
        for table in self.tables():
            for batch in table.to_batches(_ROWS_AT_ONCE):
                yield from (self._row_type(**cells) for cells in batch.to_pylist())

    def __len__(self) -> int:
        return sum(int(np.count_nonzero(is_held)) for is_held in self._is_held.values())

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Pages) or len(self) != len(other):
            return False
        return all(map(pa.Table.equals, self.tables(), other.tables()))
