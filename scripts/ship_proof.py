"""Copies `prove` runs, finished or not, into the package: one file each, named after the run's folder.

python scripts/ship_proof.py runs/5x5-ten [RUN ...]
"""

import sys
from pathlib import Path

from mijnlieff.results import read_run
from mijnlieff.results.store.shipped import write_snapshot

PROOFS = Path(__file__).parent.parent / "results/data/proofs"

if __name__ == "__main__":
    for run in map(read_run, sys.argv[1:]):
        if not run.job.kind.has_probes or run.job.moves or run.job.table_mb:
            sys.exit(f"{run.path} is not a proof from the empty board with the default table")
        PROOFS.mkdir(exist_ok=True)
        write_snapshot(run, PROOFS / f"{run.path.resolve().name}.parquet")
