"""The cores and memory that a job takes, under cgroups that are laid out in a folder, and under Slurm's variables."""

import contextlib
import os
import subprocess
import sys
from types import SimpleNamespace

import psutil
import pytest
from commands import THREADS, mijnlieff
from games import SMALL_FLAGS
from processes import in_private_mounts

from mijnlieff.cluster.executors import limits, make_executor

GB = 1 << 30
NO_LIMIT_IN_V1 = 9223372036854771712


@pytest.fixture
def cgroups(tmp_path, monkeypatch):
    """Make the machine one of 64 cores and 256 GB. Return a function that lays out its cgroups."""
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(64), raising=False)
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(total=256 * GB, available=200 * GB))
    for name in ("CPUS_ON_NODE", "MEM_PER_NODE", "MEM_PER_CPU"):
        monkeypatch.delenv(f"SLURM_{name}", raising=False)
    monkeypatch.setattr(limits, "_MEMBERSHIP", tmp_path / "membership")
    monkeypatch.setattr(limits, "_CGROUPS", tmp_path)

    def lay_out(membership, files):
        (tmp_path / "membership").write_text(membership + "\n")
        for name, value in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(f"{value}\n")

    return lay_out


def found():
    return limits.usable_cores(), limits.usable_mb() / 1024


def test_a_system_without_cgroups_has_the_whole_machine(cgroups):
    assert found() == (64, 256)
    assert limits.mb_for_ray_tasks() == 200 * 1024


@pytest.mark.parametrize(
    ("membership", "files", "expected"),
    [
        pytest.param("0::/", {"cpu.max": "max 100000", "memory.max": "max"}, (64, 256), id="v2 without limits"),
        pytest.param("0::/", {"cpu.max": "550000 100000", "memory.max": 2 * GB}, (5, 2), id="v2 container"),
        pytest.param("0::/", {"cpu.max": "50000 100000"}, (1, 256), id="half a core"),
        pytest.param("0::/", {"cpu.max": "9900000 100000", "memory.max": 999 * GB}, (64, 256), id="above the machine"),
        pytest.param(
            "0::/slurm/job_7/step_0/task_0",
            {"slurm/job_7/memory.max": 8 * GB, "slurm/job_7/step_0/memory.max": "max", "slurm/job_8/memory.max": GB},
            (64, 8),
            id="v2 limit on an ancestor",
        ),
        pytest.param(
            "0::/user.slice/a:b.scope",
            {
                "user.slice/cpu.max": "800000 100000",
                "user.slice/memory.max": 16 * GB,
                "user.slice/a:b.scope/cpu.max": "150000 50000",
                "user.slice/a:b.scope/memory.high": 4 * GB,
            },
            (3, 4),
            id="v2 limits on two levels",
        ),
        pytest.param(
            "5:cpuset:/other\n4:memory:/slurm/job_7/step_0\n2:cpu,cpuacct:/users/me\n1:name=systemd:/other\n0::/",
            {
                "memory/memory.limit_in_bytes": NO_LIMIT_IN_V1,
                "memory/slurm/job_7/memory.limit_in_bytes": 6 * GB,
                "memory/other/memory.limit_in_bytes": GB,
                "cpu/users/cpu.cfs_quota_us": 400000,
                "cpu/users/cpu.cfs_period_us": 100000,
                "cpu/users/me/cpu.cfs_quota_us": -1,
                "cpu/users/me/cpu.cfs_period_us": 100000,
                "cpu/other/cpu.cfs_quota_us": 100000,
                "cpu/other/cpu.cfs_period_us": 100000,
            },
            (4, 6),
            id="v1 limits on ancestors",
        ),
        pytest.param(
            "4:memory:/docker/abc\n2:cpu,cpuacct:/docker/abc",
            {"memory/memory.limit_in_bytes": 3 * GB, "cpu/cpu.cfs_quota_us": 200000, "cpu/cpu.cfs_period_us": 100000},
            (2, 3),
            id="v1 container that is told the host's path",
        ),
    ],
)
def test_cgroups(cgroups, membership, files, expected):
    cgroups(membership, files)
    assert found() == expected


@pytest.mark.parametrize(
    ("variables", "expected"),
    [
        ({"CPUS_ON_NODE": "6", "MEM_PER_NODE": "4096"}, (6, 4)),
        ({"CPUS_ON_NODE": "6", "MEM_PER_CPU": "2048"}, (6, 12)),
        ({"CPUS_ON_NODE": "6", "MEM_PER_NODE": "0"}, (6, 100)),
        ({"CPUS_ON_NODE": "128", "MEM_PER_CPU": "2048"}, (64, 100)),
        ({"MEM_PER_NODE": "4096"}, (64, 100)),  # This is what salloc's shell has on a login node.
        ({"CPUS_ON_NODE": "", "MEM_PER_NODE": "4G"}, (64, 100)),
    ],
)
def test_a_slurm_job_within_a_cgroup(cgroups, monkeypatch, variables, expected):
    cgroups("0::/", {"memory.max": 100 * GB})
    for name, value in variables.items():
        monkeypatch.setenv(f"SLURM_{name}", value)
    assert found() == expected


def test_the_affinity_can_be_the_least(cgroups, monkeypatch):
    cgroups("0::/", {"cpu.max": "550000 100000"})
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: {0, 5, 9})
    assert limits.usable_cores() == 3


def test_threads_keep_to_the_limits(cgroups, tmp_path):
    cgroups("0::/job", {"job/cpu.max": "300000 100000", "job/memory.max": 2 * GB})
    with contextlib.closing(make_executor("threads", None, None)) as executor:
        assert executor.capacity().cores == 3
    errors = mijnlieff("solve", *SMALL_FLAGS, *THREADS, "--table-mb", 1024, cwd=tmp_path, status=2).stderr
    assert "need 3,072 MB together" in errors and "2,048 MB" in errors


@pytest.mark.ray
def test_a_private_ray_keeps_to_a_containers_limits():
    program = """
import contextlib
from mijnlieff.cluster.executors import make_executor
with contextlib.closing(make_executor("ray", "local", None)) as executor:
    capacity = executor.capacity()
    print(capacity.cores, capacity.has_free_core, capacity.most_mb)
"""
    container = f"""
mount -t tmpfs x /sys/fs/cgroup || exit
echo 50000 100000 > /sys/fs/cgroup/cpu.max
echo {2 * GB} > /sys/fs/cgroup/memory.high
"$@"
"""
    printed = subprocess.check_output([*in_private_mounts(container), sys.executable, "-c", program], text=True)
    assert printed.split() == ["1", "True", str(2048 - limits.RAY_MB)]
