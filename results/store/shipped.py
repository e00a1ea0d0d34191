"""The proofs of large boards that come with the package, finished or not."""

from functools import cache
from pathlib import Path

import pyarrow.parquet as pq

from mijnlieff.core.bounds import Bounds
from mijnlieff.core.errors import InputError
from mijnlieff.core.interface import Game, State

from ..data import PROOFS
from .files import parquet_bytes, write_atomically
from .folder import RunFolder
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


def shipped_run(root: State) -> Run:
    book = None if root.ply else shipped_proof(root.rules)
    if book is None:
        raise InputError("--shipped: no proof of this position and these rules comes with the package")
    return book.run


def start_from(run: Run, path: Path) -> None:
    """Gives a new folder this proof's rows. One that holds a run already is left to resume."""
    with RunFolder(path) as folder:
        if folder.stored is None:
            folder.begin(run.job, 0)
            folder.add({game: [row._replace(needed=None) for row in rows] for game, rows in run.rows.items()})


def write_snapshot(run: Run, path: Path) -> None:
    """The run as one small file, finished or not."""
    in_order = {game: sorted(rows, key=lambda row: row.started) for game, rows in run.rows.items()}
    description = Manifest(run.job, run.expected, run.version).to_json()
    write_atomically(path, parquet_bytes(rows_to_table(run.job, in_order), description, compression_level=19))
