"""The benchmarks still run, on workloads made small, and their ratios are the right way up."""

import json
import os
import sys
from random import Random
from unittest import mock

import pytest
from games import SMALL_FLAGS

from benchmarks import check_simulation, commands, five_in_a_row, peers, proofs, searches, simulate_proof, simulation
from benchmarks.__main__ import main
from benchmarks.recording import Recording
from benchmarks.summary import as_text, ratios
from mijnlieff import Rules
from mijnlieff.cli.main import command_parser
from mijnlieff.cluster.tasks import Worker
from mijnlieff.games import make_game
from mijnlieff.jobs.prove import Probing
from mijnlieff.jobs.task import Task
from mijnlieff.proof.probe import Question

NODE_SIGNATURE = 9_912_792  # It changes with the search, and with nothing else.
SEARCHES = {"who_wins": {"seconds": 2}, "middle_5x5": {"nodes_per_second": 3}, "opening": {"nodes_per_second": 6}}
TIMED = {name: args for _, group in commands.TIMED for name, args in group.items()}


@pytest.mark.slow
def test_the_node_signature_and_a_peers_figures(monkeypatch, tmp_path, capsys):
    monkeypatch.setattr(searches, "REPEATS", 1)
    peer = tmp_path / "peer"
    peer.write_text("#!/bin/sh\nsleep 0.2; echo Analysed 7 games in 0 seconds\n")
    peer.chmod(0o755)
    main(["--quick", "--peer", str(peer), "--json"])
    results = json.loads(capsys.readouterr().out)
    assert results["signature"] == NODE_SIGNATURE
    assert results["peer"]["morley"]["games"] == 7
    assert results["peer"]["morley"]["seconds"] >= 0.2


@pytest.mark.parametrize("flag", ["--peer", "--baseline"])
def test_a_missing_program_is_refused(flag, capsys):
    with pytest.raises(SystemExit, match="2"):
        main([flag, "missing"])
    assert f"{flag}: missing is not an executable file" in capsys.readouterr().err


def test_every_timed_command_is_valid():
    groups = [commands.WARM_UPS, TIMED.values(), commands.BASELINE_COMMANDS.values(), proofs.SHORT_PROOF.values()]
    for name, *args in (command for group in groups for command in group):
        assert command_parser(name).parse_intermixed_args([*args, "--json"]).json


@pytest.mark.slow
def test_a_command_reports_its_costs():
    [figures] = commands.time_in_turn({"solve": ["solve", *SMALL_FLAGS, *commands.ON_THREADS]}, rounds=1).values()
    assert figures["subtrees"] == 72
    assert 0 <= figures["search_seconds"] < figures["seconds"]
    assert figures["peak_mb"] > 10


@pytest.mark.slow
def test_label_and_match_are_timed_beside_analyse(monkeypatch):
    monkeypatch.setattr(commands, "LABELLED_POSITIONS", 20)
    monkeypatch.setattr(commands, "ANALYSED_POSITIONS", 5)
    monkeypatch.setattr(commands, "MATCH_GAMES", 1)
    monkeypatch.setattr(commands, "ON_RAY", commands.ON_THREADS)
    assert [figures["rows"] for figures in commands.time_bulk().values()] == [5, 20, 20, 20, 156]


def test_the_baseline_keeps_each_sides_least_time(monkeypatch):
    seconds = {sys.executable: iter([3, 1, 2]), "other": iter([5, 6, 4])}

    def run_timed(command, **_):
        if command[2] == "benchmarks.searches":
            return json.dumps({"margin": {"seconds": next(seconds[command[0]])}}), {}
        return "{}", {"seconds": 7}

    monkeypatch.setattr(commands, "run_timed", run_timed)
    section = commands.time_baseline("other")
    assert section["margin"] == {"ours": 1, "baseline": 4}
    assert list(section) == ["margin", "first_analyse", "solve", "count", "prove"]


@pytest.mark.slow
def test_open_spiel_is_timed_or_bounded():
    if not os.environ.get("CI"):
        pytest.importorskip("pyspiel", reason="needs the bench extra")
    assert peers.time_open_spiel(sizes=(3, 3, 3))["finished"]
    bounded = peers.time_open_spiel(limit=0.2)
    assert not bounded["finished"]
    assert bounded["seconds"] >= 0.2


@pytest.mark.ray
def test_proofs_are_timed_on_real_and_simulated_cores(monkeypatch):
    monkeypatch.setattr(proofs, "SMALL_PROOF", Rules().parse("pusher@a1"))
    monkeypatch.setattr(proofs, "LARGE_PROOF", Rules().parse("straight@a1 pusher@c1"))
    monkeypatch.setattr(proofs, "DRIVER_ROWS", (100, 300))
    monkeypatch.setattr(proofs, "SHORT_PROOF", {})
    monkeypatch.setattr(simulation, "INSTANT_TASKS", 100)
    sections = proofs.time_proofs()
    assert [figures["margin"] for figures in sections["small_proof"].values()] == [-1, -1, -1]
    assert all(figures["ms"] > 0 for figures in sections["overheads"].values())
    assert sections["driver"]["300 rows"]["rows"] >= 300


def test_a_shipped_proofs_job_is_simulated_and_called_a_simulation(monkeypatch, capsys, tmp_path):
    monkeypatch.setattr(simulate_proof, "measure_overheads", lambda: simulation.Overheads(0, 0, 0))
    monkeypatch.setattr(simulate_proof, "measure_node_rate", lambda _: 10)
    monkeypatch.setattr(simulate_proof, "simulate", lambda *_: {"margin": 0, "seconds": 2})
    monkeypatch.setattr(simulate_proof, "gc", mock.Mock())
    simulate_proof.main(["5x4-ten", "8", "--one-core-nodes", "140", "--recordings", str(tmp_path)])
    assert "SIMULATED: 7 times as fast as one core's 14 s." in capsys.readouterr().out
    with pytest.raises(SystemExit, match="one is wrong"):
        simulate_proof.main(["5x5-twelve", "8", "--recordings", str(tmp_path)])


def test_a_recording_replays_what_a_worker_finds_and_searches_only_what_it_lacks(tmp_path):
    def task(budget):
        lines = [f"straight@a1 straight@d1 {tile}@d2" for tile in ("pusher", "straight", "puller")]
        return Task(Probing, Rules(), None, lines, [Question(0, budget, enough=True)] * len(lines))

    def found(results):
        return [(each.outcome, each.answer, each.nodes) for each in results]

    real = found(each.value for each in Worker().run(task(10**6)).results)
    first = Recording(tmp_path / "probes.parquet")
    [outgrown] = first.run(task(300))
    assert outgrown.outcome == "outgrown" and found(first.run(task(10**6))) == real and len(real) == 3
    first.save()
    again = Recording(tmp_path / "probes.parquet")
    assert found(again.run(task(10**7))) == real
    assert found(again.run(task(real[0][2]))) == real[:1]  # No probe starts once the budget is spent.
    [cut_short] = again.run(task(real[0][2] - 1))
    assert (cut_short.answer, cut_short.saved, again.searched_nodes) == (None, outgrown.saved, 0)


@pytest.mark.ray
def test_workers_that_sleep_for_the_recorded_times_give_the_simulations_margin(monkeypatch):
    monkeypatch.setattr(check_simulation, "measure_overheads", lambda: simulation.Overheads(0, 0, 0))
    section = check_simulation.check(Rules().parse("straight@a1 straight@d1"), 2, 500_000, Recording())
    real = section["real Ray"]
    assert {figures["margin"] for figures in section.values()} == {-1}
    assert real["seconds"] >= real["needed_nodes"] / 500_000 / 2


@pytest.mark.parametrize(
    ("moves", "wanted"),
    [
        ("a1 a8 b1 b8 c1 c8 d1 d8", {"e1"}),  # It wins rather than blocks.
        ("a1 a8 b1 b8 c1 h5 d1", {"e1"}),
        ("c4 a8 d4 h8 e4 a1", {"b4", "f4"}),  # Either makes an open four.
    ],
)
def test_the_opponent_at_five_in_a_row_makes_and_blocks_threats(moves, wanted):
    position = make_game("mnk:8,8,5").parse(moves)
    assert {five_in_a_row.threatening_move(position, Random(seed)) for seed in range(10)} <= wanted


def test_the_games_of_five_in_a_row_are_tallied_and_a_loss_fails(capsys):
    five_in_a_row.main(["--game", "tictactoe", "--games", "4"])
    printed = capsys.readouterr()
    assert printed.err.count("Game ") == 4
    assert "lost as" not in printed.err
    with pytest.raises(SystemExit, match="1"):  # The first player wins 4,4,3 with double threats alone.
        five_in_a_row.main(["--game", "mnk:4,4,3", "--games", "2"])
    errors = capsys.readouterr().err
    assert "Game 0, won as the first player" in errors
    assert "Game 1, lost as the second player" in errors


def test_each_ratio_is_how_many_times_as_fast():
    timed = {name: {"seconds": 7, "search_seconds": 5} for name in [*TIMED, "first_solve"]}
    timed["count_one_worker"] = {"search_seconds": 10}
    sections = {
        "searches": SEARCHES | {"mnk_4_4_4": {"seconds": 0.5}},
        "variants": {"standard_4x4": {"nodes_per_second": 10}, "knight_4x4": {"nodes_per_second": 9}},
        "peer": {"morley": {"seconds": 70}},
        "mnk_peer": {"open_spiel": {"seconds": 120, "finished": False}},
        "commands": timed,
        "baseline": {"prove": {"ours": 2, "baseline": 3}},
        "bulk": {
            "analyse_lines": {"rows_per_second": 10},
            "label_one_core": {"rows_per_second": 80},
            "label_two_threads": {"rows_per_second": 140},
            "label": {"rows_per_second": 120},
            "match": {"seconds": 35},
        },
        "small_proof": {"sequential": {"seconds": 12}, "2 real cores": {"seconds": 8}},
        "large_proof": {"sequential": {"seconds": 24}, "64 SIMULATED cores": {"seconds": 0.5}},
        "short_proof": {"prove": {"seconds": 5, "ray_seconds": 3}, "analyse": {"seconds": 1}},
    }
    expected = {
        "who wins, the search on one core, against Morley's solver": 35,
        "solve, against Morley's solver": 10,
        "count's search on one core, against Morley's solver": 7,
        "match, against Morley's solver": 2,
        "nodes a second in 5×5 middle games, against 4×4 openings": 0.5,
        "4×4 tic-tac-toe, against OpenSpiel (a lower bound, as it did not finish)": 240,
        "prove, against the baseline": 1.5,
        "nodes a second with knight tiles on 4x4, against the usual": 0.9,
        "count's search, on every core against one": 2,
        "label on one core, against analyse -": 8,
        "label on two threads, against one": 1.75,
        "prove's search on 2 real cores, against the sequential search": 1.5,
        "prove's search on 64 SIMULATED cores, against the sequential search": 48,
        "a short prove without Ray's start, against analyse --brief": 0.5,
    }
    assert expected.items() <= ratios(sections).items()
    assert ["prove", "2", "3"] in map(str.split, as_text(sections).splitlines())
