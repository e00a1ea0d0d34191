import pytest
from commands import answer, mijnlieff
from games import SMALL, SMALL_FLAGS
from runs import make_run

from mijnlieff.cluster import atlas, count, dry_run, prove, solve
from mijnlieff.cluster.executors.on_ray.link import DriverProcess
from mijnlieff.jobs import Solve
from mijnlieff.results import read_run
from mijnlieff.results.data import ATLASES, PROOFS


@pytest.fixture(autouse=True)
def with_no_ray_and_no_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(DriverProcess, "open", lambda _: pytest.fail("Ray was started"))
    yield
    assert not (tmp_path / "runs").exists()


@pytest.mark.parametrize("path", [*PROOFS, *ATLASES.values()], ids=lambda path: path.stem)
def test_the_ranges_hold_what_the_shipped_runs_cost(path):
    run = read_run(path)
    guess = dry_run(prove, *run.job.boards) if path in PROOFS else dry_run(atlas, run.job.boards, run.job.depth)
    assert (
        guess.nodes[0]
        < sum(row.nodes for row in run.subtrees)
        < guess.nodes[1]
        < (901 if "mnk" in path.stem else 26) * guess.nodes[0]
    )
    assert guess.core_hours[0] < sum(row.seconds for row in run.subtrees) / 3600 < guess.core_hours[1]
    assert guess.subtrees == (None if path in PROOFS else run.expected)


def test_it_counts_what_is_stored_and_changes_nothing(tmp_path):
    make_run(tmp_path / "part", Solve((SMALL,), "", 2), stop_after=30)
    before = sorted(tmp_path.rglob("*"))
    new, part = (answer("solve", *SMALL_FLAGS, "--out", out, "--dry-run") for out in ("new", "part"))
    assert set(new) == {"subtrees", "reused", "nodes", "core_hours", "worker_mb"}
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
