"""The proofs of large boards that come with the package, finished or not."""

from functools import cache
from pathlib import Path

import pyarrow.parquet as pq

from mijnlieff.core.bounds import Bounds
from mijnlieff.core.game import Game
from mijnlieff.core.state import State

from ..data import PROOFS
from .files import parquet_bytes, write_atomically
from .reader import read_run
from .run import Run
from .schema import METADATA_KEY, Manifest, rows_to_table


class ProofBook:
    """Answers with a proof's bounds, for the positions at the top of its tree."""

    name = "the shipped proof"

    def __init__(self, run: Run) -> None:
        self.run = run

    def bounds(self, position: State) -> Bounds:
        return self.run.tree().bounds(position) if position.rules in self.run.rows else Bounds()

    def line(self, position: State) -> None:
        return None


@cache
def shipped_proof(rules: Game) -> ProofBook | None:
    for path in PROOFS:
        if Manifest.from_json(pq.read_metadata(path).metadata[METADATA_KEY], path).job.games == (rules,):
            return ProofBook(read_run(path))
    return None


def write_snapshot(run: Run, path: Path) -> None:
    """The run as one small file, finished or not."""
    in_order = {game: sorted(rows, key=lambda row: row.started) for game, rows in run.rows.items()}
    description = Manifest(run.job, run.expected, run.version).to_json()
    write_atomically(path, parquet_bytes(rows_to_table(run.job, in_order), description, compression_level=19))
