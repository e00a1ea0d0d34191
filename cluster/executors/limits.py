"""Finds how many cores and how much memory this process may use.

Slurm and systemd put limits on nested cgroups. Ray, loky and Dask miss those, since they don't walk the hierarchy.
"""

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

import psutil

RAY_MB = 700  # Ray's own processes, its object store and the driver need about this much beside the workers.
_MEMBERSHIP = Path("/proc/self/cgroup")
_CGROUPS = Path("/sys/fs/cgroup")


def usable_cores() -> int:
    """Return the fewest whole cores that the affinity, a cgroup's quota or a Slurm job allows, but at least one."""
    limits = [len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1]
    for group in _cgroups("cpu"):
        match _numbers(group, "cpu.max", "cpu.cfs_quota_us", "cpu.cfs_period_us"):
            case [quota, period]:
                limits.append(quota // period)
    if allocated := _slurm("CPUS_ON_NODE"):
        limits.append(allocated)
    return max(1, min(limits))


def usable_mb() -> int:
    """Return the least memory that the machine, a cgroup or a Slurm job allows."""
    limits = [psutil.virtual_memory().total]
    for group in _cgroups("memory"):
        limits += _numbers(group, "memory.max", "memory.high", "memory.limit_in_bytes")
    if cores := _slurm("CPUS_ON_NODE"):  # Without this, the shell is salloc's, and is not on the job's nodes.
        allocated_mb = _slurm("MEM_PER_NODE") or cores * _slurm("MEM_PER_CPU")
        if allocated_mb:  # Zero stands for all of the node's memory.
            limits.append(allocated_mb << 20)
    return int(min(limits)) >> 20


def mb_for_ray_tasks() -> int:
    """Return the memory that a Ray node which starts here can offer to its tasks."""
    return max(1, min(usable_mb() - RAY_MB, int(psutil.virtual_memory().available) >> 20))


def _cgroups(controller: str) -> Iterator[Path]:
    """Yield the folders of this process's cgroup and its ancestors, in both versions of cgroups.

    Some may not exist: a container can be told its path on the host, and yet have its own group mounted as the root.
    """
    with contextlib.suppress(OSError):
        for line in os.fsdecode(_MEMBERSHIP.read_bytes()).splitlines():
            _, controllers, name = line.split(":", 2)
            if not controllers or controller in controllers.split(","):  # Version 2 lists none.
                mount = _CGROUPS / controller if controllers else _CGROUPS
                group = PurePosixPath(name).relative_to("/")
                yield from (mount / each for each in (group, *group.parents))


def _numbers(group: Path, *files: str) -> list[int]:
    """Return the numbers in those of the files that exist. "max" and -1 mean no limit, and are left out."""
    words = []
    for file in files:
        with contextlib.suppress(OSError):
            words += (group / file).read_text().split()
    return [int(word) for word in words if word.isdecimal()]


def _slurm(name: str) -> int:
    """Return the number in one of Slurm's variables, or 0. Many sites allocate without enforcing a limit."""
    value = os.environ.get(f"SLURM_{name}", "")
    return int(value) if value.isdecimal() else 0
