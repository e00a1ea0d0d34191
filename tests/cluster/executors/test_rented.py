"""What a rented cluster does: it starts with no workers, grows when asked, and takes nodes away or loses them."""

import contextlib
import os
import re
import signal
import subprocess
import sys
from pathlib import Path
from unittest import mock

import gate
import psutil
import pytest
from commands import running
from nodes import busy_worker_of, kill_tree, named, processes_of, raylet_of, wait_until
from paths import ROOT

from mijnlieff import Rules
from mijnlieff.cluster.executors import make_executor
from mijnlieff.jobs.task import Task
from mijnlieff.results import read_run

pytestmark = pytest.mark.ray
LINES = ["pusher@a1", "puller@b1"]


@pytest.fixture
def executor(bare_cluster):
    with (
        mock.patch.dict(os.environ, bare_cluster.environment),
        contextlib.closing(make_executor("ray", bare_cluster.address, None)) as executor,
    ):
        executor.start()
        yield executor


def task_that_waits_for(file):
    return Task(gate.Waiting, Rules(), None, LINES, [file] * len(LINES), is_long=True)


def add_node(cluster, host):
    return cluster.add_node(1, modules=named(host) | {"gate": Path(gate.__file__).read_text()})


def answers_from(executor):
    results = wait_until(lambda: executor.next_result(0.1), "the result").done.results
    return [(found.value, found.host) for found in results]


def test_a_task_outlives_more_polite_shutdowns_and_lost_nodes_than_it_has_tries(bare_cluster, executor, tmp_path):
    def end_worker(node):
        worker = busy_worker_of(node)
        wait_until((tmp_path / str(worker.pid)).exists, "the search")  # Before it, the signal meets only Ray's code.
        worker.terminate()
        wait_until(lambda: not worker.is_running() or worker.status() == psutil.STATUS_ZOMBIE, "the worker to end")

    executor.submit(task_that_waits_for(tmp_path / "go"))
    node = add_node(bare_cluster, "terminated")
    end_worker(node)
    end_worker(node)
    busy_worker_of(node)
    raylet_of(node).terminate()
    node = add_node(bare_cluster, "drained")
    busy_worker_of(node)
    bare_cluster.drain(node)
    bare_cluster.kill(node)
    node = add_node(bare_cluster, "last")
    end_worker(node)
    end_worker(node)
    (tmp_path / "go").touch()
    assert answers_from(executor) == [(line, "last") for line in LINES]


def test_a_silent_node_holds_up_no_task(bare_cluster, executor, tmp_path):
    frozen = add_node(bare_cluster, "frozen")
    executor.submit(task_that_waits_for(tmp_path / "go"))
    busy_worker_of(frozen)
    for process in psutil.Process(frozen.pid).children(recursive=True):
        process.suspend()
    (tmp_path / "go").touch()
    add_node(bare_cluster, "sound")
    assert answers_from(executor) == [(line, "sound") for line in LINES]


def test_a_job_asks_for_the_cores_that_it_can_use_and_withdraws_that_however_it_ends(bare_cluster, tmp_path):
    cluster = bare_cluster
    large = ["prove", "--config", ROOT / "configs/large/5x5-twelve.toml"]

    def wait_for_demand(cores):
        wait_until(lambda: cluster.demand() == cores, f"a demand for {cores} cores", 30)

    def announced_by(command):
        line = next(line for line in command.stderr if line.startswith("Asking the cluster to grow to"))
        return int(re.search(r"[\d,]+", line)[0].replace(",", ""))

    with (
        running(cluster, "solve", "--depth", "auto", "--out", tmp_path / "solve") as solve,
        running(cluster, "solve", "--workers", 500, "--out", tmp_path / "short") as short,
        running(cluster, *large, "--out", tmp_path / "large") as proof,
        running(cluster, *large, "--workers", 2, "--out", tmp_path / "limited") as limited,
    ):
        cores = announced_by(proof)
        assert 50 < cores < 200  # The shipped proof took 20 seconds of each of 112 cores.
        assert (announced_by(solve), announced_by(short), announced_by(limited)) == (1, 1, 2)
        assert read_run(tmp_path / "solve").job.depth == 3  # This is the depth for 64 cores. One core would get 2.
        wait_for_demand(cores + 4)  # The requests of several jobs add up.
        kill_tree(proof.pid)  # None of its processes is left to withdraw anything.
        wait_for_demand(4)
        (supervisor,) = psutil.Process(short.pid).children()
        supervisor.children()[0].kill()  # This is the driver.
        assert short.wait(30) == 1
        wait_for_demand(3)
        solve.kill()
        wait_for_demand(2)
        nodes = [cluster.add_node(1) for _ in range(2)]
        busy_worker_of(nodes[0]).suspend()  # It keeps its task, and leaves the processor to other tests.
        busy_worker_of(nodes[1])  # If this one were suspended, its task would be sent again too, and ask for a core.
        wait_for_demand(0)
        wait_until(lambda: processes_of(cluster.nodes[0], "ray::ProgressActor"), "the actor, on the driver's node")
        cluster.kill(nodes[0])
        wait_for_demand(1)
        limited.send_signal(signal.SIGTERM)
        assert limited.wait(30) == 130
        wait_for_demand(0)


def test_a_program_that_keeps_its_own_ray_withdraws_the_request_when_a_job_is_interrupted(bare_cluster, tmp_path):
    program = f"""
import ray, sys
from mijnlieff.cluster import solve
ray.init({bare_cluster.address!r})
try:
    solve(out={str(tmp_path)!r})
except KeyboardInterrupt:
    print("interrupted", flush=True)
    sys.stdin.read()
"""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", program], env=bare_cluster.environment, **pipes) as process:
        try:
            wait_until(bare_cluster.demand, "a demand")
            process.send_signal(signal.SIGINT)
            assert "interrupted\n" in process.stdout
            wait_until(lambda: not bare_cluster.demand(), "no demand", 20)
            assert process.poll() is None
        finally:
            process.kill()
