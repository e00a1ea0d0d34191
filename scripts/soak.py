"""Run jobs on a small cluster and an S3 server while injecting random faults, and check every result.

    sudo unshare --net sh -c 'ip link set lo up && .venv/bin/python scripts/soak.py --faults 200 --seed 1'

It needs Linux and SeaweedFS's `weed`. The seed fixes the faults and their order, but not their timing. The test fails
if a job hangs, ends with an error, loses a row that it had stored, or differs from an undisturbed run.
"""

import argparse
import os
import random
import signal
import subprocess
import sys
import time
from collections import Counter
from itertools import cycle

import psutil
from nodes import QUICK_TO_MISS, Cluster, kill_tree, processes_of, wait_until
from object_store import BUCKET, ObjectStore

from mijnlieff import InputError
from mijnlieff.results import read_run

Fault = tuple[str, signal.Signals | None]  # A fault is a target, and the signal to send it.

COMMAND = [sys.executable, "-m", "mijnlieff.cli"]
JOBS = {
    "solve": ["--depth=3"],
    "count": [],
    "prove": ["--layout=5x4", "--hand=pusher=3,straight=2,diagonal=2,puller=3"],
}
SIGNALLED = ("worker", "worker", "raylet", "driver")  # A worker is twice as likely as the others.
FAULTS: list[Fault] = [
    *((target, sent) for target in SIGNALLED for sent in (signal.SIGTERM, signal.SIGKILL)),
    ("join", None),
    ("store", None),
]
MAX_NODES = 3
HANG_SECONDS = 240


def result_of(job: str, out: str) -> object:
    """Return what must be the same in every run of a job. A proof's rows depend on timing, so they are left out."""
    run = read_run(out)
    rows = None if job == "prove" else run.table.drop_columns(["started", "seconds", "host"])
    return run.is_finished, run.margin, run.winner, rows


def stored_rows(out: str) -> set[tuple[object, ...]]:
    """Return the rows so far. They include their times, so a row that was lost and searched again differs."""
    try:
        rows = read_run(out).table.to_pylist()
    except InputError:  # The run has not begun.
        return set()
    return {tuple(cell for column, cell in row.items() if column != "needed") for row in rows}


class Soak:
    def __init__(self, cluster: Cluster, store: ObjectStore, rng: random.Random, fault_count: int) -> None:
        self.cluster = cluster
        self.store = store
        self.rng = rng
        self.faults = rng.choices(FAULTS, k=fault_count)  # The faults still to inject are taken from the end.
        self.injected: Counter[Fault] = Counter()
        self.nodes = [cluster.add_node(1)]

    def run(self, job: str, out: str) -> None:
        """Run a job to its end under faults, restarting its driver whenever a fault ends that."""
        command = [*COMMAND, job, *JOBS[job], f"--address={self.cluster.address}", f"--out={out}"]
        log = self.cluster.folder / "driver.log"
        rows: set[tuple[object, ...]] = set()
        while True:
            with log.open("w") as errors:
                driver = subprocess.Popen(
                    command, env=self.cluster.environment, stdout=subprocess.DEVNULL, stderr=errors
                )
            try:
                was_signalled = False
                while self.faults and not was_signalled and self.is_under_way(driver):
                    rows_now = stored_rows(out)
                    assert rows <= rows_now, f"{out} lost a row"
                    rows = rows_now
                    target, sent = self.faults[-1]
                    if self.inject(target, sent, driver):
                        was_signalled = target == "driver"
                        self.injected[self.faults.pop()] += 1
                status = driver.wait(HANG_SECONDS)
            finally:
                if driver.poll() is None:
                    kill_tree(driver.pid)
            if status == 0:
                assert rows <= stored_rows(out), f"{out} lost a row"
                return
            assert was_signalled and "Traceback" not in log.read_text(), log.read_text()

    def is_under_way(self, driver: subprocess.Popen) -> bool:
        """Wait until a task runs, and a random moment more. Return whether the driver is still running."""
        wait_until(lambda: driver.poll() is not None or self.busy_workers(), "a task", HANG_SECONDS)
        time.sleep(self.rng.uniform(0, 3))
        return driver.poll() is None

    def busy_workers(self) -> list[psutil.Process]:
        return [worker for node in self.nodes for worker in processes_of(node, "ray::run_task")]

    def inject(self, target: str, sent: signal.Signals | None, driver: subprocess.Popen) -> bool:
        """Cause one fault. Return False if no process of that kind was running."""
        if target == "store":
            self.store.kill()
            time.sleep(self.rng.uniform(0, 8))
            self.store.start()
            return wait_until(self.store.is_readable, "the store's data")
        if target == "join":
            if len(self.nodes) == MAX_NODES:
                self.cluster.kill(self.nodes.pop(0))
            self.nodes.append(self.cluster.add_node(1))
            return True
        node = self.rng.choice(self.nodes)
        processes = {"worker": self.busy_workers(), "raylet": processes_of(node, "raylet"), "driver": [driver]}
        try:
            self.rng.choice(processes[target]).send_signal(sent)
        except (IndexError, psutil.NoSuchProcess):
            return False
        if target == "raylet":
            self.nodes.remove(node)
            self.nodes = self.nodes or [self.cluster.add_node(1)]
        return True


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--faults", type=int, default=200, help="how many faults to inject (default: 200)")
    parser.add_argument("--seed", type=int, default=1, help="random seed for the choice of faults (default: 1)")
    args = parser.parse_args()
    began = time.monotonic()
    with ObjectStore() as store, Cluster(settings=QUICK_TO_MISS | store.environment) as cluster:
        os.environ.update(store.environment)
        store.make_bucket()
        expected = {}
        for job, flags in JOBS.items():
            out = str(cluster.folder / job)
            subprocess.run(
                [*COMMAND, job, *flags, "--executor=threads", f"--out={out}"], check=True, capture_output=True
            )
            expected[job] = result_of(job, out)
        cluster.add_node(0)  # This is the head.
        soak = Soak(cluster, store, random.Random(args.seed), args.faults)
        for number, job in enumerate(cycle(JOBS), 1):
            out = f"s3://{BUCKET}/{number}" if number % 4 else str(cluster.folder / f"run-{number}")
            faults_before = len(soak.faults)
            soak.run(job, out)
            assert result_of(job, out) == expected[job], f"{out} is wrong"
            faults = faults_before - len(soak.faults)
            print(f"{time.monotonic() - began:5.0f} s: {job} at {out} is right after {faults} faults", flush=True)
            if not soak.faults:
                break
    for (target, sent), times in sorted(soak.injected.items(), key=str):
        print(f"{times:4} {target} {sent.name if sent else ''}")
    print(f"{args.faults} faults in {number} jobs: no hang, no lost row and no wrong result.")


if __name__ == "__main__":
    main()
