"""Copies of runs with their rows changed, as a bug or a stranger might have left them."""

from mijnlieff.results.store.files import parquet_bytes
from mijnlieff.results.store.manifest import Manifest
from mijnlieff.results.store.reader import read_run
from mijnlieff.results.store.run import RESULT_FILE
from mijnlieff.results.store.tables import to_tables


def edited_run(source, folder, edit, *, version=None):
    """Writes the run to `folder`, with each row passed through `edit`, which drops one by returning None."""
    run = read_run(source)
    rows = {game: list(filter(None, map(edit, rows))) for game, rows in run.rows.items()}
    manifest = Manifest(run.job, run.expected, version or run.version)
    (folder / RESULT_FILE).write_bytes(parquet_bytes(to_tables(run.job, rows), manifest.to_json()))
    return folder
