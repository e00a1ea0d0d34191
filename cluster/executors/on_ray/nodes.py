"""Watches a cluster's nodes. Ray takes over a minute to give up on a silent one, so this module pings them."""

import socket
import time
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from mijnlieff.base.errors import MijnlieffError

from .messages import Status

ANSWER_SECONDS = 4
_HELLO = b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n"  # Every gRPC client begins with this.


class LocalNodeDied(MijnlieffError):
    def __init__(self, message: str = "Ray's node on this machine (its raylet) has died") -> None:
        super().__init__(message)


class NodeWatch:
    def __init__(self, ray: Any) -> None:
        self._ray = ray
        self._alive: dict[str, dict[str, Any]] = {}  # These are Ray's records of the nodes, by their ids.
        self.own = ray.get_runtime_context().get_node_id()
        self.silent: frozenset[str] = frozenset()  # Ray takes these nodes to be alive, but they failed the last ping.
        self.losses = 0  # This counts the times that a node has died or gone silent.

    @property
    def ids(self) -> frozenset[str]:
        return frozenset(self._alive)

    def update(self, *, ping: bool) -> None:
        """Fetch Ray's list of nodes. With `ping`, also wait some seconds for each to answer."""
        usable_before = self._alive.keys() - self.silent
        self._alive = {node["NodeID"]: node for node in self._ray.nodes() if node["Alive"]}
        silent = self.silent.intersection(self._alive)
        if ping:
            with ThreadPoolExecutor(64) as pool:
                errors = dict(zip(self._alive, pool.map(_ping, self._alive.values()), strict=True))
            if isinstance(errors.pop(self.own, None), ConnectionRefusedError):
                raise LocalNodeDied
            silent = frozenset(node for node, error in errors.items() if error)
        if self.own not in self._alive:
            raise LocalNodeDied
        self.silent = silent
        self.losses += len(usable_before - (self._alive.keys() - silent))

    def status(self, task_mb: int, has_free_core: bool, searched: dict[int, int]) -> Status:
        """Return the cluster's status. A core counts only if its node has `task_mb` of memory for it."""
        usable = (node["Resources"] for name, node in self._alive.items() if name not in self.silent)
        nodes = [resources for resources in usable if resources.get("CPU", 0) >= 1]
        memory_mb = [int(node.get("memory", 0)) >> 20 for node in nodes]
        cores = sum(min(int(node["CPU"]), mb // task_mb) for node, mb in zip(nodes, memory_mb, strict=True))
        return Status(cores, max(memory_mb, default=None), has_free_core and cores > 0, searched, time.time())


def _ping(node: dict[str, Any]) -> OSError | None:
    """Return None if the node's raylet sends a byte, or else the error. Even a frozen one accepts a connection."""
    try:
        with socket.create_connection((node["NodeManagerAddress"], node["NodeManagerPort"]), ANSWER_SECONDS) as raylet:
            raylet.sendall(_HELLO)
            raylet.recv(1)
    except ConnectionResetError:
        pass  # A raylet that expects TLS answers in this way.
    except OSError as error:
        return error
    return None
