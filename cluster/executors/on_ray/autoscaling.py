"""Asks a cluster's autoscaler for cores, by keeping empty tasks waiting that only a new node may run.

Ray's own `request_resources` doesn't suit a job. The second autoscaler ignores such a request if it exceeds the
cluster's maximum, which neither autoscaler publishes. It also replaces any other program's request, and outlives a
driver that dies. Waiting tasks are met as far as the maximum allows, and Ray drops them when their driver ends.
"""

import threading
from collections.abc import Set
from typing import Any


def window(cores: int, wanted: int) -> int:
    """Return how many real tasks to keep submitted on a cluster that has `cores`, if the job can use `wanted`.

    A task in reserve hides the round trip, but an autoscaler adds a core for it. So the reserve takes at most half of
    the missing cores. Empty tasks ask for the rest, since real ones need memory, which a node type may not declare.
    """
    missing = max(0, wanted - cores)
    return cores + min(cores, missing // 2)


def avoiding(nodes: Set[str]) -> dict[str, str]:
    """Return the label selector that keeps a task off the nodes with these ids."""
    return {"ray.io/node-id": f"!in({','.join(sorted(nodes))})"} if nodes else {}


class CoreRequest:
    def __init__(self, ray: Any) -> None:
        self._ray = ray
        self._empty_task = ray.remote(num_cpus=1, max_retries=0, enable_task_events=False)(lambda: None)
        self._waiting: list[Any] = []
        self._nodes: Set[str] = frozenset()
        self._is_closed = False
        self._lock = threading.Lock()

    def update(self, missing: int, nodes: Set[str]) -> None:
        """Ask for `missing` cores besides those of `nodes`, which are the ids of all the cluster's live nodes."""
        with self._lock:
            if nodes != self._nodes:  # The tasks that are waiting would run on a new node.
                self._keep(0)
                self._nodes = nodes
            self._keep(missing)
            if self._waiting:  # Some may have run on a node that came and went between two updates.
                _, self._waiting = self._ray.wait(self._waiting, num_returns=len(self._waiting), timeout=0)
            if missing > len(self._waiting) and not self._is_closed:
                task = self._empty_task.options(label_selector=avoiding(nodes))
                self._waiting += [task.remote() for _ in range(missing - len(self._waiting))]

    def close(self) -> None:
        """Withdraw the request for good. This matters if the driver lives on, as a program with its own Ray does."""
        with self._lock:
            self._is_closed = True
            self._keep(0)

    def _keep(self, count: int) -> None:
        while len(self._waiting) > max(0, count):
            self._ray.cancel(self._waiting.pop())
