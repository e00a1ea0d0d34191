"""Helpers that watch processes, or give them a disk or a network of their own."""

import contextlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

import psutil
import pytest
from nodes import FOLDER_PREFIX


def alive(processes):
    def is_alive(process):
        try:
            return process.status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    return list(filter(is_alive, processes))


def in_private_mounts(script):
    """Return a prefix that runs a shell script, in which "$@" is the command, with mounts of its own."""
    prefix = ["unshare", "--mount", *([] if os.geteuid() == 0 else ["--map-root-user"])]
    if (
        sys.platform != "linux"
        or subprocess.run([*prefix, "mount", "-t", "tmpfs", "x", "/mnt"], capture_output=True).returncode
    ):
        pytest.skip("needs a mount namespace")
    return [*prefix, "sh", "-c", script, "sh"]


def descendants(process):
    """Return a process's descendants, except the processes of the clusters that the tests share."""
    found = []
    for child in psutil.Process(process.pid).children():
        with contextlib.suppress(psutil.NoSuchProcess):
            if child.status() == psutil.STATUS_ZOMBIE or not Path(child.cwd()).name.startswith(FOLDER_PREFIX):
                found += [child, *child.children(recursive=True)]
    return found


def running_with(process, part):
    """Return those of a process's descendants whose command line holds this text."""
    found = []
    for each in descendants(process):
        with contextlib.suppress(psutil.Error):
            if any(part in word for word in each.cmdline()):
                found.append(each)
    return found


def on_loopback_alone():
    """Return a prefix that runs a command where only loopback exists."""
    isolated = ["unshare", "--net", *([] if os.geteuid() == 0 else ["--map-root-user"])]
    has_tools = sys.platform == "linux" and shutil.which("strace") and shutil.which("ip")
    if not has_tools or subprocess.call([*isolated, "true"]):
        assert not os.environ.get("CI")
        pytest.skip("needs strace, ip and a network namespace")
    return [*isolated, "sh", "-c", 'ip link set lo up && exec "$@"', "sh"]


def pass_on_loopback_alone(tests):
    """Run a file of tests where only loopback exists, and assert that they pass."""
    command = [*on_loopback_alone(), sys.executable, "-m", "pytest", "-q", "-n0", "--tb=short", tests]
    done = subprocess.run(command, capture_output=True, text=True, timeout=400)
    assert done.returncode == 0, done.stdout[-8000:] + done.stderr


def traced_on_loopback(trace):
    """Return a prefix that runs a command where only loopback exists, and writes its connections to `trace`."""
    strace = ["strace", "-f", "-s", "300", "--seccomp-bpf", "-e", "trace=connect,bind,sendto,execve", "-o", trace]
    return [*on_loopback_alone(), *strace]
