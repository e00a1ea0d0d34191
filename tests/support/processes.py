"""Watching processes, and giving them a disk or a network of their own."""

import contextlib
import os
import shutil
import subprocess
import sys

import psutil
import pytest


def alive(processes):
    def is_alive(process):
        try:
            return process.status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    return list(filter(is_alive, processes))


def in_private_mounts(script):
    """A prefix that runs a shell script, in which "$@" is the command, with mounts that vanish afterwards."""
    prefix = ["unshare", "--mount", *([] if os.geteuid() == 0 else ["--map-root-user"])]
    if (
        sys.platform != "linux"
        or subprocess.run([*prefix, "mount", "-t", "tmpfs", "x", "/mnt"], capture_output=True).returncode
    ):
        pytest.skip("needs a mount namespace")
    return [*prefix, "sh", "-c", script, "sh"]


def descendants(process):
    return psutil.Process(process.pid).children(recursive=True)


def named(process, part):
    """Those of a process's descendants whose command line holds this text."""
    found = []
    for each in descendants(process):
        with contextlib.suppress(psutil.Error):
            found += [each] * any(part in word for word in each.cmdline())
    return found


def on_loopback_alone():
    """A prefix that runs a command where only loopback exists."""
    isolated = ["unshare", "--net", *([] if os.geteuid() == 0 else ["--map-root-user"])]
    has_tools = sys.platform == "linux" and shutil.which("strace") and shutil.which("ip")
    if not has_tools or subprocess.call([*isolated, "true"]):
        assert not os.environ.get("CI")
        pytest.skip("needs strace, ip and a network namespace")
    return [*isolated, "sh", "-c", 'ip link set lo up && exec "$@"', "sh"]


def pass_on_loopback_alone(tests):
    """Runs a file of tests there."""
    command = [*on_loopback_alone(), sys.executable, "-m", "pytest", "-q", "-n0", "--tb=short", tests]
    done = subprocess.run(command, capture_output=True, text=True, timeout=400)
    assert done.returncode == 0, done.stdout[-8000:] + done.stderr


def traced_on_loopback(trace):
    """The same, and it writes the command's connections to a file."""
    return [
        *on_loopback_alone(),
        "strace",
        "-f",
        "-s",
        "300",
        "--seccomp-bpf",
        "-e",
        "trace=connect,bind,sendto,execve",
        "-o",
        trace,
    ]
