"""A throwaway Ray cluster on this machine, made with `ray start`, for the tests and `three_hosts.py`."""

import contextlib
import os
import secrets
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil

from mijnlieff.cluster.executors.on_ray import shortcuts
from mijnlieff.cluster.executors.on_ray.environment import LOOPBACK_ENVIRONMENT, QUIET_ENVIRONMENT

RAY = [sys.executable, "-m", "ray.scripts.scripts"]
# `ray start` won't join a cluster in the mode that keeps Ray on loopback. Only its own check is told otherwise.
_START = (
    "import types, ray.scripts.scripts as cli; "
    "cli.ray_constants = types.SimpleNamespace(**{**vars(cli.ray_constants), 'ENABLE_RAY_CLUSTER': True}); cli.main()"
)
# A node with no dashboard is spared the processes that a private Ray is, which halves the time that it takes to start.
_LIGHTLY = f"import runpy; runpy.run_path({shortcuts.__file__!r})['take_shortcuts'](); "


# At its defaults Ray takes 15 s or more to miss a node that has gone. With these it never gives up on a silent one.
QUICK_TO_MISS = {
    "RAY_health_check_initial_delay_ms": "500",
    "RAY_health_check_period_ms": "300",
    "RAY_health_check_timeout_ms": "600000",
}


_DEMAND = """
import sys
from ray.autoscaler.v2.sdk import get_cluster_status
for _ in sys.stdin:
    requests = get_cluster_status(sys.argv[1]).resource_demands.cluster_constraint_demand
    bundles = [each for request in requests for each in request.bundles_by_count]
    print(int(sum(each.count * each.bundle["CPU"] for each in bundles)), flush=True)
"""


def hidden(package):
    return {package: f"raise ImportError('{package} is not installed on this node')"}


def named(host):
    return {"sitecustomize": f"import socket; socket.gethostname = lambda: {host!r}"}


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def wait_until(condition, what, seconds=60):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"gave up waiting for {what}")
        time.sleep(0.04)
    return found


def processes_of(parent, title):
    """Those that a process of ours has started, whose program's name or title begins so."""
    found = []
    with contextlib.suppress(psutil.Error):
        for each in psutil.Process(parent.pid).children(recursive=True):
            with contextlib.suppress(psutil.Error, IndexError):
                if each.cmdline()[0].rpartition("/")[2].startswith(title):
                    found.append(each)
    return found


def raylet_of(parent):
    return processes_of(parent, "raylet")[0]


def busy_worker_of(parent):
    return wait_until(lambda: processes_of(parent, "ray::run_task"), "a task")[0]


def kill_tree(pid):
    """Ends a process that we started, and all that it started, as a power cut would."""
    with contextlib.suppress(psutil.NoSuchProcess):
        for process in [psutil.Process(pid), *psutil.Process(pid).children(recursive=True)]:
            with contextlib.suppress(psutil.NoSuchProcess):
                process.kill()


class Cluster:
    def __init__(self, head_ip="127.0.0.1", settings=None):
        self.folder = Path(tempfile.mkdtemp(prefix="nodes-", dir="/tmp"))  # short, since it will hold sockets
        self.address = f"{head_ip}:{free_port()}"
        self.nodes = []
        # With this file in its home, Ray's dashboard doesn't ask cloud metadata addresses where it is.
        (self.folder / "ray_bootstrap_config.yaml").write_text("{}")
        self.environment = {
            **os.environ,
            **QUIET_ENVIRONMENT,
            **(LOOPBACK_ENVIRONMENT if head_ip.startswith("127.") else {}),
            **(settings or {}),
            "RAY_enable_metrics_collection": "0",
            "RAY_enable_autoscaler_v2": "1",
            "HOME": str(self.folder),
            "RAY_AUTH_TOKEN": secrets.token_hex(32),
        }

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for node in self.nodes:
            self.kill(node)
        shutil.rmtree(self.folder, ignore_errors=True)

    def add_node(self, cpus, ip=None, *, prefix=(), flags=(), environment=None, modules=None, with_project=False):
        """The first node is the head. `prefix` goes before the command, to put it in a network namespace.

        `modules` has the source of modules that shadow the installed ones. Unless `with_project`, the node can run
        only the code that a driver ships to it.
        """
        head_ip, port = self.address.split(":")
        role = [f"--address={self.address}"]
        if not self.nodes:
            role = ["--head", f"--port={port}", "--include-dashboard=false", f"--temp-dir={self.folder}/ray"]
        program = _START if "--include-dashboard=true" in flags else _LIGHTLY + _START
        command = [
            *prefix,
            sys.executable,
            "-c",
            program,
            "start",
            "--block",
            "--disable-usage-stats",
            *role,
            f"--num-cpus={cpus}",
        ]
        command += [f"--node-ip-address={ip or head_ip}", f"--object-store-memory={100 << 20}"]
        command += [
            "--min-worker-port=0",
            "--max-worker-port=0",
            f"--dashboard-agent-listen-port={free_port()}",
            *flags,
        ]
        environment = {**self.environment, "PYTHONUNBUFFERED": "1", **(environment or {})}
        site = self.folder / f"site-{len(self.nodes)}"
        site.mkdir()
        for module, source in {**({} if with_project else hidden("mijnlieff")), **(modules or {})}.items():
            (site / f"{module}.py").write_text(source)
        environment["PYTHONPATH"] = str(site)
        log = self.folder / f"node-{len(self.nodes)}.log"
        with log.open("w") as output:
            node = subprocess.Popen(command, env=environment, cwd=self.folder, stdout=output, stderr=subprocess.STDOUT)
        self.nodes.append(node)
        wait_until(lambda: "Ray runtime started" in log.read_text() or node.poll() is not None, "a node to start")
        if node.poll() is not None:
            raise RuntimeError(f"a node failed to start:\n{log.read_text()}")
        return node

    def drain(self, node):
        """As a cloud's notice does."""
        node_id = next(word for word in raylet_of(node).cmdline() if word.startswith("--node_id=")).partition("=")[2]
        command = [*RAY, "drain-node", f"--address={self.address}", f"--node-id={node_id}"]
        command += ["--reason=DRAIN_NODE_REASON_PREEMPTION", "--reason-message=spot", "--deadline-remaining-seconds=2"]
        subprocess.run(command, env=self.environment, check=True, capture_output=True, timeout=60)

    @contextlib.contextmanager
    def demand(self):
        """A function that gives the cores now requested of the autoscaler, as Ray reports them."""
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        with subprocess.Popen([sys.executable, "-c", _DEMAND, self.address], env=self.environment, **pipes) as asker:
            yield lambda: print(file=asker.stdin, flush=True) or int(asker.stdout.readline())

    def kill(self, node):
        if node.poll() is None:
            kill_tree(node.pid)
            node.wait()
