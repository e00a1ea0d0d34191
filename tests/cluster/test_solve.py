"""`solve`, `count` and `atlas`: the full runs against the reference, and small ones against a sequential search."""

import json
import os
import re
import subprocess
from collections import Counter
from dataclasses import replace
from itertools import pairwise

import plain_rules
import pyarrow.parquet as pq
import pytest
from commands import COMMAND, THREADS, answer, mijnlieff
from games import SMALL, plain_start, reference
from runs import make_run, without_timing

from mijnlieff import MijnlieffError, Position, Rules
from mijnlieff.cluster import count, solve
from mijnlieff.cluster.executors.interface import Capacity
from mijnlieff.cluster.executors.threads import ThreadExecutor
from mijnlieff.cluster.task_queue import TaskQueue
from mijnlieff.cluster.tasks import Worker
from mijnlieff.games import make_game
from mijnlieff.games.mijnlieff.search.searcher import MarginSearcher
from mijnlieff.games.mijnlieff.walk.order import square_order
from mijnlieff.jobs import Atlas, Count, Solve
from mijnlieff.jobs.split import auto_depth, split
from mijnlieff.jobs.task import Done, Timed
from mijnlieff.results.store.reader import read_run
from mijnlieff.results.store.tables import no_rows

# Gaps force passes from the first move on, and some games end after two moves.
AWKWARD = Rules("xxx.x/x.x..", "pusher=1,diagonal=2")


def begun(job):
    plan = job.plan()
    plan.begin(no_rows(job), lambda: None)
    return plan


def test_the_standard_solve(standard_solve):
    facts, run = standard_solve
    assert (facts["margin"], facts["winner"], facts["subtrees"], facts["reused"]) == (-1, "second", 156, 0)
    assert 0 < facts["worker_mb"] < 500
    tree, openings = run.tree(), Counter()
    for row in reference("first-moves"):
        position = Position.parse(row["move"])
        margins = [tree.margin(position.play(reply)) for reply in position.legal_moves()]
        openings.update(margins)
        found = tree.margin(position), len(margins), sum(margin < 0 for margin in margins)
        assert found == (int(row["margin"]), int(row["replies"]), int(row["winning_replies"]))
    assert openings == {-2: 2, -1: 18, 0: 90, 1: 77, 2: 5}


def test_the_standard_solves_file(standard_solve):
    facts, run = standard_solve
    table = pq.read_table(run.path / "subtrees.parquet")
    assert (
        " ".join(table.column_names) == "moves first_move reply margin winner copies nodes games started seconds host"
    )
    assert (sum(table["copies"].to_pylist()), sum(table["nodes"].to_pylist())) == (1152, facts["nodes"])
    assert {move[-2:] for move in table["first_move"].to_pylist()} == {"a1", "b1"}
    stored = json.loads(table.schema.metadata[b"mijnlieff"])
    assert (stored["format"], stored["rules"], stored["settings"]["depth"]) == (1, [Rules().settings()], 2)


def test_what_solve_prints(standard_solve):
    printed = mijnlieff("solve", "--out", standard_solve[1].path).stdout
    assert printed.startswith("With perfect play: the second player wins by 1 line.\n")
    assert re.search(r"straight@a1 +the second player wins by 1 line +2 of 24: straight@d1 straight@a4\n", printed)
    assert printed.endswith("subtrees.parquet\n")


@pytest.mark.ray
def test_the_published_count(tmp_path):
    facts = answer("count", "--out", tmp_path)
    assert (facts["games"], facts["winner"], facts["matches_published"]) == (1_132_845_697, "second", True)
    assert facts["first_moves"] == {row["move"]: int(row["games"]) for row in reference("first-moves")}
    assert 0 < facts["worker_mb"] < 500
    run = read_run(tmp_path)
    entered = Counter(first for first, _ in {(row.first_move, row.reply) for row in run.subtrees})
    assert entered == {row["move"]: int(row["counted_replies"]) for row in reference("first-moves")}
    assert {row.margin for row in run.subtrees} == {None}
    assert max(row.games for row in run.subtrees) < 0.02 * facts["games"]
    assert (facts["positions"], facts["first_move_positions"]["pusher@a1"]) == (2_890_554_151, 54_086_839)
    assert sum(facts["first_move_positions"].values()) == facts["positions"] - 1
    assert list(facts["first_move_positions"]) == list(facts["first_moves"])
    printed = " ".join(mijnlieff("count", "--out", tmp_path).stdout.split())
    assert "1,132,845,697 games, which equals" in printed and "they are not all possible games" in printed
    assert "It visits 2,890,554,151 positions." in printed


def assert_equals_a_sequential_solve(tmp_path, depth, *flags):
    rules = Rules("xxxx/xxxx/xxxx", "pusher=2,straight=2,puller=2")
    game = ["pusher@a1", "--layout", rules.layout, "--hand", rules.hand]
    facts = answer("solve", *game, "--depth", depth, *flags, "--out", tmp_path / "parallel")
    sequential = make_run(tmp_path / "alone", Solve((rules,), "pusher@a1", depth))
    assert without_timing(read_run(facts["out"])) == without_timing(sequential)
    assert facts["margin"] == rules.parse("pusher@a1").margin()


@pytest.mark.parametrize(("depth", "workers"), [(1, 3), (3, 2)])
def test_a_solve_on_threads_equals_a_sequential_one(tmp_path, depth, workers):
    assert_equals_a_sequential_solve(tmp_path, depth, *THREADS, "--workers", workers)


@pytest.mark.ray
def test_a_solve_at_ray_address_equals_a_sequential_one_and_workers_caps_the_tasks_in_flight(on_cluster, tmp_path):
    assert_equals_a_sequential_solve(tmp_path, 3, "--workers", 1)
    rows = sorted(read_run(tmp_path / "parallel").subtrees, key=lambda row: row.started)
    assert all(row.host == "one" for row in rows)
    assert all((later.started - row.started).total_seconds() > row.seconds - 1e-3 for row, later in pairwise(rows))


@pytest.mark.parametrize("depth", range(8))
def test_folding_minds_passes_and_games_that_end_above_the_split(tmp_path, depth):
    run = make_run(tmp_path, Solve((AWKWARD,), "", depth))
    tree, level = run.tree(), [(AWKWARD.start(), plain_start(AWKWARD))]
    for _ in range(depth):
        assert [tree.margin(position) for position, _ in level] == [plain_rules.minimax(plain) for _, plain in level]
        level = [
            each
            for position, plain in level
            for each in [(position.play(move), child) for move, child in plain_rules.children(plain).items()]
            or [(position, plain)]
        ]
    assert sum(row.copies for row in run.subtrees) == len(level)


@pytest.mark.parametrize("enough", [2, 30, 10**6])
def test_a_split_count_equals_the_sequential_search(enough, tmp_path, monkeypatch):
    order = [AWKWARD.board.names[square] for square in square_order(AWKWARD.masks)]
    monkeypatch.setattr("mijnlieff.jobs.count.ENOUGH_SUBTREES", enough)
    run = count(AWKWARD, tmp_path, executor="threads")
    facts = run.job.summary(run).facts
    assert (facts["games"], facts["positions"]) == plain_rules.walk(plain_start(AWKWARD), order)[1:]


@pytest.mark.slow
def test_a_walk_that_disagrees_with_the_solver_is_an_error(tmp_path, monkeypatch):
    monkeypatch.setattr("mijnlieff.jobs.count.ENOUGH_SUBTREES", 200)
    rows = make_run(tmp_path, Count((SMALL,))).subtrees
    plan = begun(Count((SMALL,)))
    plan.finish({SMALL: rows})
    with pytest.raises(MijnlieffError, match="DISAGREE"):
        plan.finish({SMALL: [row._replace(winner="first") for row in rows]})
    monkeypatch.setattr(MarginSearcher, "winner", lambda *_: "second")
    with pytest.raises(MijnlieffError, match=r"the solver \(second\) DISAGREE on who wins after '\w+@"):
        make_run(tmp_path / "again", Count((SMALL,)))


def test_many_tiny_subtrees_share_tasks_and_large_ones_start_first(monkeypatch):
    (leaf,) = split([SMALL.start()], 0)
    efforts = {str(number): 30 if number == 7000 else 1e-3 for number in range(10_000)}
    leaves = [leaf._replace(moves=moves, effort=effort) for moves, effort in efforts.items()]
    monkeypatch.setattr("mijnlieff.jobs.listed.split", lambda *_: leaves)
    plan = begun(Solve((SMALL,), "", 1))
    monkeypatch.setattr(plan, "learn", lambda *_: None)
    queue = TaskQueue(plan)
    tasks = []
    while task := queue.next_task(2):
        tasks.append(task.lines)
        queue.record(task, Done([Timed(None, 0, efforts[line], "") for line in task.lines]))
    assert len(tasks) < 100 and tasks[0] == ["7000"] and len(tasks[1]) > 10 * len(tasks[-2])
    assert sorted(line for lines in tasks for line in lines) == sorted(efforts)


def test_auto_depth_grows_with_the_cluster():
    assert [auto_depth([Position()], cores) for cores in (2, 8, 64, 512, 10**6)] == [2, 2, 3, 4, 4]


def test_an_atlas_of_listed_rules(tmp_path):
    (tmp_path / "plus.txt").write_bytes(b". # .\r\n# # #\r\n. # .\r\n")
    (tmp_path / "atlas.toml").write_text(
        'layouts = ["xxx.x/x.x..", "plus.txt"]\nhand = "pusher=1,diagonal=2"\ngaps = ["block", "cross"]'
    )
    facts = answer("atlas", "--config", tmp_path / "atlas.toml", "--depth", 1, *THREADS, "--out", tmp_path / "run")
    games = [
        replace(AWKWARD, layout=layout, gaps=gaps)
        for layout in (AWKWARD.layout, ".x./xxx/.x.")
        for gaps in ("block", "cross")
    ]
    assert [(board["layout"], board["gaps"], board["margin"]) for board in facts["boards"]] == [
        (game.layout, game.gaps, plain_rules.minimax(plain_start(game))) for game in games
    ]
    columns = ["game", "layout", "hand", "gaps", "opening", "reach", "moves"]
    assert pq.read_table(tmp_path / "run").column_names[:7] == columns
    assert without_timing(read_run(tmp_path / "run")) == without_timing(
        make_run(tmp_path / "alone", Atlas(tuple(games), "", 1))
    )


@pytest.mark.ray
def test_tic_tac_toe_solves_on_ray_with_a_progress_bar(on_cluster, tmp_path):
    screen, terminal = os.openpty()
    pytest.importorskip("termios").tcsetwinsize(terminal, (24, 80))
    command = [*COMMAND, "solve", "--game", "tictactoe", "--workers", "1", "--json"]
    facts = json.loads(subprocess.check_output(command, stderr=terminal, cwd=tmp_path))
    assert (facts["margin"], facts["subtrees"]) == (0, 12)
    assert re.search(r"0%\|.*\| 0 of 12 subtrees", os.read(screen, 65536).decode())
    assert (tmp_path / facts["out"] / "subtrees.parquet").exists()


def test_progress_gives_a_guess_the_time_left_the_nodes_and_the_bounds(tmp_path, monkeypatch, capsys):
    for name in ("display.status.QUIET", "display.status.LINE", "cluster.progress.QUIET"):
        monkeypatch.setattr(f"mijnlieff.{name}_SECONDS", 0)
    monkeypatch.setattr(Position, "effort", lambda _: 3600)
    monkeypatch.setattr(ThreadExecutor, "capacity", lambda _: Capacity(1, window=1))  # Results then come singly.
    run = solve(SMALL, 1, tmp_path, workers=1, executor="threads")
    warning, *statuses = capsys.readouterr().err.splitlines()
    assert "a rough guess is 1.6 to 40 core-hours" in warning
    assert statuses[0] == "0 of 8 subtrees: no bound is proved yet"
    assert f"8 of 8 subtrees, {sum(row.nodes for row in run.subtrees):,} nodes" in statuses[-1]
    after_one = (
        r"1 of 8 subtrees, [\d,]+ nodes, about \d+ s left: the (first player can't lose|second player can't win)"
    )
    assert any(re.match(after_one, status) for status in statuses) and statuses[-1].endswith(": a draw")


@pytest.mark.parametrize(("moves", "depth", "rows"), [("a1 a2 b1 b2 c1", 2, 1), ("a1 a2 b1 b2", 1, 5)])
def test_finished_games_are_subtrees_though_they_take_no_effort(tmp_path, moves, depth, rows):
    run = make_run(tmp_path, Solve((make_game("tictactoe"),), moves, depth))
    assert (run.margin, len(run.subtrees)) == (1, rows)


def test_the_cores_that_a_job_asks_for_follow_the_work_left(monkeypatch):
    monkeypatch.setattr(type(SMALL.start()), "effort", lambda _: 10)
    plan = begun(Solve((SMALL,), "", 1))
    asked = []
    while batch := plan.next_batch(0, 0):
        asked.append(plan.useful_cores)
        plan.record(batch, Worker().run(batch.task))
    assert asked == [4, 4, 3, 3, 2, 2, 1, 1]


def test_the_rest_of_a_task_that_was_cut_short_is_searched_later():
    plan = begun(Solve((SMALL,), "", 3))
    queue = TaskQueue(plan)
    worker = Worker()
    cuts = 0
    while task := queue.next_task(1):
        done = worker.run(task)
        cuts += len(done.results) > 5
        queue.record(task, done._replace(results=done.results[:5]))
    assert cuts and plan.is_done and plan.size == plan.expected and plan.bounds().margin == 0


def test_a_task_that_ends_its_worker_is_halved_until_its_bad_position_is_named():
    plan = begun(Solve((SMALL,), "", 3))
    queue = TaskQueue(plan)
    worker = Worker()
    bad = None
    with pytest.raises(MijnlieffError, match="keeps failing: it crashed") as raised:
        while task := queue.next_task(1):
            bad = bad or (task.lines[6] if len(task.lines) > 10 else None)
            if bad in task.lines:
                queue.retry(task, MijnlieffError("it crashed"))
            else:
                queue.record(task, worker.run(task))
    assert repr(bad) in str(raised.value)
