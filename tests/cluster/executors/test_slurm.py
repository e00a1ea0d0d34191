"""configs/slurm.sbatch and the nodes that it starts. The tests on a real Slurm need root and `--real-schedulers`."""

import contextlib
import os
import secrets
import shutil
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

import psutil
import pytest
from commands import THREADS, answer, stored
from games import SMALL_FLAGS
from nodes import processes_of, wait_until
from paths import ROOT
from processes import alive
from runs import repeated_probes
from slurm import Slurm

from mijnlieff.cluster.executors.limits import RAY_MB
from mijnlieff.results.store.reader import read_run

SCRIPT = ROOT / "configs" / "slurm.sbatch"
PROOF = read_run(ROOT / "results/data/proofs/cup-ten.parquet")  # The second engine has confirmed its margin of 1.
PROVE = ["prove", "--layout", PROOF.job.game.layout, "--hand", PROOF.job.game.hand]
ENDLESS = ["solve", "--layout", "5x5", "--depth", 4]


def on_real_slurm(test):
    return pytest.mark.real_scheduler(pytest.mark.xdist_group("slurm")(test))


@pytest.fixture(scope="module")
def running_slurm():
    assert os.geteuid() == 0 and shutil.which("sbatch"), "docs/slurm.md says what these tests need"
    # A socket's path must be short.
    with tempfile.TemporaryDirectory(dir="/tmp") as folder, Slurm(Path(folder)) as slurm:
        yield slurm


@pytest.fixture
def slurm(running_slurm):
    """A real Slurm, on which a test's jobs must leave no process and no temporary file."""
    yield running_slurm
    running_slurm.run("scancel", "--me")
    wait_until(lambda: not running_slurm.run("squeue", "--noheader"), "the jobs to end")
    wait_until(lambda: not alive(running_slurm.job_processes()), "the jobs' processes to end", 10)
    assert running_slurm.temporary_files() == []


def searches(folder):
    return {(row.host, row.started, row.moves, row.nodes) for row in stored(folder) if row.is_search}


def hosts(folder, besides=frozenset()):
    return {host.split()[0] for host, *_ in searches(folder) - besides}


def folder_of(slurm, job):
    return slurm.home / "runs" / f"slurm-{job}"


@on_real_slurm
def test_a_proof_uses_both_nodes_and_carries_on_after_the_time_limit(slurm):
    job = slurm.submit("--cpus-per-task=1 --time=3", *PROVE)
    folder = folder_of(slurm, job)
    wait_until(lambda: hosts(folder) == {"one", "two"}, "a row from each node", 120)
    for process in slurm.job_processes():  # Freezing the workers makes the proof outlast the limit on any machine.
        with contextlib.suppress(psutil.NoSuchProcess):
            if process.name().startswith(("ray::run_task", "ray::IDLE")):
                process.suspend()
    slurm.wait_for(job, "PENDING")
    assert "the time limit is near" in slurm.log(job) and "Whatever finished is stored" in slurm.log(job)
    assert not read_run(folder).is_finished and slurm.temporary_files() == []
    saved = searches(folder)

    # Slurm would hold the job for two minutes, so that its next start can't meet the end of the last.
    slurm.run("scontrol", "update", f"job={job}", "StartTime=now+10", "TimeLimit=30")
    assert slurm.wait_for(job, "COMPLETED", 900)["Restarts"] == "1"
    run = read_run(folder)
    assert run.is_finished and run.margin == PROOF.margin == 1 and not repeated_probes(run)
    assert saved < searches(folder) and "reused" in slurm.log(job)
    assert hosts(folder, besides=saved) == {"one", "two"}


@on_real_slurm
def test_two_jobs_share_the_nodes_and_one_is_cancelled(slurm):
    jobs = [slurm.submit("--cpus-per-task=1", *ENDLESS) for _ in range(2)]
    wait_until(lambda: all(hosts(folder_of(slurm, job)) == {"one", "two"} for job in jobs), "rows of both jobs", 300)
    tokens = set()
    shown = [slurm.log(job) + slurm.run("scontrol", "show", "job", "--details", job) for job in jobs]
    for process in slurm.job_processes():
        with contextlib.suppress(psutil.NoSuchProcess):
            shown += process.cmdline()
            if process.name() == "raylet":
                tokens.add(process.environ()["RAY_AUTH_TOKEN"])
    shown += [path.read_text("latin-1") for path in slurm.folder.rglob("*") if path.is_file() and "log" in str(path)]
    assert len(tokens) == 2 and not any(token in text for token in tokens for text in shown)
    # The nodes and the drivers have one each.
    assert [path.stat().st_mode & 0o777 for path in slurm.temporary_files()] == [0o700] * 6

    cancelled, survivor = jobs
    slurm.run("scancel", cancelled)
    assert slurm.wait_for(cancelled, "CANCELLED")["Restarts"] == "0"
    assert "Whatever finished is stored" in slurm.log(cancelled)
    folder = folder_of(slurm, survivor)
    earlier = searches(folder)
    wait_until(lambda: hosts(folder, besides=earlier) == {"one", "two"}, "more rows from both nodes", 120)


@on_real_slurm
def test_each_node_offers_its_share_of_an_uneven_allocation(slurm):
    blocker = slurm.run("sbatch", "--parsable", "--nodelist=two", "-c3", "--mem=100", "--wrap=sleep 600")
    slurm.wait_for(blocker, "RUNNING")
    job = slurm.submit("--ntasks=3 --cpus-per-task=1 --mem-per-cpu=1500", "solve", *SMALL_FLAGS)
    slurm.wait_for(job, "COMPLETED")
    assert f"one (127.0.0.2) offers CPUs: 2, memory: {3000 - RAY_MB:,} MB" in slurm.log(job)
    assert f"two (127.0.0.3) offers CPUs: 1, memory: {1500 - RAY_MB:,} MB" in slurm.log(job)


@on_real_slurm
@pytest.mark.parametrize(
    ("flags", "args", "complaint"),
    [
        ("--nodes=2", [], f"no node offers more than {2048 - RAY_MB:,} MB"),
        ("--nodes=1", [], f"no node offers more than {2048 - RAY_MB:,} MB"),
        ("--nodes=1", THREADS, "need 4,096 MB together, and this machine has 2,048 MB"),
    ],
    ids=["cluster", "private Ray", "threads"],
)
def test_a_table_beyond_the_allocation_fails_and_is_not_requeued(slurm, flags, args, complaint):
    job = slurm.submit(f"{flags} --cpus-per-task=1", "solve", *SMALL_FLAGS, "--table-mb", 4096, *args)
    record = slurm.wait_for(job, "FAILED")
    assert (record["ExitCode"], record["Restarts"]) == ("2:0", "0") and complaint in slurm.log(job)


@on_real_slurm
def test_the_other_kinds_of_job(slurm):
    for args in [
        ["solve", *SMALL_FLAGS],
        ["count", *SMALL_FLAGS],
        ["atlas", "--game", "tictactoe"],
        ["label", "--random", 20, *SMALL_FLAGS],
        ["match", "--games", 2, *SMALL_FLAGS],
        ["verify", "solve", "--all"],
    ]:
        slurm.wait_for(slurm.submit("--cpus-per-task=1", *args, "--out", args[0]), "COMPLETED")
        assert read_run(slurm.home / args[0]).is_finished


@on_real_slurm
def test_a_node_that_cannot_start_fails_the_job(slurm, tmp_path):
    (tmp_path / "ray.py").write_text("import socket; raise ImportError('no Ray on ' + socket.gethostname())")
    job = slurm.submit(f"--cpus-per-task=1 --export=ALL,PYTHONPATH={tmp_path}", "solve", *SMALL_FLAGS)
    slurm.wait_for(job, "FAILED")
    assert "no Ray on one" in slurm.log(job) and "Ray's head did not start" in slurm.log(job)


@pytest.fixture
def batch(tmp_path):
    """Return a function that starts the script as job 7 on one machine. Its `scontrol` only prints its arguments."""
    (tmp_path / "scontrol").write_text('#!/bin/sh\necho scontrol "$@"')
    (tmp_path / "scontrol").chmod(0o755)
    path = os.pathsep.join([str(tmp_path), str(Path(sys.executable).parent), os.environ["PATH"]])

    def start(*args, **variables):
        environment = {**os.environ, "PATH": path, "SLURM_JOB_ID": "7", "SLURM_JOB_NUM_NODES": "1", **variables}
        command = ["bash", SCRIPT, *map(str, args), *THREADS]
        return subprocess.Popen(command, cwd=tmp_path, env=environment, stdout=subprocess.PIPE, text=True)

    if sys.platform != "linux":
        pytest.skip("the script is for Linux")
    return start


@pytest.mark.slow
@pytest.mark.parametrize(("restarts", "output", "status"), [("19", "scontrol requeue 7\n", 0), ("20", "", 1)])
def test_the_warning_signal_requeues_a_job_but_not_for_ever(batch, tmp_path, restarts, output, status):
    script = batch("count", "--workers", 1, SLURM_RESTART_COUNT=restarts)
    wait_until(lambda: stored(tmp_path / "runs" / "slurm-7"), "a row")
    processes = psutil.Process(script.pid).children(recursive=True)
    script.send_signal(signal.SIGUSR1)
    assert (script.communicate(timeout=60)[0], script.returncode) == (output, status)
    assert not alive(processes)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("config", "flags", "folder"),
    [
        ('# out = "a"\nlayout = "xx/xx"', ["--config", "my job.toml"], "runs/slurm-7"),
        ('\ufeff "Out" = "a"\r\n', ["--config=my job.toml"], "a"),
        ('out = "a"', ["--config", "my job.toml", "--out", "b c"], "b c"),
    ],
)
def test_the_folder_is_the_flags_or_the_configs_or_the_jobs(batch, tmp_path, config, flags, folder):
    (tmp_path / "my job.toml").write_text(config, "utf-8")
    script = batch("solve", *SMALL_FLAGS, *flags)
    script.communicate(timeout=120)
    assert script.returncode == 0
    assert [path.parent for path in tmp_path.rglob("subtrees.parquet")] == [tmp_path / folder]


@pytest.mark.ray
def test_two_nodes_make_a_cluster_and_end_when_their_input_closes(tmp_path):
    command = [sys.executable, "-m", "mijnlieff.cluster.executors.on_ray.slurm_node", "127.0.0.1"]
    environment = {**os.environ, "RAY_AUTH_TOKEN": secrets.token_hex(32), "SLURM_CPUS_ON_NODE": "1"}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with (
        subprocess.Popen(command, env={**environment, "SLURM_PROCID": "0"}, **pipes) as head,
        subprocess.Popen(command, env={**environment, "SLURM_PROCID": "1"}, **pipes) as worker,
    ):
        address = head.stdout.readline().strip()
        print(address, file=worker.stdin, flush=True)
        assert worker.stdout.readline().strip() == address
        assert answer("solve", *SMALL_FLAGS, "--address", address, "--out", tmp_path, env=environment)["margin"] == 0
        folders = {Path(psutil.Process(node.pid).cwd()) for node in (head, worker)}
        processes = [process for node in (head, worker) for process in processes_of(node, "")]
    assert (head.returncode, worker.returncode) == (0, 0)
    assert processes and not alive(processes)
    assert len(folders) == 2 and not any(folder.exists() for folder in folders)
