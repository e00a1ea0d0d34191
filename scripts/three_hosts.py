"""Runs a job on three separate hosts, and cuts one worker's link part-way.

    sudo .venv/bin/python scripts/three_hosts.py [solve | prove]

The hosts are network namespaces on a bridge of their own, with no route out. It needs Linux, root and iproute2.
"""

import argparse
import contextlib
import os
import subprocess
import sys
import time
from collections import Counter

from nodes import Cluster, kill_tree, wait_until

from mijnlieff.base.errors import InputError
from mijnlieff.results.store.reader import read_run

HOSTS = {"head": "10.77.0.1", "one": "10.77.0.2", "two": "10.77.0.3"}
JOBS = {"solve": [], "prove": ["--layout=5x4", "--hand=pusher=3,straight=2,diagonal=2,puller=3"]}


def namespace(name):
    return f"mijnlieff-{os.getpid()}-{name}"


def on(name):
    return ["ip", "netns", "exec", namespace(name)]


def ip(name, command):
    subprocess.run(["ip", "-n", namespace(name), *command.split()], check=True)


@contextlib.contextmanager
def network():
    with contextlib.ExitStack() as undo:
        for name in ("switch", *HOSTS):
            subprocess.run(["ip", "netns", "add", namespace(name)], check=True)
            undo.callback(subprocess.run, ["ip", "netns", "delete", namespace(name)])
        ip("switch", "link add bridge0 up type bridge")
        for name, address in HOSTS.items():
            ip("switch", f"link add to-{name} up master bridge0 type veth peer name eth0 netns {namespace(name)}")
            for command in ("link set lo up", "link set eth0 up", f"address add {address}/24 dev eth0"):
                ip(name, command)
        yield


def hosts_in(folder):
    try:
        return Counter(row.host for row in read_run(folder).subtrees if row.is_search)
    except InputError:  # The run has not begun.
        return Counter()


def margins_in(folder):
    """Return a run's margin, and its rows' margins. A proof's rows depend on timing, and hold only bounds."""
    run = read_run(folder)
    return run.margin, {row.moves: row.margin for row in run.subtrees if row.margin is not None}


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("job", nargs="?", choices=JOBS, default="solve")
    job = parser.parse_args().job
    command = [sys.executable, "-m", "mijnlieff.cli", job, *JOBS[job]]
    if os.geteuid() != 0:
        sys.exit("Making network namespaces needs root.")
    with network(), Cluster(HOSTS["head"]) as cluster:
        laptop = cluster.folder / "laptop"
        warm_up = cluster.folder / "warm-up"
        cut = cluster.folder / "cut"
        quietly = {"check": True, "stdout": subprocess.DEVNULL}
        subprocess.run([*on("head"), *command, "--address=local", f"--out={laptop}"], **quietly)
        for name, address in HOSTS.items():
            own_disk = {"MIJNLIEFF_CACHE": str(cluster.folder / f"cache-{name}")}
            cluster.add_node(0 if name == "head" else 1, address, prefix=on(name), environment=own_disk)
        drive = [*on("head"), *command, f"--address={cluster.address}"]
        # Compiling takes longer than solving, so let both workers do that first.
        subprocess.run([*drive, f"--out={warm_up}"], env=cluster.environment, **quietly)

        driver = subprocess.Popen([*drive, f"--out={cut}"], env=cluster.environment)
        try:
            wait_until(lambda: len(hosts_in(cut)) == 2 or driver.poll() is not None, "results from both workers")
            ip("switch", "link set to-two down")
            began = time.monotonic()
            before = read_run(cut)
            print(f"Cut the link of {HOSTS['two']} after {len(before.subtrees)} rows.", flush=True)
            status = driver.wait(300)
        finally:
            if driver.poll() is None:
                kill_tree(driver.pid)
        print(f"The run ended {time.monotonic() - began:.0f} s later. Subtrees by host: {dict(hosts_in(cut))}")
        checks = {
            "the link was cut before the end": not before.is_finished,
            "the job succeeded": status == 0,
            "the host column tells the workers apart": len(hosts_in(cut)) == 2,
            "the margins match a local run's": margins_in(cut) == margins_in(laptop),
        }
    for claim, holds in checks.items():
        print("ok    " if holds else "FAILED", claim)
    sys.exit(0 if all(checks.values()) else 1)


if __name__ == "__main__":
    main()
