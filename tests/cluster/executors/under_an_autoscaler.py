"""Jobs under Ray's own autoscalers. test_autoscaling.py runs these where only loopback exists."""

import contextlib
import json
import time

import pytest
from autoscaler import AutoscaledCluster
from commands import running
from nodes import kill_tree, processes_of, wait_until
from paths import ROOT

from mijnlieff import Rules

LONG_PROOF = "prove", "--config", ROOT / "configs/large/5x5-twelve.toml"
MEMORY = {"memory": 8 << 30}  # Clouds declare this for a type of node, but a cluster's config need not.
PATIENCE = 200

both_autoscalers = pytest.mark.parametrize("version", [1, 2])


@contextlib.contextmanager
def job_from_zero_and_back(version, most_nodes, resources, *args):
    with AutoscaledCluster(version, most_nodes, resources) as cluster:
        cluster.start()
        assert not cluster.workers()
        with running(cluster, *args) as command:
            yield cluster, command
        wait_until(lambda: not cluster.demand() and not cluster.workers(), "the nodes to be released", PATIENCE)
        assert cluster.autoscaler.poll() is None


def busy_nodes(cluster):
    return [node for node in cluster.workers() if processes_of(node, "ray::run_task")]


@both_autoscalers
def test_a_solve_grows_the_cluster_and_outlives_a_node(version, tmp_path):
    solve = "solve", "--layout", "5x4", "--json", "--out", tmp_path
    with job_from_zero_and_back(version, 2, {"CPU": 1}, *solve) as (cluster, command):
        wait_until(lambda: len(busy_nodes(cluster)) == 2, "two busy nodes", PATIENCE)
        kill_tree(cluster.workers()[0].pid)
        wait_until(lambda: cluster.launches() == 3, "a node in its place", PATIENCE)
        output, errors = command.communicate(timeout=2 * PATIENCE)
        assert command.returncode == 0, errors
    assert "Asking the cluster to grow to 5 cores" in errors
    facts = json.loads(output)
    assert (facts["margin"], facts["subtrees"]) == (Rules("5x4").start().margin(), 424)


@both_autoscalers
@pytest.mark.parametrize("workers", [(), ("--workers", 500)], ids=["default", "workers"])
def test_a_request_above_the_maximum_brings_the_maximum_and_dies_with_the_job(version, workers, tmp_path):
    proof = *LONG_PROOF, *workers, "--out", tmp_path
    with job_from_zero_and_back(version, 3, {"CPU": 2, **MEMORY}, *proof) as (cluster, command):
        wait_until(lambda: len(cluster.workers()) == 3, "all the nodes", PATIENCE)
        kill_tree(command.pid)


@both_autoscalers
@pytest.mark.parametrize(("job", "nodes"), [(["solve"], 1), ([*LONG_PROOF, "--workers", 2], 2)], ids=["work", "limit"])
def test_no_more_nodes_come_than_the_job_can_use(version, job, nodes, tmp_path):
    with job_from_zero_and_back(version, 4, {"CPU": 1, **MEMORY}, *job, "--out", tmp_path) as (cluster, command):
        wait_until(lambda: command.poll() == 0 or len(busy_nodes(cluster)) >= nodes, "busy nodes", PATIENCE)
        time.sleep(10)  # The autoscaler decides ten times meanwhile.
        assert cluster.launches() == nodes


@pytest.mark.parametrize(("workers", "nodes"), [([], 8), (["--workers", 257], 8), (["--workers", 96], 3)])
def test_every_node_is_ordered_before_the_first_has_booted(workers, nodes, tmp_path):
    """On this cluster the second autoscaler ignores `request_resources` for 257 cores or more."""
    weeks_of_work = "solve", "--layout", "5x5", "--hand", "pusher=3,straight=3,diagonal=3,puller=3", "--depth", 3
    with AutoscaledCluster(2, 8, {"CPU": 32, "memory": 64 << 30}, never_boots=True) as cluster:
        cluster.start()
        with running(cluster, *weeks_of_work, *workers, "--out", tmp_path):
            wait_until(cluster.orders, "an order", PATIENCE)
            time.sleep(8)
            assert cluster.orders() == nodes
