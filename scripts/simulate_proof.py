"""SIMULATES a shipped proof's job from nothing on many cores, as `bench --prove` does a short one.

python scripts/simulate_proof.py 5x5-twelve 1024

The probes are real, and run here one at a time. No sequential search of a large board is timed. In its place stand the
nodes that the shipped proof needed, at this run's rate, as if that search never tried a wrong move at the top.
"""

import sys
import tempfile
from pathlib import Path

from mijnlieff.cli.bench.proofs import measure_overheads, time_proof
from mijnlieff.cluster.executors.simulation import SimulatedExecutor
from mijnlieff.results import read_run
from mijnlieff.results.data import PROOFS

if __name__ == "__main__":
    name, cores = sys.argv[1:]
    shipped, charges = read_run(next(path for path in PROOFS if path.stem == name)), measure_overheads()
    print(charges, flush=True)
    with tempfile.TemporaryDirectory() as folder:
        figures = time_proof(shipped.tree().root, SimulatedExecutor(int(cores), charges), Path(folder))
    if figures["margin"] != shipped.margin:
        sys.exit(f"The margin is {figures['margin']}, and the shipped proof's is {shipped.margin}: one is wrong.")
    sequential = sum(row.nodes for row in shipped.subtrees if row.needed) * figures["busy_seconds"] / figures["nodes"]
    print(figures, f"SIMULATED: {sequential / figures['seconds']:.0f} times as fast as {sequential:.0f} s.", sep="\n")
