"""The proofs of large boards that come with the package."""

from functools import cache

import pyarrow.parquet as pq

from mijnlieff.core.bounds import Bounds
from mijnlieff.core.game import Game
from mijnlieff.core.state import State

from ..data import PROOFS
from .manifest import METADATA_KEY, Manifest
from .reader import read_run
from .run import Run


class ProofBook:
    """Lets a stored proof serve as an opening book. It has bounds for early positions, and no lines of play."""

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
        manifest = Manifest.from_json(pq.read_metadata(path).metadata[METADATA_KEY], path)
        if manifest.job.boards == (rules,):
            return ProofBook(read_run(path))
    return None
