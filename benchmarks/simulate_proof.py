"""Simulate the job of a shipped proof from the start, on many cores.

    python -m benchmarks.simulate_proof 5x5-twelve 1024

Each probe is searched once, and kept in benchmarks/recordings/. So a simulation that is stopped loses little, and a
later one searches only the probes that are new to its schedule. Delete a recording if the search has changed.
"""

import argparse
import gc
import random
import sys
import time
from pathlib import Path

from mijnlieff.cli.main import OBJECTS_BETWEEN_COLLECTIONS
from mijnlieff.results import Run, read_run
from mijnlieff.results.data import PROOFS

from . import CLONE
from .proofs import simulate
from .recording import Recording
from .simulation import measure_overheads
from .summary import as_table

RECORDINGS = CLONE / "benchmarks" / "recordings"
_TIMED_PROBES = 30
_TIMED_NODES = 3_000_000  # A timed probe gives up after so many.


def measure_node_rate(shipped: Run) -> float:
    """Return the nodes that one core of this machine searches in a second, on a sample of a proof's probes."""
    rules = shipped.job.game
    searcher = rules.searcher()
    rows = [row for row in shipped.subtrees if row.is_search]
    nodes = 0
    began = time.process_time()
    for row in random.Random(0).choices(rows, [row.nodes for row in rows], k=_TIMED_PROBES):
        searcher.clear_table(nodes=_TIMED_NODES)
        searcher.probe_within(rules.parse(row.moves), row.asked or 0, _TIMED_NODES)
        nodes += searcher.nodes
    return nodes / (time.process_time() - began)


def main(argv: list[str] | None = None) -> None:
    paths = {path.stem: path for path in PROOFS}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("proof", choices=paths)
    parser.add_argument("cores", type=int)
    parser.add_argument("--one-core-nodes", type=float, help="the nodes of a real run on one core, to compare with")
    parser.add_argument("--slowdown", type=float, default=1, help="slow the cores so many times, to mimic a larger job")
    parser.add_argument("--recordings", type=Path, default=RECORDINGS, help="the folder of recordings")
    args = parser.parse_args(argv)
    if args.cores < 1 or not args.slowdown > 0:
        parser.error("the cores and the slowdown must be above 0")

    shipped = read_run(paths[args.proof])
    overheads = measure_overheads()
    node_rate = measure_node_rate(shipped) / args.slowdown
    print(f"{overheads}, and {node_rate:,.0f} nodes a second", flush=True)
    args.recordings.mkdir(parents=True, exist_ok=True)
    recording = Recording(args.recordings / f"{args.proof}.parquet")
    gc.freeze()  # A real driver's garbage collector has no recording to walk through.
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)  # The command runs with this setting.
    figures = simulate(shipped.job.game.start(), args.cores, overheads, node_rate, recording)
    if figures["margin"] != shipped.margin:
        sys.exit(f"The margin is {figures['margin']}, and the shipped proof's is {shipped.margin}: one is wrong.")
    print(as_table(args.proof, {f"{args.cores:,} SIMULATED cores": figures}))
    if args.one_core_nodes:
        seconds = args.one_core_nodes / node_rate
        print(f"SIMULATED: {seconds / figures['seconds']:.0f} times as fast as one core's {seconds:.0f} s.")


if __name__ == "__main__":
    main()
