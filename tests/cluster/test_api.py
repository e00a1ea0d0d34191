"""The jobs as functions, inside a program that has a life of its own."""

import os
import re
import signal
import subprocess
import sys
import tempfile
import threading
from pathlib import Path

import psutil
import pyarrow.parquet as pq
import pytest
from commands import answer
from games import SMALL
from processes import alive, descendants
from runs import without_timing

from mijnlieff import InputError, MnkRules, ablation, census, choose_move
from mijnlieff.cluster import atlas, count, shipped_atlas, solve, verify
from mijnlieff.cluster.executors.on_ray.environment import environment_for
from mijnlieff.cluster.progress import Progress
from mijnlieff.core.players import winner_of
from mijnlieff.games import GAME_SETTINGS
from mijnlieff.results import compare_runs, read_run, write_book, write_certificate, write_report
from mijnlieff.results.data import ATLASES

pytestmark = pytest.mark.usefixtures("coarse_counts")


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_a_run_says_what_it_proves():
    start = SMALL.parse("puller@a1")
    run = solve(start, depth=1, executor="threads")
    assert (run.margin, run.winner, run.is_finished) == (start.margin(), winner_of(start.margin()), True)
    assert run.path.parent == Path("runs") and read_run(run.path) == run
    assert run.table.equals(pq.read_table(run.path / "subtrees.parquet"))
    assert solve(start, depth="auto", out=str(run.path)).table.equals(run.table)

    counted = count(SMALL, executor="threads")
    assert (counted.margin, counted.winner, counted.games) == (None, "draw", sum(counted.table["games"].to_pylist()))

    boards = atlas([SMALL, MnkRules(4, 3, 3), SMALL], executor="threads")
    assert (boards.margin, boards.winner, boards.margins) == (None, None, {SMALL: 0, MnkRules(4, 3, 3): 1})


def test_an_interrupted_call_says_how_to_go_on_and_its_run_can_be_read(monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt) as raised:
        patch.setattr(Progress, "advance", lambda *_: signal.raise_signal(signal.SIGINT))
        solve(SMALL, out="part", executor="threads")
    assert f"call again with out='{Path.cwd() / 'part'}'" in raised.value.__notes__[0]
    part = read_run("part")
    assert (part.is_finished, part.margin) == (False, None) and part.table.num_rows > 0
    assert solve(SMALL, out="part", executor="threads").cost.reused == part.table.num_rows


def test_a_notebook_gets_a_bar_unless_it_declines(monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "ipykernel", object())
    solve(MnkRules(), executor="threads")
    assert re.search(r"\r +0%\|.*\| 0 of 12 subtrees", capsys.readouterr().err)
    solve(MnkRules(), executor="threads", progress=False)
    assert capsys.readouterr().err == ""


@pytest.mark.parametrize(
    ("call", "complaint"),
    [
        (lambda: solve(3), "start: expected a position, rules, or moves, not int 3"),
        (lambda: solve(dict), "start: expected a position, rules, or moves, not type"),
        (lambda: solve(depth=1.5), "depth: expected a whole number from 0 up, or 'auto', not float 1.5"),
        (lambda: solve(depth=-1), "depth: -1 should be"),
        (lambda: solve(workers=True), "workers: True should be"),
        (lambda: solve(out=3), "out: expected the path of a folder"),
        (lambda: solve(address=("127.0.0.1", 1)), "address: expected HOST:PORT as text, not tuple"),
        (lambda: solve(executor=None), "executor: expected 'ray' or 'threads'"),
        (lambda: count(SMALL.parse("pusher@a1")), "rules: expected rules, not Position"),
        (lambda: atlas("ring"), "boards: expected rules for each board, not str 'ring'"),
        (lambda: atlas([]), "boards: there are none"),
        (lambda: read_run(None), "path: expected the path of a run"),
    ],
)
def test_a_wrong_argument_is_named(call, complaint):
    with pytest.raises(InputError, match=re.escape(complaint)):
        call()
    assert not Path("runs").exists()


@pytest.mark.ray
def test_calls_on_a_private_ray_equal_those_on_threads_and_leave_the_caller_alone():
    def state():
        handlers = [signal.getsignal(number) for number in signal.Signals]
        return dict(os.environ), handlers, "ray" in sys.modules

    before, others, children = state(), set(descendants(psutil.Process())), []
    timer = threading.Timer(0.5, lambda: children.append(psutil.Popen(["sleep", "300"])))
    timer.start()
    for job in (solve, count):
        assert without_timing(job(SMALL, workers=1)) == without_timing(job(SMALL, executor="threads"))
    timer.join()
    assert alive(children)
    children[0].kill()
    children[0].wait()
    assert state() == before and set(descendants(psutil.Process())) <= others


@pytest.mark.ray
def test_a_programs_own_ray_is_used_and_left_running():
    program = """
import ray
from mijnlieff import MnkRules
from mijnlieff.cluster import solve
from mijnlieff.cluster.executors.on_ray.link import DriverProcess
from mijnlieff.cluster.executors.on_ray.shortcuts import take_shortcuts
take_shortcuts()  # This spares the dashboard and the agents.
ray.init("local", num_cpus=1, include_dashboard=False, object_store_memory=100 << 20)
DriverProcess.open = None
rows = [solve(MnkRules(), depth=depth).table.num_rows for depth in (1, 2)]
print(rows, ray.get(ray.remote(lambda: "alive").remote()))
"""
    with tempfile.TemporaryDirectory(dir="/tmp") as scratch:
        environment = environment_for(None, Path(scratch))  # This keeps that Ray on loopback.
        printed = subprocess.check_output([sys.executable, "-c", program], env=environment, text=True, timeout=200)
    assert printed.splitlines()[-1] == "[3, 12] alive"


def test_what_each_command_does_a_function_does():
    run = solve(SMALL, out="run", executor="threads")
    assert compare_runs(run, first_move="push a1") == answer("compare", "run", "--first-move", "pusher@a1")
    assert compare_runs("run", run, depth=2) == answer("compare", "run", "run", "--depth", 2)
    assert write_report(run) == Path.cwd() / "run-report.html" and write_book(run, "book.parquet") > run.expected
    assert write_certificate(SMALL, "proof.xz").margin == verify("proof.xz").margin == run.margin
    assert verify("run", sample=2)[:4] == (run.margin, False, run.expected - 2, "independent")
    assert census(MnkRules()).games == 255_168 and {row.margin for row in ablation(MnkRules())} == {0}
    assert choose_move(MnkRules().parse("a1 b1 a2 b2"), seed=1) == ("a3", False)
    assert len(shipped_atlas("cross", "atlas").margins) == 60


def test_a_setting_that_is_newer_than_a_stored_atlas_does_not_damage_it(monkeypatch):
    monkeypatch.setitem(GAME_SETTINGS, "komi", "")
    assert read_run(ATLASES["cross"]).is_finished
