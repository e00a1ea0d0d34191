"""Proofs, by the real plan and loop. Their tasks are made tiny, so that small games need many."""

import contextlib
import random
from collections import Counter

import pytest
from commands import THREADS, answer, mijnlieff
from games import SMALL, SMALL_FLAGS, random_rules, random_wide_rules
from runs import add_rows, make_proof, repeated_probes

from benchmarks.simulation import Overheads, SimulatedExecutor
from mijnlieff import InputError, MnkRules, Rules, analyse
from mijnlieff.cluster import prove, verify
from mijnlieff.core.bounds import Bounds
from mijnlieff.jobs.tree import Tree
from mijnlieff.results import read_run

OPENING = Rules().parse("straight@a1 pusher@c1")


def seeded_position(seed):
    rng = random.Random(seed)
    mnk = MnkRules(*rng.choice([(4, 4, 3), (4, 4, 4), (5, 4, 4), (5, 5, 4), (6, 4, 4)]))
    position = [random_rules(rng), random_wide_rules(rng), mnk][seed % 3].start()
    while position.effort() > 0.004 or (len(position.moves) < 2 and not position.is_over):
        position = position.play(rng.choice(position.legal_moves()))
    return position


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(24))
def test_it_equals_analyse_and_every_stored_bound_is_true(seed, tmp_path):
    position = seeded_position(seed)
    run, analysis = make_proof(tmp_path, position, 150, workers=1 + seed % 4), analyse(position)
    assert (run.margin, run.at_least, run.at_most, run.winner) == (*[analysis.margin] * 3, analysis.winner)
    assert run.tree().best_move in (analysis.best or [None])
    for row in random.Random(seed).sample(run.subtrees, min(len(run.subtrees), 200)):
        assert not row.bounds.contradicts(Bounds(*[position.rules.parse(row.moves).margin()] * 2)), row
    assert not repeated_probes(run)
    assert Tree(position, [row for row in run.subtrees if row.needed]).margin(position) == run.margin


def test_a_probe_that_outgrows_its_budget_is_split_and_keeps_what_it_proved(tmp_path):
    run = make_proof(tmp_path, OPENING, 2000, patience=0.5)
    outcomes = Counter(row.outcome for row in run.subtrees)
    assert outcomes["outgrown"] and outcomes["saved"] and run.margin == OPENING.margin()
    assert max(row.nodes for row in run.subtrees) < 10_000  # An endgame that has begun is finished.
    for row in run.subtrees:
        assert not row.bounds.contradicts(Bounds(*[OPENING.rules.parse(row.moves).margin()] * 2)), row
    assert {row.moves for row in run.subtrees if row.outcome == "outgrown"} <= {
        row.moves for row in run.subtrees if row.outcome == "split"
    }


def test_needless_work_is_stopped_and_told_apart(tmp_path):
    run = make_proof(tmp_path, OPENING, 3000, executor=SimulatedExecutor(64, Overheads(0, 0, 0), node_rate=20_000))
    stopped = [row for row in run.subtrees if row.outcome == "stopped"]
    assert stopped and not any(row.needed or row.at_least or row.at_most for row in stopped)
    assert run.margin == OPENING.margin()


def test_it_resumes_with_any_workers_and_repeats_no_stored_probe(tmp_path):
    kept = []
    for rows, workers in ((20, 3), (60, 1), (100, 2)):
        run = make_proof(tmp_path, OPENING, 1000, workers=workers, stop_after=rows)
        assert not run.is_finished and set(kept) < set(run.subtrees)
        kept = run.subtrees
    run = prove(OPENING, out=tmp_path, executor="threads")
    assert (run.margin, run.cost.reused) == (OPENING.margin(), len(kept))
    assert set(kept) < {row._replace(needed=None) for row in run.subtrees} and not repeated_probes(run)
    assert read_run(tmp_path) == run == prove(OPENING, out=tmp_path)


def test_a_resumed_proof_shows_all_its_nodes(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr("mijnlieff.display.status.QUIET_SECONDS", 0)
    nodes = sum(row.nodes for row in make_proof(tmp_path, OPENING, 1000, stop_after=40).subtrees)
    prove(OPENING, out=tmp_path, executor="threads")
    assert nodes and f", {nodes:,} nodes" in capsys.readouterr().err.splitlines()[0]


def test_a_finished_game_needs_no_search(tmp_path):
    facts = answer("prove", "a1 a2 b1 b2 c1", "--game", "tictactoe", "--out", tmp_path)
    assert (facts["margin"], facts["subtrees"], facts["ray_seconds"], facts["best_move"]) == (1, 0, 0, None)
    assert "the first player wins" in mijnlieff("compare", tmp_path).stdout
    mijnlieff("report", tmp_path)


@pytest.mark.slow
def test_contradicting_rows_are_a_loud_error(tmp_path):
    run = make_proof(tmp_path, SMALL.start(), 50, stop_after=10)
    row = next(row for row in run.subtrees if row.outcome == "answered")
    opposite = Bounds.of_answer(row.asked, row.at_least is None)
    add_rows(tmp_path, [row._replace(winner=opposite.winner, **opposite._asdict())])
    for command in (["compare", tmp_path], ["report", tmp_path], ["prove", *SMALL_FLAGS, *THREADS, "--out", tmp_path]):
        assert f"CONTRADICT each other: after {row.moves!r}" in mijnlieff(*command, status=1).stderr


@pytest.mark.slow
def test_compare_reads_it_finished_or_not_and_checks_it_against_a_solve(tmp_path):
    make_proof(tmp_path / "part", Rules().start(), 30_000, stop_after=150)
    facts = answer("compare", tmp_path / "part")
    assert (facts["finished"], facts["margin"], facts["at_least"], len(facts["openings"])) == (False, None, None, 8)
    assert any(each["at_most"] == -1 for each in facts["openings"])
    settled = sum(each["at_most"] == -1 for each in facts["openings"])
    assert f"unfinished: it has settled {settled} of 8 first moves" in mijnlieff("compare", tmp_path / "part").stdout

    facts = answer("prove", *THREADS, "--out", tmp_path / "part")
    assert [facts[key] for key in ("margin", "at_least", "at_most", "winner")] == [-1, -1, -1, "second"]
    printed = mijnlieff("compare", tmp_path / "part").stdout
    assert f"A best move: {facts['best_move']}. The proof needed" in printed and "wins by at least 1 line" in printed
    answer("solve", "--depth", 1, *THREADS, "--out", tmp_path / "solve")
    facts = answer("compare", tmp_path / "part", tmp_path / "solve")
    assert (facts["checked"], facts["disagreements"]) == (9, [])


def test_more_simulated_cores_give_the_answer_sooner(tmp_path):
    def seconds(cores):
        with contextlib.closing(SimulatedExecutor(cores, Overheads(0, 0, 0), node_rate=20_000)) as executor:
            make_proof(tmp_path / str(cores), Rules().start(), 20_000, executor=executor)
            return executor.now, executor.busy_seconds

    (alone, work), (together, more_work) = seconds(1), seconds(8)
    assert alone >= work and 8 * together >= more_work and together < alone / 2


def test_results_are_taken_in_while_a_large_cluster_is_still_being_filled(tmp_path):
    calls = []

    class Watched(SimulatedExecutor):
        def submit(self, task):
            calls.append("submit")
            super().submit(task)

        def next_result(self, timeout):
            calls.append("result")
            return super().next_result(timeout)

    assert (
        make_proof(tmp_path, OPENING, 300, executor=Watched(1024, Overheads(0, 0, 0), 1e7)).margin == OPENING.margin()
    )
    assert calls.count("submit") > 100 and calls.index("result") < 100


@pytest.mark.parametrize("rules", [Rules("4x3"), Rules("xxx/xxx/xxx", "pusher=1,puller=2"), MnkRules(4, 4, 3)], ids=str)
def test_every_move_gets_its_exact_margin_also_from_an_earlier_proof(rules, tmp_path):
    quietly = {"executor": "threads", "progress": False}
    plain = prove(rules, out=tmp_path / "plain", **quietly)
    for name, book in ("afresh", None), ("further", plain.path):
        run = read_run(prove(rules, out=tmp_path / name, every_move=True, book=book, **quietly).path)
        margins = {move: run.tree().margin(rules.parse(move)) for move in rules.start().legal_moves()}
        assert margins == {option.move: option.margin for option in analyse(rules).options}
        assert run.is_finished and verify(run.path, sample=20, progress=False).margin == plain.margin
    with pytest.raises(InputError, match="every_move"):
        prove(rules, out=plain.path, every_move=True, **quietly)
