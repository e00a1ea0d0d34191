"""Copies of runs with their rows changed, as a bug or a stranger might have left them."""

import pyarrow as pa

from mijnlieff.results.store.files import parquet_bytes
from mijnlieff.results.store.manifest import Manifest
from mijnlieff.results.store.reader import read_run
from mijnlieff.results.store.run import RESULT_FILE
from mijnlieff.results.store.tables import to_table


def edited_run(source, folder, edit, *, version=None):
    """Writes the run to `folder`, with each row passed through `edit`, which drops one by returning None."""
    run = read_run(source)
    rows = {game: list(filter(None, map(edit, rows))) for game, rows in run.rows.items()}
    manifest = Manifest(run.job, run.expected, version or run.version)
    table = to_table(run.job, rows)
    lenient = table.cast(pa.schema(field.with_nullable(True) for field in table.schema))
    (folder / RESULT_FILE).write_bytes(parquet_bytes([lenient], manifest.to_json()))
    return folder
