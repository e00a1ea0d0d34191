"""How many cores a job asks a cluster for. test_rented.py has the tests of withdrawing the request."""

from pathlib import Path
from unittest import mock

import pytest
from processes import pass_on_loopback_alone

from mijnlieff.cluster.executors.on_ray.autoscaling import CoreRequest, window
from mijnlieff.cluster.executors.on_ray.executor import RayExecutor
from mijnlieff.cluster.executors.on_ray.link import BorrowedRay
from mijnlieff.cluster.executors.on_ray.messages import Demand, Status
from mijnlieff.cluster.executors.on_ray.nodes import NodeWatch


@pytest.mark.real_scheduler
@pytest.mark.xdist_group("autoscaler")
@pytest.mark.parametrize(
    "test",
    [
        "test_a_solve_grows_the_cluster_and_outlives_a_node[1]",
        "test_a_solve_grows_the_cluster_and_outlives_a_node[2]",
        "test_a_request_above_the_maximum_brings_the_maximum_and_dies_with_the_job",
        "test_no_more_nodes_come_than_the_job_can_use",
        "test_every_node_is_ordered_before_the_first_has_booted",
    ],
)
def test_under_an_autoscaler(test):
    pass_on_loopback_alone(f"{Path(__file__).with_name('under_an_autoscaler.py')}::{test}")


def test_real_tasks_fill_the_cores_and_never_ask_for_all_that_is_missing():
    for cores in range(40):
        for wanted in range(100):
            assert cores <= window(cores, wanted) <= 2 * cores
            assert window(cores, wanted) < wanted if wanted > cores else window(cores, wanted) == cores
    assert window(32, 1024) == 64


@pytest.mark.parametrize(
    ("present", "workers", "useful", "demand", "announced", "in_flight"),
    [
        (0, None, 600, 600, 600, 0),
        (0, 256, 600, 256, 256, 0),
        (0, 256, 3, 3, 3, 0),
        (8, 5000, 600, 600, 600, 16),
        (64, None, 3, 3, 0, 64),
        (64, 10, 600, 10, 0, 10),
    ],
)
def test_the_request_is_the_least_of_the_work_and_workers(present, workers, useful, demand, announced, in_flight):
    link = BorrowedRay()
    link.open = lambda: link.events.put(Status(present, None, True, {}, 0))
    executor = RayExecutor(link, workers)
    executor.capacity()
    assert executor.ask_for(useful) == announced
    assert link.requests.get_nowait() == Demand(demand)
    assert executor.capacity().window == in_flight


def test_cores_without_memory_for_a_task_are_not_counted():
    """Tasks sent for such cores would wait, and so grow the cluster without end."""
    ray = mock.Mock()
    ray.get_runtime_context().get_node_id.return_value = "head"
    resources = {"head": {}, "small": {"CPU": 32, "memory": 10_000 << 20}, "large": {"CPU": 4, "memory": 9_000 << 20}}
    ray.nodes.return_value = [{"NodeID": name, "Alive": True, "Resources": each} for name, each in resources.items()]
    nodes = NodeWatch(ray)
    nodes.update(ping=False)
    assert [nodes.status(task_mb, True, {}).cores for task_mb in (300, 1000, 20_000)] == [36, 14, 0]


class FakeRay:
    """Holds each task that waits, with the nodes that it avoids."""

    def __init__(self):
        self.waiting = {}
        self.cancel = self.waiting.pop

    def remote(self, **_):
        return lambda _: self

    def options(self, label_selector):
        def submit():
            self.waiting[task := object()] = label_selector["ray.io/node-id"]
            return task

        return mock.Mock(remote=submit)

    def wait(self, tasks, **_):
        return [task for task in tasks if task not in self.waiting], [task for task in tasks if task in self.waiting]


def test_an_empty_task_waits_for_each_missing_core_until_the_request_is_closed():
    ray = FakeRay()
    request = CoreRequest(ray)

    def waiting_after(missing, *nodes):
        request.update(missing, set(nodes))
        return list(ray.waiting.values())

    assert waiting_after(5, "a") == ["!in(a)"] * 5
    assert waiting_after(7, "a") == ["!in(a)"] * 7
    assert waiting_after(3, "a", "b") == ["!in(a,b)"] * 3
    ray.waiting.popitem()  # It ran on a node that has gone again.
    assert waiting_after(3, "a", "b") == ["!in(a,b)"] * 3
    assert waiting_after(-2, "a", "b") == []
    assert waiting_after(1, "a", "b") == ["!in(a,b)"]
    request.close()
    assert not ray.waiting
    assert waiting_after(4, "a") == []
