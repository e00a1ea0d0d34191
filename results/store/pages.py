"""Holds numbered rows, which come in any order. They are kept compressed, so that millions fit in memory."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np
import pyarrow as pa

_PAGE_ROWS = 1 << 15
_COMPRESSED = pa.ipc.IpcWriteOptions(compression="zstd", use_threads=False)


def table_of(schema: pa.Schema, rows: Sequence[Sequence[Any]]) -> pa.Table:
    return pa.table([pa.array([row[i] for row in rows], field.type) for i, field in enumerate(schema)], schema=schema)


def joined(tables: Iterable[pa.Table]) -> pa.Table:
    return pa.concat_tables(tables)


class Pages:
    """Iterating gives the rows in the order of their `index`, as a table for each page."""

    def __init__(self, schema: pa.Schema) -> None:
        self.schema, self.nodes = schema, 0
        self._pieces: dict[int, list[bytes]] = {}
        self._held: dict[int, np.ndarray] = {}

    def add(self, table: pa.Table) -> None:
        """A row that is held already is left out."""
        numbers, places = np.unique(table["index"].to_numpy(), return_index=True)
        for page in np.unique(numbers // _PAGE_ROWS).tolist():
            held = self._held.setdefault(page, np.zeros(_PAGE_ROWS, bool))
            is_new = (numbers // _PAGE_ROWS == page) & ~held[numbers % _PAGE_ROWS]
            held[numbers[is_new] % _PAGE_ROWS] = True
            piece, sink = table.take(places[is_new]), pa.BufferOutputStream()
            self.nodes += int(piece["nodes"].to_numpy().sum())
            with pa.ipc.new_stream(sink, self.schema, options=_COMPRESSED) as stream:
                stream.write_table(piece)
            self._pieces.setdefault(page, []).append(sink.getvalue().to_pybytes())

    def holds(self, count: int) -> np.ndarray:
        """Whether each of the first so many rows is here."""
        none = np.zeros(_PAGE_ROWS, bool)
        return np.concatenate([self._held.get(page, none) for page in range(count // _PAGE_ROWS + 1)])[:count]

    def table(self, *columns: str) -> pa.Table:
        """By default with all its columns."""
        pages = (page.select(columns or self.schema.names) for page in self)
        return joined([self.schema.empty_table().select(columns or self.schema.names), *pages])

    def __iter__(self) -> Iterator[pa.Table]:
        for _, pieces in sorted(self._pieces.items()):
            yield joined(pa.ipc.open_stream(piece).read_all() for piece in pieces).sort_by("index")

    def __len__(self) -> int:
        return sum(int(np.count_nonzero(held)) for held in self._held.values())

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Pages) and len(self) == len(other) and all(map(pa.Table.equals, self, other))
