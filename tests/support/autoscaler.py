"""A cluster under Ray's own autoscaler, whose fake provider starts each node as processes on this machine.

The provider ends only the processes that it started, and the autoscaler connects only to the head. Ray's own helper
for such a cluster calls `ray stop`, which ends every Ray on the machine, so this module starts the processes itself.
"""

import json
import re
import socket
import subprocess
import sys

from nodes import QUICK_TO_MISS, SHORTCUTS, Cluster, hidden, processes_of

_MONITORS = {1: "ray.autoscaler._private.monitor", 2: "ray.autoscaler.v2.monitor"}
_HEAD_ID = "f" * 51 + "00000"  # The provider expects this id and this type of the head.
_HEAD_TYPE = "ray.head.default"
_SETUP_STEPS = "initialization", "setup", "head_setup", "worker_setup", "head_start_ray", "worker_start_ray"

# The type `fake_multinode` needs a file that Ray's wheel lacks, and can't start a node whose type declares its memory.
_PROVIDER = f"""
{SHORTCUTS}
import threading
from ray.autoscaler._private.fake_multi_node.node_provider import FakeMultiNodeProvider

class Provider(FakeMultiNodeProvider):
    def create_node_with_resources_and_labels(self, config, tags, count, resources, labels):
        if self.provider_config["never_boots"]:
            threading.Event().wait()
        resources = {{name: amount for name, amount in resources.items() if name != "memory"}}
        super().create_node_with_resources_and_labels(config, tags, count, resources, labels)
"""


class AutoscaledCluster(Cluster):
    """A head with no CPU, and up to `most_nodes` workers with these `resources`, which go after 12 s of idleness."""

    def __init__(self, version, most_nodes, resources, *, never_boots=False):
        assert [name for _, name in socket.if_nameindex()] == ["lo"], "this needs a network with only loopback"
        super().__init__(settings=QUICK_TO_MISS)
        self.environment["RAY_enable_autoscaler_v2"] = str(int(version == 2))
        self._version = version
        self._config = {
            "cluster_name": "test",
            "provider": {
                "type": "external",
                "module": "provider.Provider",
                "gcs_address": self.address,
                "never_boots": never_boots,
                "launch_multiple": True,
                "use_node_id_as_ip": True,
                "disable_node_updaters": True,
                "disable_launch_config_check": True,
            },
            **{f"{step}_commands": [] for step in _SETUP_STEPS},
            "auth": {},
            "file_mounts": {},
            "cluster_synced_files": [],
            "max_workers": most_nodes,
            "idle_timeout_minutes": 0.2,
            "head_node_type": _HEAD_TYPE,
            "available_node_types": {
                _HEAD_TYPE: {"resources": {"CPU": 0}, "node_config": {}, "min_workers": 0, "max_workers": 0},
                "searcher": {
                    "resources": {**resources, "object_store_memory": 100 << 20},
                    "node_config": {},
                    "min_workers": 0,
                    "max_workers": most_nodes,
                },
            },
        }

    def start(self):
        head = {"RAY_FAKE_CLUSTER": "1", "RAY_CLOUD_INSTANCE_ID": _HEAD_ID, "RAY_NODE_TYPE_NAME": _HEAD_TYPE}
        self.add_node(0, environment=head)
        (self.folder / "config.yaml").write_text(json.dumps(self._config))
        site = self.folder / "site"  # The workers inherit this path, and so run only the code that a driver ships.
        site.mkdir()
        (site / "mijnlieff.py").write_text(hidden("mijnlieff")["mijnlieff"])
        (site / "provider.py").write_text(_PROVIDER)
        command = [sys.executable, "-m", _MONITORS[self._version], f"--gcs-address={self.address}"]
        command += ["--autoscaling-config=config.yaml", f"--logs-dir={self.folder}"]
        environment = {
            **self.environment,
            "PYTHONPATH": str(site),
            "RAY_FAKE_CLUSTER": "1",
            "AUTOSCALER_UPDATE_INTERVAL_S": "1",
            "AUTOSCALER_HEARTBEAT_TIMEOUT_S": "15",
        }
        with (self.folder / "autoscaler.log").open("w") as log:
            self.autoscaler = subprocess.Popen(command, env=environment, cwd=self.folder, stdout=log, stderr=log)
        self.nodes.append(self.autoscaler)  # It is then ended like a node, with its descendants: the workers.

    def workers(self):
        """Return the raylet of each worker node."""
        return processes_of(self.autoscaler, "raylet")

    def orders(self):
        """Return how many worker nodes the second autoscaler has decided to add, as its log tells."""
        log = self.folder / "monitor.log"
        return sum(map(int, re.findall(r"Adding (\d+) node", log.read_text()))) if log.exists() else 0

    def launches(self):
        """Return how many worker nodes have ever been started."""
        return len(list(self.folder.glob("ray/session_latest/logs/raylet*.out"))) - 1
