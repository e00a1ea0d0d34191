"""What a rented cluster does: it starts with no workers, grows when asked, and takes nodes away or loses them."""

import contextlib
import os
import signal
from unittest import mock

import psutil
import pytest
from commands import running
from nodes import busy_worker_of, named, processes_of, raylet_of, wait_until
from paths import ROOT

from mijnlieff import Rules
from mijnlieff.cluster.executors import make_executor
from mijnlieff.jobs.solve import Solving
from mijnlieff.jobs.task import Task
from mijnlieff.results import read_run

pytestmark = pytest.mark.ray
A_FEW_SECONDS = Task(Solving, Rules(), None, [""] * 20, [None] * 20, is_long=True)


@pytest.fixture
def executor(bare_cluster):
    with (
        mock.patch.dict(os.environ, bare_cluster.environment),
        contextlib.closing(make_executor("ray", bare_cluster.address, None)) as executor,
    ):
        executor.start()
        yield executor


def margins_from(executor, seconds):
    result = wait_until(lambda: executor.next_result(0.1), "the result", seconds)
    return [found.value.margin for found in result.done.results], result.done.results[0].host


def test_a_task_outlives_more_polite_shutdowns_and_lost_nodes_than_it_has_tries(bare_cluster, executor):
    def end_worker(node):
        worker = busy_worker_of(node)
        worker.terminate()
        wait_until(lambda: not worker.is_running() or worker.status() == psutil.STATUS_ZOMBIE, "the worker to end")

    executor.submit(A_FEW_SECONDS)
    node = bare_cluster.add_node(1)
    end_worker(node)
    end_worker(node)
    busy_worker_of(node)
    raylet_of(node).terminate()
    node = bare_cluster.add_node(1)
    busy_worker_of(node).suspend()  # so that it can't finish first
    bare_cluster.drain(node)
    bare_cluster.kill(node)
    node = bare_cluster.add_node(1, modules=named("last"))
    end_worker(node)
    end_worker(node)
    assert margins_from(executor, 60) == ([-1] * 20, "last")


def test_a_silent_node_holds_up_no_task(bare_cluster, executor):
    frozen = bare_cluster.add_node(1)
    executor.submit(A_FEW_SECONDS)
    busy_worker_of(frozen)
    for process in psutil.Process(frozen.pid).children(recursive=True):
        process.suspend()
    bare_cluster.add_node(1, modules=named("sound"))
    assert margins_from(executor, 60) == ([-1] * 20, "sound")


def test_a_job_asks_for_the_cores_that_it_can_use_and_withdraws_that_however_it_ends(bare_cluster, tmp_path):
    cluster = bare_cluster
    demand = cluster.demand
    large = ["--config", ROOT / "configs/large/5x5-twelve.toml", "--out", tmp_path / "proof"]

    def drivers_of(command):
        return psutil.Process(command.pid).children()[0].children()

    with running(cluster, "solve", "--depth", "auto", "--out", tmp_path / "solve") as command:
        assert "no free CPU" in command.stderr.readline()
        assert read_run(tmp_path / "solve").job.depth == 3  # for 64 cores: one would get 2
        assert wait_until(demand, "a demand") == 1
        command.kill()
        wait_until(lambda: not demand(), "no demand", 20)
    with running(cluster, "prove", *large) as command:
        assert 50 < wait_until(demand, "a demand") <= 1024
        drivers_of(command)[0].kill()
        assert command.wait(30) == 1 and not demand()
    with running(cluster, "prove", *large, "--workers", 2) as command:
        nodes = [cluster.add_node(1) for _ in range(wait_until(demand, "a demand"))]
        assert len(nodes) == 2 and all(map(busy_worker_of, nodes))
        wait_until(lambda: processes_of(cluster.nodes[0], "ray::ProgressActor"), "the actor, on the driver's node")
        command.send_signal(signal.SIGTERM)
        assert command.wait(30) == 130 and not demand()
