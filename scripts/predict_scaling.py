"""Predicts, from the measured subtrees of some runs, how their searches would speed up on more cores.

    python scripts/predict_scaling.py RUN [RUN ...]

It deals each run's tasks to the cores in the order that the driver submits them, each to the first core that is free.
It leaves out Ray's start and any limit on how fast the driver can submit and store, so it is an upper bound.
"""

import heapq
import sys

from mijnlieff.cluster.plans.batches import make_batches
from mijnlieff.cluster.plans.count import CountPlan
from mijnlieff.cluster.plans.solve import SolvePlan
from mijnlieff.results.store.reader import read_run

CORES = (8, 64, 512)


def predicted_seconds(pieces, seconds, cores):
    free_at = [0.0] * cores
    for batch in make_batches(pieces, cores):
        heapq.heapreplace(free_at, free_at[0] + sum(seconds[piece.game, piece.moves] for piece in batch))
    return max(free_at)


def main():
    print("| run | subtrees | one core, measured | " + " | ".join(f"{cores} cores" for cores in CORES) + " |")
    print("|---|" + "--:|" * (2 + len(CORES)))
    for run in map(read_run, sys.argv[1:]):
        seconds = {(game, row.moves): row.seconds for game, rows in run.rows.items() for row in rows}
        job, roots = run.job, [game.parse(run.job.moves) for game in run.job.games]
        plan = SolvePlan(roots, job.depth) if job.kind.is_exhaustive else CountPlan(job.games[0])
        pieces, total = plan.pieces(), sum(seconds.values())
        times = [predicted_seconds(pieces, seconds, cores) for cores in CORES]
        name = job.kind.name + f" --depth {job.depth}" * job.kind.is_exhaustive
        cells = " | ".join(f"{total / time:.0f}× ({time:.2f} s)" for time in times)
        print(f"| `{name}` | {len(pieces):,} | {total:.1f} s | {cells} |")


if __name__ == "__main__":
    main()
