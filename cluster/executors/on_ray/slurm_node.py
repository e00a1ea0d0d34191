"""A Ray node within the limits of a Slurm job. configs/slurm.sbatch runs this module once on each machine.

The first task is the head, and the others read its address from standard input. Each node prints that address when it
is ready, and ends when standard input closes.

It doesn't call `ray start`, whose head takes the fixed port 10001 if gRPC is installed, and looks for a public route.
"""

import contextlib
import os
import shutil
import signal
import socket
import sys
from typing import Any

import psutil

from mijnlieff.base.errors import MijnlieffError

from ..limits import mb_for_ray_tasks, usable_cores
from .environment import make_scratch, slurm_node_environment

_ENDING_SECONDS = 3


def main(other_host: str) -> None:
    """Run a node. `other_host` is any of the job's machines but the head's, and shows the head which network to use."""
    head = None if os.environ["SLURM_PROCID"] == "0" else sys.stdin.readline().strip()
    if head == "":  # The head has failed to start.
        return
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    scratch = make_scratch()
    try:
        os.environ.update(slurm_node_environment(scratch))
        os.chdir(scratch)  # Ray's processes would import from the user's folder.
        node = _start(_own_ip(head.rpartition(":")[0].strip("[]") if head else other_host), head)
        print(node.address, flush=True)
        sys.stdin.read()
    finally:
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        _end_descendants()
        shutil.rmtree(scratch, ignore_errors=True)


def _own_ip(other_host: str) -> str:
    """Return this machine's address on the route to another. Debian resolves a machine's own name to loopback."""
    with socket.socket(type=socket.SOCK_DGRAM) as probe:
        probe.connect((other_host, 9))  # This sends nothing.
        return str(probe.getsockname()[0])


def _start(ip: str, head: str | None) -> Any:
    """Start a node whose ports are all chosen by the system. It joins `head`, or if that is None, becomes the head."""
    from ray._private import utils
    from ray._private.node import Node
    from ray._private.parameter import RayParams

    Node.start_api_server = lambda *_, **__: None  # `include_dashboard=False` would still start its process.
    utils.get_dashboard_dependency_error = ImportError  # This keeps the dashboard's agent from opening ports.
    cores = usable_cores()
    memory_mb = mb_for_ray_tasks()
    settings = RayParams(
        gcs_address=head,
        node_ip_address=ip,
        num_cpus=cores,
        num_gpus=0,
        memory=memory_mb << 20,
        object_store_memory=100 << 20,
        temp_dir=os.path.abspath("ray"),  # Ray opens this to all users, so it must be inside our own folder.
        dashboard_agent_listen_port=0,
        no_monitor=True,
        include_log_monitor=False,
    )
    node = Node(settings, head=head is None, shutdown_at_exit=False)
    print(f"{socket.gethostname()} ({ip}) offers CPUs: {cores}, memory: {memory_mb:,} MB", file=sys.stderr)
    return node


def _end_descendants() -> None:
    """Kill the node's processes. Ray's own shutdown takes seconds, and can hang."""
    processes = psutil.Process().children(recursive=True)
    for process in processes:
        with contextlib.suppress(psutil.Error):
            process.kill()
    psutil.wait_procs(processes, _ENDING_SECONDS)


if __name__ == "__main__":
    try:
        main(*sys.argv[1:])
    except (MijnlieffError, OSError) as error:
        sys.exit(f"mijnlieff: {socket.gethostname()}: {error}")
