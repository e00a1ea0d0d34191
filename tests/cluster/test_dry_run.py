import re
from statistics import geometric_mean

import pytest
from commands import answer, mijnlieff
from games import SMALL, SMALL_FLAGS
from runs import make_run

from mijnlieff.cluster import atlas, count, dry_run, label, prove, solve
from mijnlieff.cluster.executors.on_ray.link import DriverProcess
from mijnlieff.jobs import Solve
from mijnlieff.results import read_run
from mijnlieff.results.data import ATLASES, PROOFS

pytestmark = pytest.mark.usefixtures("coarse_counts")


@pytest.fixture(autouse=True)
def with_no_ray_and_no_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(DriverProcess, "open", lambda _: pytest.fail("Ray was started"))
    yield
    assert not (tmp_path / "runs").exists()


def test_the_ranges_hold_what_the_shipped_runs_cost_and_are_centred_on_it():
    node_errors = []  # Each error is a run's cost divided by the middle of its range.
    hour_errors = []
    for path in [*PROOFS, *ATLASES.values()]:
        run = read_run(path)
        if path in PROOFS:
            guess = dry_run(prove, run.job.game, every_move=run.job.every_move)
        else:
            guess = dry_run(atlas, run.job.boards, run.job.depth)
        nodes = sum(run.table["nodes"].to_pylist())
        hours = sum(run.table["seconds"].to_pylist()) / 3600
        width = 900 if "mnk" in path.stem else 25
        for cost, (low, high), errors in (nodes, guess.nodes, node_errors), (hours, guess.core_hours, hour_errors):
            assert low < cost < high, path.stem
            assert high / low == pytest.approx(width, rel=1e-3), path.stem
            errors.append(cost / geometric_mean([low, high]))
        assert 1 / 5 < node_errors[-1] < 5, path.stem  # An m,n,k game's wide range would hold a poor guess too.
        assert guess.subtrees == (None if path in PROOFS else run.expected), path.stem
    assert 0.8 < geometric_mean(node_errors) < 1.25
    assert 0.8 < geometric_mean(hour_errors) < 1.25


def test_it_counts_what_is_stored_and_changes_nothing(tmp_path):
    make_run(tmp_path / "part", Solve((SMALL,), "", 2), stop_after=30)
    before = sorted(tmp_path.rglob("*"))
    new, part = (answer("solve", *SMALL_FLAGS, "--out", out, "--dry-run") for out in ("new", "part"))
    assert set(new) == {"subtrees", "reused", "nodes", "core_hours", "worker_mb", "most_cores"}
    assert (new["reused"], part["reused"]) == (0, 30) and 0 < part["nodes"][1] < new["nodes"][1]
    assert "holds another run" in mijnlieff("solve", "--out", "part", "--dry-run", status=2).stderr
    assert sorted(tmp_path.rglob("*")) == before
    assert solve(SMALL, out="part", executor="threads").expected == new["subtrees"]
    assert dry_run(solve, SMALL, out="part").nodes == (0, 0)


def test_every_job_has_it():
    for job in ("solve", "prove", "count", "atlas"):
        assert "rough guesses" in mijnlieff(job, *SMALL_FLAGS, "--address", "127.0.0.1:1", "--dry-run").stdout
    assert dry_run(count, SMALL).subtrees == count(SMALL, out="count", executor="threads").expected
    assert dry_run(prove, read_run(PROOFS[0]).job.game, shipped=True).nodes == (0, 0)


def test_it_says_how_many_cores_a_cluster_would_be_asked_for():
    def most_cores(*args):
        return answer(*args, "--dry-run")["most_cores"]

    large = "prove", "--layout", "5x5", "--hand", "pusher=3,straight=3,diagonal=3,puller=3"
    cluster = "--address", "127.0.0.1:1"
    assert most_cores(*large) is None
    assert most_cores(*large, *cluster) == 1024
    assert most_cores(*large, *cluster, "--workers", 300) == 300
    assert most_cores("solve", *SMALL_FLAGS, *cluster, "--workers", 300) == 1
    assert "up to 1,024, or the cluster's maximum" in mijnlieff(*large, *cluster, "--dry-run").stdout


def test_the_warning_before_a_long_search_gives_the_dry_runs_guess(monkeypatch, tmp_path):
    def interrupt(*_, **__):
        raise KeyboardInterrupt

    monkeypatch.setattr("mijnlieff.cluster.loop._Dispatch._submit", interrupt)
    monkeypatch.setattr("mijnlieff.cli.analyse.analyse_in_stages", interrupt)
    large = "--layout", "5x5", "--hand", "pusher=3,straight=3,diagonal=3,puller=2"
    running = "--executor", "threads", "--out"
    alike = {
        ("prove",): [("prove", *running, "proof"), ("analyse", "--brief")],
        ("solve", "--depth", 1): [("solve", "--depth", 1, *running, "solve"), ("analyse",)],
    }
    for job, searches in alike.items():
        hours = re.search("core-hours left +(.*)", mijnlieff(*job, *large, "--dry-run").stdout)[1].strip()
        for search in searches:
            assert f"a rough guess is {hours} core-hours" in mijnlieff(*search, *large, status=130).stderr, search


def test_random_positions_are_not_all_drawn(monkeypatch):
    monkeypatch.setattr("mijnlieff.cluster.jobs._DRY_RUN_SAMPLE", 100)
    few, many = (answer("label", "--random", count, "--dry-run") for count in (100, 10_000_000))
    assert many["subtrees"] == 10_000_000 and many["core_hours"][1] == pytest.approx(100_000 * few["core_hours"][1])
    label(random=150, out="labels", executor="threads")
    assert dry_run(label, random=150, out="labels")[:3] == (150, 150, (0, 0))
    assert "another list" in mijnlieff("label", "--random", 200, "--out", "labels", "--dry-run", status=2).stderr
