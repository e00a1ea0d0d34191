"""A local run that is stopped, in any way, loses nothing that it finished."""

import os
import random
import shlex
import signal
import time

import psutil
import pytest
from commands import THREADS, answer, begin, mijnlieff, parts, stored, wait_for_new_rows
from games import SMALL, SMALL_FLAGS
from nodes import wait_until
from processes import alive, in_private_mounts
from runs import make_run, without_timing

from mijnlieff.jobs import Count, Solve
from mijnlieff.results.store.folder import DiskFolder
from mijnlieff.results.store.reader import read_run

pytestmark = pytest.mark.usefixtures("coarse_counts")

A_SOLVE, A_COUNT = Solve((SMALL,), "", 2), Count((SMALL,))


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def assert_survives_sigkill_at_seeded_moments(fault_job, tmp_path, *flags):
    args, is_right = fault_job
    for count in random.Random(4).sample(range(1, 12), 2):
        driver = begin(*args, *flags, "--workers", 1, "--out", tmp_path)
        wait_for_new_rows(tmp_path, count)
        driver.kill()
        assert driver.wait() == -signal.SIGKILL
    kept = stored(tmp_path)
    assert answer(*args, *THREADS, "--out", tmp_path)["reused"] == len(kept)
    assert is_right(tmp_path)
    # They are the very same rows, timings and all.
    assert set(kept) < {row._replace(needed=None) for row in stored(tmp_path)}
    assert [path.name for path in tmp_path.iterdir()] == ["subtrees.parquet"]


@pytest.mark.ray
def test_a_proof_on_ray_survives_sigkill(on_cluster, fault_proof, tmp_path):
    assert_survives_sigkill_at_seeded_moments(fault_proof, tmp_path)


@pytest.mark.slow
def test_a_solve_on_threads_survives_sigkill(fault_solve, tmp_path):
    assert_survives_sigkill_at_seeded_moments(fault_solve, tmp_path, *THREADS)


@pytest.mark.parametrize(
    ("fault_job", "flags"),
    [pytest.param("solve", THREADS, marks=pytest.mark.slow), pytest.param("proof", [], marks=pytest.mark.ray)],
    indirect=["fault_job"],
)
def test_ctrl_c_leaves_no_process_and_prints_the_command_that_resumes(fault_job, flags, tmp_path):
    args, is_right = fault_job
    driver = begin(*args, *flags, "--workers", 1, "--json", cwd=tmp_path, start_new_session=True)
    wait_until(lambda: any(map(parts, tmp_path.glob("runs/*"))), "a result")
    children = psutil.Process(driver.pid).children(recursive=True)
    os.killpg(driver.pid, signal.SIGINT)  # A terminal signals the whole group.
    began = time.monotonic()
    output, errors = driver.communicate()
    assert time.monotonic() - began < 2
    assert (driver.returncode, output, alive(children)) == (130, "", [])
    again = shlex.split(errors.partition("To go on: mijnlieff ")[2])
    facts = answer(*again, *THREADS, cwd=tmp_path)
    assert 0 < facts["reused"] < facts["subtrees"]
    assert is_right(tmp_path / facts["out"])


@pytest.mark.slow
def test_a_count_resumes_and_a_damaged_part_is_redone(tmp_path):
    whole = make_run(tmp_path / "whole", A_COUNT)
    out = make_run(tmp_path / "part", A_COUNT, stop_after=40).path
    (first_part,) = out.glob("parts/*")
    with DiskFolder(out) as folder:
        folder.begin(A_COUNT, whole.expected)
        folder.add({SMALL: whole.subtrees[40:100]})
    damaged = bytearray(first_part.read_bytes())
    damaged[40] ^= 1
    first_part.write_bytes(damaged)
    (out / "parts" / "cut-short.parquet.writing").write_bytes(b"PAR1")
    facts = answer("count", *SMALL_FLAGS, *THREADS, "--out", out)
    assert (facts["reused"], facts["games"]) == (60, sum(row.games for row in whole.subtrees))
    assert without_timing(read_run(out)) == without_timing(whole)


def test_a_finished_run_is_reused_untouched_without_ray(tmp_path):
    run = make_run(tmp_path, A_SOLVE)
    before = contents(tmp_path)
    facts = answer("solve", *SMALL_FLAGS, "--depth", "auto", "--out", tmp_path)
    assert (facts["reused"], facts["ray_seconds"], facts["margin"]) == (run.expected, 0, 0)
    assert contents(tmp_path) == before


@pytest.mark.parametrize("stop_after", [None, 3])
@pytest.mark.parametrize(
    ("args", "difference"),
    [
        (["solve", *SMALL_FLAGS, "--depth", "3"], "depth: 2 there, 3 here"),
        (["solve", *SMALL_FLAGS, "--gaps", "cross"], "gaps: block there, cross here"),
        (["solve", *SMALL_FLAGS, "pusher@a1"], "moves: none there, pusher@a1 here"),
        (["solve", *SMALL_FLAGS, "--table-mb", "1"], "table_mb: the default there, 1 here"),
        (["count", *SMALL_FLAGS], "kind solve, not count"),
    ],
)
@pytest.mark.slow
def test_another_runs_folder_is_refused(tmp_path, stop_after, args, difference):
    make_run(tmp_path, A_SOLVE, stop_after=stop_after)
    before = contents(tmp_path)
    assert difference in mijnlieff(*args, "--out", tmp_path, status=2).stderr
    assert contents(tmp_path) == before


def test_a_newer_format_is_refused(tmp_path):
    make_run(tmp_path, A_SOLVE, stop_after=3)
    manifest = tmp_path / "run.json"
    manifest.write_text(manifest.read_text().replace('"format": 1', '"format": 99'))
    assert "has format 99" in mijnlieff("solve", *SMALL_FLAGS, "--out", tmp_path, status=2).stderr


def test_a_damaged_result_is_reported_and_kept(tmp_path):
    (tmp_path / "subtrees.parquet").write_text("someone's notes")
    assert "not a Parquet file" in mijnlieff("solve", *SMALL_FLAGS, "--out", tmp_path, status=2).stderr
    assert (tmp_path / "subtrees.parquet").read_text() == "someone's notes"


def test_a_folder_in_use_is_refused(tmp_path):
    with DiskFolder(tmp_path):
        assert "in use by another run" in mijnlieff("solve", *SMALL_FLAGS, "--out", tmp_path, status=2).stderr


@pytest.mark.slow
@pytest.mark.parametrize("fault_job", ["solve", "proof"], indirect=True)
def test_a_full_disk_keeps_what_was_stored(fault_job, tmp_path):
    args, is_right = fault_job
    (tmp_path / "disk").mkdir()
    prefix = in_private_mounts(
        'mount -t tmpfs -o size=64k small disk; "$@"; status=$?; cp -r disk/run kept; exit $status'
    )
    errors = mijnlieff(*args, *THREADS, "--out", "disk/run", prefix=prefix, status=1, cwd=tmp_path).stderr
    assert "No space left on device" in errors and "To go on" in errors
    facts = answer(*args, *THREADS, "--out", tmp_path / "kept")
    assert facts["reused"] and is_right(tmp_path / "kept")  # The disk may fill only with the final file.


def test_a_read_only_folder(tmp_path):
    make_run(tmp_path, A_SOLVE, stop_after=3)
    prefix = in_private_mounts(f'mount --bind -o ro {tmp_path} {tmp_path}; "$@"')
    assert "read-only" in mijnlieff("solve", *SMALL_FLAGS, "--out", tmp_path, prefix=prefix, status=1).stderr
    assert len(stored(tmp_path)) == 3
