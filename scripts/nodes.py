"""A throwaway Ray cluster on this machine, made with `ray start`, for the tests and the scripts that try faults."""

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

FOLDER_PREFIX = "nodes-"
RAY = [sys.executable, "-m", "ray.scripts.scripts"]
_OTHER_COMMANDS = ["ray.serve.scripts", "ray.dashboard.modules.job.cli", "ray.util.state.state_cli"]
# `ray start` refuses to join a cluster in the mode that keeps Ray on loopback, so this hides the mode from that check.
# It also leaves out what no job uses: other commands, the server for `ray://` addresses and the forwarding of logs.
_START = (
    f"import sys; sys.modules.update(dict.fromkeys({_OTHER_COMMANDS})); "
    "import types, ray.scripts.scripts as cli; from ray._private.node import Node; "
    "Node.start_ray_client_server = Node.start_log_monitor = lambda *_, **__: None; "
    "cli.ray_constants = types.SimpleNamespace(**{**vars(cli.ray_constants), 'ENABLE_RAY_CLUSTER': True}); cli.main()"
)
_QUICK_WORKERS = f"""
from ray._private import node, ray_constants, services
ray_constants.SETUP_WORKER_FILENAME = {str(Path(__file__).with_name("setup_worker.py"))!r}
"""
# A node with no dashboard starts in half the time. It keeps the agent that sets up the shipped code.
SHORTCUTS = f"""{_QUICK_WORKERS}
import runpy
shortcuts = runpy.run_path({shortcuts.__file__!r})
node.Node.start_api_server = node.Node.start_monitor = lambda *_, **__: None
services.start_ray_process = shortcuts["with_raylet_flags"](shortcuts["NO_DASHBOARD_AGENT"], services.start_ray_process)
"""
# Each part of the dashboard is a process, and `ray job submit` needs only two of them.
_JOBS_ONLY = f"""{_QUICK_WORKERS}
def start(command, kind, *args, start_process=services.start_ray_process, **options):
    flags = ["--modules-to-load=JobHead,NodeHead"] if kind == "dashboard" else []
    return start_process(command + flags, kind, *args, **options)
services.start_ray_process = start
node.Node.start_monitor = lambda *_, **__: None
"""

# Collecting garbage as often as usual makes importing Ray and numba slower, in each of a node's processes.
_SITE_CUSTOMIZE = "import gc; gc.set_threshold(100_000)"

# With these settings Ray notices a dead node within seconds, and never gives up on a silent one.
QUICK_TO_MISS = {
    "RAY_health_check_initial_delay_ms": "500",
    "RAY_health_check_period_ms": "300",
    "RAY_health_check_timeout_ms": "600000",
}


_MONITOR = """
import sys
from ray.autoscaler.v2.sdk import get_cluster_status
for _ in sys.stdin:
    status = get_cluster_status(sys.argv[1])
    requests = status.resource_demands.ray_task_actor_demand
    bundles = [each for request in requests for each in request.bundles_by_count]
    demand = int(sum(each.count * each.bundle.get("CPU", 0) for each in bundles))
    print(demand, len(status.active_nodes + status.idle_nodes), flush=True)
"""


def hidden(*packages):
    """Return the `modules` that make a node behave as if these packages were not installed."""
    return {name: f"raise ModuleNotFoundError(\"No module named '{name}'\", name='{name}')" for name in packages}


def named(host):
    """Return the `modules` that give a node this host name."""
    return {"sitecustomize": f"{_SITE_CUSTOMIZE}; import socket; socket.gethostname = lambda: {host!r}"}


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def wait_until(condition, what, seconds=60):
    """Return the condition's first true value. A costly condition is tried less often, to spare the processor."""
    deadline = time.monotonic() + seconds
    began = time.thread_time()
    while not (found := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"gave up waiting for {what}")
        time.sleep(min(0.04 + 10 * (time.thread_time() - began), 0.15))
        began = time.thread_time()
    return found


def processes_of(parent, title):
    """Return the descendants of `parent` whose program's name or process title begins with `title`."""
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
    """Kill a process that we started and all its descendants, as a power cut would."""
    with contextlib.suppress(psutil.NoSuchProcess):
        for process in [psutil.Process(pid), *psutil.Process(pid).children(recursive=True)]:
            with contextlib.suppress(psutil.NoSuchProcess):
                process.kill()


class Cluster:
    def __init__(self, head_ip="127.0.0.1", settings=None):
        self.folder = Path(tempfile.mkdtemp(prefix=FOLDER_PREFIX, dir="/tmp"))  # A socket's path must be short.
        self.address = f"{head_ip}:{free_port()}"
        self.nodes = []
        self._sites = {}  # Each node has a folder that comes first on its import path.
        self._monitor = None
        # With this file in its home, Ray's dashboard doesn't ask cloud metadata addresses where it is.
        (self.folder / "ray_bootstrap_config.yaml").write_text("{}")
        self.environment = {
            **os.environ,
            **QUIET_ENVIRONMENT,
            **(LOOPBACK_ENVIRONMENT if head_ip.startswith("127.") else {}),
            **(settings or {}),
            "RAY_enable_metrics_collection": "0",
            "RAY_enable_autoscaler_v2": "1",
            "RAY_enable_worker_prestart": "0",  # Such workers lack the shipped code, so no job could use them.
            "RAY_prestart_worker_first_driver": "0",
            "HOME": str(self.folder),
            "RAY_AUTH_TOKEN": secrets.token_hex(32),
        }

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()

    def close(self):
        if self._monitor:
            with self._monitor:
                self._monitor.kill()
        for node in self.nodes:
            self.kill(node)
        shutil.rmtree(self.folder, ignore_errors=True)

    def add_node(self, cpus, ip=None, *, prefix=(), dashboard=None, environment=None, modules=None, with_project=False):
        """Start a node and return its process. The first node is the head, which takes jobs at the port `dashboard`.

        `prefix` goes before the command, for example to put it in a network namespace. `modules` has the source of
        modules that shadow the installed ones. Unless `with_project`, the node runs only the code that a driver ships.
        """
        head_ip, port = self.address.split(":")
        program = (_JOBS_ONLY if dashboard else SHORTCUTS) + _START
        command = [*prefix, sys.executable, "-c", program, "start", "--block"]
        if self.nodes:
            command += [f"--address={self.address}"]
        else:
            command += ["--head", f"--port={port}", f"--temp-dir={self.folder}/ray"]
            command += [f"--include-dashboard={bool(dashboard)}", f"--dashboard-port={dashboard or free_port()}"]
        command += [f"--num-cpus={cpus}", f"--node-ip-address={ip or head_ip}", f"--object-store-memory={100 << 20}"]
        command += ["--min-worker-port=0", "--max-worker-port=0", f"--dashboard-agent-listen-port={free_port()}"]
        command += ["--disable-usage-stats"]
        site = self.folder / f"site-{len(self.nodes)}"
        site.mkdir()
        absent = {} if with_project else hidden("mijnlieff")
        _write_modules(site, {"sitecustomize": _SITE_CUSTOMIZE} | absent | (modules or {}))
        environment = {**self.environment, "PYTHONUNBUFFERED": "1", "PYTHONPATH": str(site), **(environment or {})}
        log = self.folder / f"node-{len(self.nodes)}.log"
        with log.open("w") as output:
            node = subprocess.Popen(command, env=environment, cwd=self.folder, stdout=output, stderr=subprocess.STDOUT)
        self.nodes.append(node)
        self._sites[node] = site
        wait_until(lambda: "Ray runtime started" in log.read_text() or node.poll() is not None, "a node to start")
        if node.poll() is not None:
            raise RuntimeError(f"a node failed to start:\n{log.read_text()}")
        return node

    @contextlib.contextmanager
    def shadowing(self, node, modules):
        """Shadow more modules on a running node. Ray starts new workers for each job, and those import them."""
        _write_modules(self._sites[node], modules)
        try:
            yield
        finally:
            for module in modules:
                (self._sites[node] / f"{module}.py").unlink()

    def drain(self, node):
        """Empty a node of its tasks, as a cloud's notice of preemption does."""
        node_id = next(word for word in raylet_of(node).cmdline() if word.startswith("--node_id=")).partition("=")[2]
        command = [*RAY, "drain-node", f"--address={self.address}", f"--node-id={node_id}"]
        command += ["--reason=DRAIN_NODE_REASON_PREEMPTION", "--reason-message=spot", "--deadline-remaining-seconds=2"]
        subprocess.run(command, env=self.environment, check=True, capture_output=True, timeout=60)

    def demand(self):
        """Return how many cores the waiting tasks ask of the autoscaler, as Ray reports it."""
        return self._status()[0]

    def wait_for_dead_nodes_to_be_missed(self):
        alive = sum(node.poll() is None for node in self.nodes)
        wait_until(lambda: alive == len(self.nodes) or self._status()[1] == alive, "Ray to miss the dead nodes")

    def kill(self, node):
        if node.poll() is None:
            kill_tree(node.pid)
            node.wait()

    def _status(self):
        """Return the demand and the number of live nodes. Another process asks Ray, so that this one never loads it."""
        if not self._monitor:
            pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
            command = [sys.executable, "-c", _MONITOR, self.address]
            self._monitor = subprocess.Popen(command, env=self.environment, cwd=self.folder, **pipes)
        print(file=self._monitor.stdin, flush=True)
        return [int(word) for word in self._monitor.stdout.readline().split()]


def _write_modules(folder, modules):
    for module, source in modules.items():
        (folder / f"{module}.py").write_text(source)
