"""Runs on a cluster made with `ray start`, whose nodes can't import the project, and the faults that it may have."""

import importlib.metadata
import json
import re
import socket
import subprocess
import time

import pytest
from commands import COMMAND, answer, mijnlieff, parts, running, stored, wait_for_new_rows
from games import SMALL_FLAGS
from nodes import RAY, Cluster, busy_worker_of, free_port, hidden, named, wait_until
from runs import make_run

from mijnlieff import InputError, Rules
from mijnlieff.cluster.executors import make_executor
from mijnlieff.cluster.executors.on_ray import link
from mijnlieff.cluster.executors.on_ray.requirements import install_line
from mijnlieff.jobs import Solve
from mijnlieff.results.report.page import page
from mijnlieff.results.store.reader import read_run

pytestmark = pytest.mark.ray


def solving(cluster, out, *args):
    return running(cluster, *args, "--out", out, "--json")


def refusal(*args, status=1, **options):
    began = time.monotonic()
    message = mijnlieff("solve", *SMALL_FLAGS, *args, status=status, **options).stderr
    assert time.monotonic() - began < 30  # Ray by itself would wait for minutes
    return message


def test_it_waits_for_a_cpu_then_survives_nodes_joining_and_workers_and_nodes_dying(
    bare_cluster, fault_proof, tmp_path
):
    cluster = bare_cluster
    args, is_right = fault_proof
    with solving(cluster, tmp_path, *args) as driver:
        assert "no free CPU" in driver.stderr.readline()
        first = cluster.add_node(1, modules=named("one"))
        wait_until(lambda: parts(tmp_path), "a result")
        busy_worker_of(first).kill()
        wait_for_new_rows(tmp_path)
        cluster.kill(first)
        assert not read_run(tmp_path).is_finished
        second = cluster.add_node(1, modules=named("two"))
        _, errors = driver.communicate(timeout=200)
        assert driver.returncode == 0 and is_right(tmp_path), errors
        cluster.kill(second)
    assert {row.host for row in stored(tmp_path) if row.is_search} == {"one", "two"}
    heaviest = max(stored(tmp_path), key=lambda row: row.nodes)
    assert re.search(
        f"<td>{heaviest.moves}</td>(<td[^>]*>[^<]*</td>){{3}}<td[^>]*>{heaviest.host}<", page(read_run(tmp_path))
    )


def test_a_run_is_audited_on_nodes_that_come_and_go(bare_cluster, tmp_path, tmp_path_factory):
    cluster = bare_cluster
    audited = make_run(tmp_path_factory.mktemp("audited"), Solve((Rules(),), "pusher@a1", 2))
    first = cluster.add_node(1, modules=named("one"))
    with solving(cluster, tmp_path, "verify", audited.path, "--all") as driver:
        wait_for_new_rows(tmp_path)
        cluster.kill(first)
        cluster.add_node(1, modules=named("two"))
        output, errors = driver.communicate(timeout=200)
    assert driver.returncode == 0, errors
    assert [json.loads(output)[key] for key in ("verified", "complete", "engine")] == [True, True, "independent"]
    assert {row.host for row in stored(tmp_path) if row.is_search} == {"one", "two"}


def test_ray_job_submit_with_a_working_folder_and_modules_of_its_own(cluster, tmp_path):
    (tmp_path / "theirs").mkdir()
    (tmp_path / "theirs" / "__init__.py").touch()
    own = ["--working-dir", tmp_path, "--runtime-env-json", json.dumps({"py_modules": [str(tmp_path / "theirs")]})]
    submit = [*RAY, "job", "submit", f"--address=http://127.0.0.1:{cluster.dashboard}", *own, "--"]
    command = [*submit, *COMMAND, "solve", *SMALL_FLAGS, "--depth", "auto", "--workers", "1"]
    command += ["--out", "runs/job", "--json"]
    done = subprocess.run(command, env=cluster.environment, capture_output=True, text=True, timeout=200)
    assert done.returncode == 0, done.stdout + done.stderr
    assert next(json.loads(line) for line in done.stdout.splitlines() if line.startswith("{"))["margin"] == 0
    # The run is in the head's home.
    assert all(row.host == "one" for row in read_run(cluster.folder / "runs/job").subtrees)


def test_a_table_larger_than_any_node(on_cluster, tmp_path):
    assert "no node offers more than" in refusal("--table-mb", 100_000_000, "--out", tmp_path / "run", status=2)
    assert not (tmp_path / "run").exists()  # The same --out can then take a smaller table.


def test_a_task_that_keeps_killing_its_worker_names_its_subtree(on_cluster, tmp_path):
    with on_cluster.shadowing(on_cluster.worker, {"numba": "import os; os._exit(9)"}):
        message = mijnlieff("solve", "pusher@a1", "--depth", 0, "--out", tmp_path, status=1).stderr
    assert "subtree 'pusher@a1' keeps failing: WorkerCrashedError" in message


@pytest.mark.parametrize(
    ("package", "problem"), [("numba", "subtree 'pusher@a1' failed on one"), ("platformdirs", "a worker lacks")]
)
def test_a_missing_package_is_named_with_the_line_that_installs_it(on_cluster, tmp_path, package, problem):
    with on_cluster.shadowing(on_cluster.worker, hidden(package)):
        message = mijnlieff("solve", "pusher@a1", "--depth", 0, "--out", tmp_path, status=1).stderr
    assert problem in message and f"No module named '{package}'" in message
    assert install_line(importlib.metadata.version("ray")) in message


def test_a_wrong_token(cluster, tmp_path):
    environment = {**cluster.environment, "RAY_AUTH_TOKEN": "0" * 64}
    message = refusal("--address", cluster.address, "--out", tmp_path, env=environment)
    assert "auth_token" in message and "RAY_AUTH_MODE=disabled" in message


def test_a_url_for_an_address_is_refused_without_its_password(tmp_path, monkeypatch):
    monkeypatch.setenv("RAY_ADDRESS", "http://me:hunter2@127.0.0.1:8265")
    message = refusal("--out", tmp_path, status=2)
    assert "--address local" in message and "hunter2" not in message
    with pytest.raises(InputError, match="HOST:PORT, not a URL") as error:
        make_executor("ray", "ray://me:hunter2@127.0.0.1:10001", None)
    assert "hunter2" not in str(error.value)


def test_mismatched_versions(cluster, tmp_path):
    (tmp_path / "sitecustomize.py").write_text(
        "import ray._private.utils as utils; utils.compute_version_info = lambda: ('2.0.0', '3.0.0')"
    )
    environment = {**cluster.environment, "PYTHONPATH": str(tmp_path)}
    message = refusal("--address", cluster.address, "--out", tmp_path / "run", env=environment)
    assert "Version mismatch" in message and "2.0.0" in message


def test_nothing_listening(tmp_path):
    assert "nothing answers at 127.0.0.1" in refusal("--address", f"127.0.0.1:{free_port()}", cwd=tmp_path)
    assert not list(tmp_path.glob("runs/*"))


def test_something_else_listening(tmp_path, monkeypatch):
    monkeypatch.setattr(link, "JOIN_SECONDS", 3)
    monkeypatch.setenv("RAY_AUTH_TOKEN", "0" * 64)
    with socket.create_server(("127.0.0.1", 0)) as server:
        address = f"127.0.0.1:{server.getsockname()[1]}"
        assert "Is that the head's own port" in refusal("--address", address, "--out", tmp_path)


def test_the_head_is_killed_and_the_run_resumes_on_another_cluster(cluster, fault_solve, tmp_path):
    args, is_right = fault_solve
    with Cluster() as doomed:
        head = doomed.add_node(1)
        with solving(doomed, tmp_path, *args) as driver:
            wait_until(lambda: parts(tmp_path), "a result")
            doomed.kill(head)
            _, errors = driver.communicate(timeout=70)
    assert driver.returncode == 1
    assert "lost the cluster" in errors and f"To go on: mijnlieff {args[0]}" in errors
    kept = len(stored(tmp_path))
    facts = answer(*args, "--address", cluster.address, "--out", tmp_path, env=cluster.environment)
    assert 0 < facts["reused"] == kept < facts["subtrees"] and is_right(tmp_path)
