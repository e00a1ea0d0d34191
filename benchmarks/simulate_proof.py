"""Simulate the job of a shipped proof from the start, on many cores. The largest take hours.

    python -m benchmarks.simulate_proof 5x5-twelve 1024

A large board's sequential search is too long to time. Its time is estimated from the nodes that the shipped proof
needed, at this run's rate, as if that search never tried a wrong move near the root.
"""

import argparse
import sys

from mijnlieff.results import read_run
from mijnlieff.results.data import PROOFS

from .proofs import proof_figures, simulate
from .simulation import measure_overheads


def main(argv: list[str] | None = None) -> None:
    paths = {path.stem: path for path in PROOFS}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("proof", choices=paths)
    parser.add_argument("cores", type=int)
    args = parser.parse_args(argv)
    if args.cores < 1:
        parser.error("there must be at least one core")

    shipped = read_run(paths[args.proof])
    [rules] = shipped.margins
    overheads = measure_overheads()
    print(overheads, flush=True)
    figures = simulate(rules.start(), args.cores, overheads)
    if figures["margin"] != shipped.margin:
        sys.exit(f"The margin is {figures['margin']}, and the shipped proof's is {shipped.margin}: one is wrong.")
    sequential_seconds = proof_figures(shipped)["needed_nodes"] * figures["core_seconds"] / figures["nodes"]
    print(figures)
    print(f"SIMULATED: {sequential_seconds / figures['seconds']:.0f} times as fast as {sequential_seconds:.0f} s.")


if __name__ == "__main__":
    main()
