"""A private Ray stays on loopback, runs nothing of the user's, and always ends."""

import json
import os
import re
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil
import pytest
from commands import answer, begin, mijnlieff, parts, wait_for_new_rows
from games import SMALL, SMALL_FLAGS
from nodes import busy_worker_of, raylet_of, wait_until
from processes import alive, descendants, in_private_mounts, running_with, traced_on_loopback

from mijnlieff import MijnlieffError
from mijnlieff.cluster import solve
from mijnlieff.cluster.executors.on_ray import link

pytestmark = pytest.mark.ray


@pytest.fixture
def temporary():
    """An empty temporary folder with a short name, and the environment that chooses it."""
    with tempfile.TemporaryDirectory(dir="/tmp", prefix="t") as folder:
        yield Path(folder), {**os.environ, "TMPDIR": folder}


@pytest.mark.parametrize("has_short_cuts", [True, False])
def test_it_stays_on_loopback_and_out_of_the_users_home(tmp_path, has_short_cuts):
    trace, home = tmp_path / "trace", tmp_path / "home"
    home.mkdir()
    environment = {**os.environ, "HOME": str(home)}
    if not has_short_cuts:  # A later Ray may move the private names, or their modules.
        (tmp_path / "sitecustomize.py").write_text(
            "import sys\nif 'supervisor' in ' '.join(sys.orig_argv):\n"
            "    from mijnlieff.cluster.executors.on_ray.shortcuts import SHORTCUTS as cuts\n"
            "    cuts[:] = [(owner, 'gone', x) if ':' in owner else ('ray.gone', name, x) for owner, name, x in cuts]"
        )
        environment["PYTHONPATH"] = str(tmp_path)
    flags = [*SMALL_FLAGS, "--workers", 1, "--out", tmp_path / "run"]
    facts = answer("solve", *flags, prefix=traced_on_loopback(trace), env=environment)
    calls = trace.read_text()
    addresses = set(re.findall(r'(?:inet_addr\(|inet_pton\(AF_INET6, )"([^"]+)"', calls))
    assert facts["margin"] == 0 and list(home.iterdir()) == []
    assert addresses and addresses <= {"127.0.0.1", "::1", "::ffff:127.0.0.1"}
    for program in ("dashboard/dashboard.py", "dashboard/agent.py", "agent/main.py"):
        assert (f'{program}", "--' in calls) != has_short_cuts


@pytest.mark.parametrize(
    ("signals", "is_starting"),
    [([signal.SIGHUP], False), ([signal.SIGINT] * 2, False), ([signal.SIGKILL], False), ([signal.SIGTERM], True)],
    ids=str,
)
def test_no_signal_leaves_a_process_a_folder_or_a_log_line(fault_solve, temporary, tmp_path, signals, is_starting):
    folder, environment = temporary
    command = begin(*fault_solve.args, "--workers", 1, "--out", tmp_path, env=environment, start_new_session=True)
    wait_until(lambda: running_with(command, "raylet") if is_starting else parts(tmp_path), "the moment")
    started = descendants(command)
    assert len(started) > 3 and list(folder.iterdir())
    for number in signals:
        os.killpg(command.pid, number)
        time.sleep(0.02)
    output, errors = command.communicate(timeout=10)
    if signals == [signal.SIGKILL]:
        wait_until(lambda: not alive(started) and not list(folder.iterdir()), "the supervisor", seconds=10)
    else:
        assert command.returncode == 130 and "mijnlieff: interrupted\n" in errors
    assert (output, alive(started), list(folder.iterdir())) == ("", [], [])
    assert [line for line in errors.splitlines() if not re.match("mijnlieff: |Whatever|[0-9]+ of", line)] == []


def test_it_runs_no_file_in_the_current_folder_and_survives_losing_its_first_worker_as_it_starts(tmp_path):
    for name in ("timeit", "mijnlieff", "ray", "numba", "sitecustomize"):
        (tmp_path / f"{name}.py").write_text(f"open({str(tmp_path / 'was-run')!r}, 'w'); raise SystemExit(3)")
    script = Path(sys.executable).with_name("mijnlieff")  # `python -m` would itself look in the current folder
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    command = subprocess.Popen([script, "solve", *SMALL_FLAGS, "--json"], cwd=tmp_path, **pipes)
    wait_until(lambda: workers_of(command), "a worker")[0].kill()
    output, errors = command.communicate(timeout=100)
    assert command.returncode == 0 and json.loads(output)["margin"] == 0, errors
    assert not (tmp_path / "was-run").exists()


def test_a_count_survives_sigterm_to_a_worker_and_names_its_own_raylet_when_that_dies(tmp_path):
    command = begin("count", "--workers", 1, "--out", tmp_path)
    wait_until(lambda: parts(tmp_path), "a result")
    busy_worker_of(command).terminate()
    wait_for_new_rows(tmp_path)
    raylet_of(command).kill()
    _, errors = command.communicate(timeout=60)
    assert command.returncode == 1 and "(its raylet) has died" in errors and "To go on" in errors, errors


def workers_of(command):
    """Return Ray's workers. The raylet is left out, though its arguments name their script."""
    return [each for each in running_with(command, "default_worker.py") if each.name() != "raylet"]


def test_a_driver_that_hangs_meets_the_deadline(tmp_path, monkeypatch):
    (tmp_path / "ray.py").write_text("import os, signal; os.kill(os.getpid(), signal.SIGSTOP)")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(link, "START_SECONDS", 2)
    before = descendants(psutil.Process())
    with pytest.raises(MijnlieffError, match="Ray did not start within 2 s"):
        solve(SMALL, out=tmp_path / "run")
    assert descendants(psutil.Process()) == before and not (tmp_path / "run").exists()


def test_a_full_temporary_folder_is_named(tmp_path):
    prefix = in_private_mounts('mount -t tmpfs -o size=64k small /mnt; TMPDIR=/mnt "$@"')
    errors = mijnlieff("solve", *SMALL_FLAGS, "--out", tmp_path, prefix=prefix, status=1).stderr
    assert "the disk of the temporary folder, /mnt, is full" in errors
