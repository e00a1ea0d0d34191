"""Runs jobs on a small cluster and an S3 server while random faults strike, and checks every result.

    sudo unshare --net sh -c 'ip link set lo up && .venv/bin/python scripts/soak.py --faults 200 --seed 1'

It needs Linux and SeaweedFS's `weed`. The seed fixes the faults and their order, but not what each one meets. A job
fails the soak if it hangs, ends with an error, loses a row that it had stored, or differs from an undisturbed run.
"""

import argparse
import contextlib
import os
import random
import signal
import subprocess
import sys
import time
from collections import Counter
from itertools import count

import psutil
from nodes import QUICK_TO_MISS, Cluster, kill_tree, processes_of, wait_until
from object_store import BUCKET, ObjectStore

from mijnlieff import InputError
from mijnlieff.results import read_run

COMMAND = [sys.executable, "-m", "mijnlieff.cli"]
JOBS = {
    "solve": ["solve", "--depth=3"],
    "count": ["count"],
    "prove": ["prove", "--layout=5x4", "--hand=pusher=3,straight=2,diagonal=2,puller=3"],
}
SIGNALS = (signal.SIGTERM, signal.SIGKILL)
FAULTS = [
    *((target, each) for target in ("worker", "worker", "raylet", "driver") for each in SIGNALS),
    ("join", None),
    ("store", None),
]
MOST_NODES, HANG_SECONDS = 3, 240


def results_of(run):
    """A proof's rows depend on the order of its results, so only its margin must be the same."""
    rows = [] if run.job.kind.has_probes else [row._replace(started=0, seconds=0, host=0) for row in run.subtrees]
    return run.is_finished, run.margin, run.winner, rows


def rows_in(out):
    """With their times, so that a row that was lost and searched again is another."""
    with contextlib.suppress(InputError):  # not begun
        return {row._replace(needed=None) for row in read_run(out).subtrees}
    return set()


class Soak:
    def __init__(self, cluster, store, rng):
        self.cluster, self.store, self.rng = cluster, store, rng
        self.nodes, self.driver, self.struck = [cluster.add_node(1)], None, Counter()

    def run(self, job, out, faults):
        """Until the job ends. It takes the faults that it meets from the list."""
        command = [*COMMAND, *job, f"--address={self.cluster.address}", f"--out={out}"]
        kept, log = set(), self.cluster.folder / "driver.log"
        while True:
            with log.open("w") as errors:
                self.driver = subprocess.Popen(
                    command, env=self.cluster.environment, stdout=subprocess.DEVNULL, stderr=errors
                )
            was_struck = False
            while faults and not was_struck and self.is_under_way():
                stored = rows_in(out)
                assert kept <= stored, f"{out} lost a row"
                kept = stored
                if self.strike(*faults[-1]):
                    was_struck = faults[-1][0] == "driver"
                    self.struck[faults.pop()] += 1
            if self.driver.wait(HANG_SECONDS) == 0:
                assert kept <= rows_in(out), f"{out} lost a row"
                return read_run(out)
            assert was_struck and "Traceback" not in log.read_text(), log.read_text()

    def is_under_way(self):
        """Waits for a task to be running, and then a moment more."""
        wait_until(lambda: self.driver.poll() is not None or self.busy_workers(), "a task", HANG_SECONDS)
        time.sleep(self.rng.uniform(0, 3))
        return self.driver.poll() is None

    def busy_workers(self):
        return [each for node in self.nodes for each in processes_of(node, "ray::run_task")]

    def strike(self, target, number):
        """Returns whether there was something to hit."""
        if target == "store":
            self.store.kill()
            time.sleep(self.rng.uniform(0, 8))
            self.store.start()
            return wait_until(self.store.is_readable, "the store's data")
        if target == "join":
            if len(self.nodes) == MOST_NODES:
                self.cluster.kill(self.nodes.pop(0))
            self.nodes.append(self.cluster.add_node(1))
            return True
        node = self.rng.choice(self.nodes)
        victims = {"worker": self.busy_workers(), "raylet": processes_of(node, "raylet"), "driver": [self.driver]}[
            target
        ]
        try:
            self.rng.choice(victims).send_signal(number)
        except (IndexError, psutil.NoSuchProcess):
            return False
        if target == "raylet":
            self.nodes.remove(node)
            self.nodes = self.nodes or [self.cluster.add_node(1)]
        return True


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--faults", type=int, default=200)
    parser.add_argument("--seed", type=int, default=1)
    args, began = parser.parse_args(), time.monotonic()
    rng = random.Random(args.seed)
    faults = rng.choices(FAULTS, k=args.faults)
    with ObjectStore() as store, Cluster(settings=QUICK_TO_MISS | store.environment) as cluster:
        os.environ.update(store.environment)
        store.make_bucket()
        expected = {}
        for name, job in JOBS.items():
            out = cluster.folder / name
            subprocess.run([*COMMAND, *job, "--executor=threads", f"--out={out}"], check=True, capture_output=True)
            expected[name] = results_of(read_run(out))
        cluster.add_node(0)
        soak = Soak(cluster, store, rng)
        try:
            for number in count():
                name, before = list(JOBS)[number % len(JOBS)], len(faults)
                out = f"s3://{BUCKET}/{number}" if number % 4 < 3 else cluster.folder / f"run-{number}"
                assert results_of(soak.run(JOBS[name], out, faults)) == expected[name], f"{out} is wrong"
                print(
                    f"{time.monotonic() - began:5.0f} s: {name} at {out} is right after {before - len(faults)} faults",
                    flush=True,
                )
                if not faults:
                    break
        finally:
            if soak.driver and soak.driver.poll() is None:
                kill_tree(soak.driver.pid)
    for (target, sent), times in sorted(soak.struck.items(), key=str):
        print(f"{times:4} {target} {sent.name if sent else ''}")
    print(f"{args.faults} faults in {number + 1} jobs: no hang, no lost row and no wrong result.")


if __name__ == "__main__":
    main()
