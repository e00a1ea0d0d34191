"""Both executors keep the promises of their interface."""

import contextlib
import copy
import re
import signal
import sys
import time
from dataclasses import replace

import pytest
from commands import THREADS, mijnlieff
from games import SMALL

from mijnlieff import MnkRules, Rules
from mijnlieff.cluster.executors import make_executor
from mijnlieff.cluster.tasks import Worker
from mijnlieff.jobs.count import Walking
from mijnlieff.jobs.prove import Probing
from mijnlieff.jobs.solve import Solving
from mijnlieff.jobs.task import Task
from mijnlieff.proof.probe import Question

ENDLESS = [
    Task(Solving, MnkRules(12, 4, 4), 1, ["a1"] * 1000, [None] * 1000),
    Task(Solving, Rules(), 0.0001, [""] * 1000, [None] * 1000),
    Task(Walking, Rules(), None, ["diagonal@b1"] * 1000, [None] * 1000),
    Task(Probing, MnkRules(12, 4, 4), 1, ["a1"] * 2, [Question(1, 10**12, True)] * 2),
]


def result_of(executor, seconds):
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        if result := executor.next_result(0.05):
            return result
    return None


@pytest.mark.parametrize("name", ["threads", pytest.param("ray", marks=pytest.mark.ray)])
def test_a_running_task_can_be_stopped_and_its_core_used_again(name, request):
    handler = signal.signal(signal.SIGINT, signal.SIG_IGN)  # A shell's background job ignores it too.
    request.addfinalizer(lambda: signal.signal(signal.SIGINT, handler))
    with contextlib.closing(make_executor(name, "local", 1)) as executor:
        assert executor.capacity().cores == 1
        for endless in ENDLESS:
            position = endless.game.start()
            while position.effort() > 1e-4 and not position.play(position.legal_moves()[0]).is_over:
                position = position.play(position.legal_moves()[0])
            quick, waiting = (replace(endless, lines=[" ".join(position.moves)]) for _ in range(2))
            executor.submit(quick)
            first = result_of(executor, 120)  # The first task loads the kernel.
            executor.submit(endless)
            assert result_of(executor, 0.3) is None
            executor.submit(waiting)
            executor.stop(waiting)
            executor.stop(endless)
            stopped = {each.task: each.done for each in (result_of(executor, 10), result_of(executor, 10))}
            assert set(stopped) == {waiting, endless} and len(stopped[endless].results) < len(endless.lines)
            if endless.routine is Probing:  # It reports its work, though it found nothing.
                (probed,) = stopped[endless].results
                assert probed.value.outcome == "stopped" and probed.value.nodes
            executor.submit(quick)
            again = result_of(executor, 10)
            assert again.task is first.task is quick
            before, after = (each.done.results[0].value for each in (first, again))
            if endless.routine is Probing:  # An m,n,k game's probes keep their table, so their work may differ.
                assert (after.outcome, after.answer) == ("answered", before.answer)
            else:
                assert after == before
        executor.submit(Task(Solving, SMALL, None, ["pusher@z9"], [None]))
        assert "subtree 'pusher@z9' failed on" in str(result_of(executor, 60).error)


def test_an_error_that_escapes_a_thread_is_its_tasks_result(monkeypatch):
    monkeypatch.setattr(Worker, "run", lambda *_: sys.exit(3))
    with contextlib.closing(make_executor("threads", None, 1)) as executor:
        executor.submit(ENDLESS[0])
        assert str(result_of(executor, 10).error) == "SystemExit: 3"


def test_a_proofs_task_that_keeps_ending_its_worker_names_its_subtree(monkeypatch, tmp_path):
    monkeypatch.setattr(Worker, "run", lambda *_: sys.exit(3))
    two_replies = ["pusher@a1", "--layout", "xxxx", "--hand", "pusher=2", "--depth", 0]
    message = mijnlieff("prove", *two_replies, *THREADS, "--workers", 1, "--out", tmp_path, status=1).stderr
    assert re.search(r"subtree 'pusher@a1 \S+' keeps failing: SystemExit: 3", message)


def test_a_worker_derives_a_games_masks_once_and_not_for_each_copy_that_arrives():
    assert copy.deepcopy(SMALL) is copy.deepcopy(SMALL) == SMALL
    worker, tasks = Worker(), [copy.deepcopy(Task(Solving, MnkRules(), 1, ["a1"], [None])) for _ in range(2)]
    first, second = (worker.run(task).results[0].value for task in tasks)
    assert first == second and ["masks" in vars(task.game) for task in tasks] == [True, False]
