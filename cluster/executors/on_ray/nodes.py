"""Watches a cluster's nodes. Ray takes over a minute to give up on a silent one, so this asks them itself."""

import socket
import time
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from mijnlieff.base.errors import MijnlieffError

from .messages import Nodes

ANSWER_SECONDS = 4
_HELLO = b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n"  # how every gRPC client begins


class LocalNodeDied(MijnlieffError):
    def __init__(self, message: str = "Ray's node on this machine (its raylet) has died") -> None:
        super().__init__(message)


class NodeWatch:
    def __init__(self, ray: Any) -> None:
        self._ray, self.own = ray, ray.get_runtime_context().get_node_id()
        self._alive: dict[str, dict[str, Any]] = {}
        self.silent: frozenset[str] = frozenset()  # of those that Ray takes to be alive
        self.losses = 0  # how many times a node has died or gone silent

    def update(self, *, asks: bool) -> None:
        """If it `asks`, it may wait some seconds for the nodes to answer."""
        before = self._alive.keys() - self.silent
        self._alive = {node["NodeID"]: node for node in self._ray.nodes() if node["Alive"]}
        silent = self.silent.intersection(self._alive)
        if asks:
            with ThreadPoolExecutor(64) as pool:
                faults = dict(zip(self._alive, pool.map(_fault_of, self._alive.values()), strict=True))
            if isinstance(faults.pop(self.own, None), ConnectionRefusedError):
                raise LocalNodeDied
            silent = frozenset(node for node, fault in faults.items() if fault)
        if self.own not in self._alive:
            raise LocalNodeDied
        self.silent = silent
        self.losses += len(before - (self._alive.keys() - silent))

    def summary(self, has_free_core: bool) -> Nodes:
        usable = (node["Resources"] for name, node in self._alive.items() if name not in self.silent)
        nodes = [resources for resources in usable if resources.get("CPU", 0) >= 1]
        most_mb = max((int(node.get("memory", 0)) >> 20 for node in nodes), default=None)
        return Nodes(sum(int(node["CPU"]) for node in nodes), most_mb, has_free_core and bool(nodes), time.time())


def _fault_of(node: dict[str, Any]) -> OSError | None:
    """The system accepts connections for a frozen process too, so it waits for the raylet's own first byte."""
    try:
        with socket.create_connection((node["NodeManagerAddress"], node["NodeManagerPort"]), ANSWER_SECONDS) as raylet:
            raylet.sendall(_HELLO)
            raylet.recv(1)
    except ConnectionResetError:
        pass  # as from one that expected TLS
    except OSError as error:
        return error
    return None
