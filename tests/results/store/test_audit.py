"""`verify RUN`, and the reader's view of rows that are not the right ones."""

import json
import random
import shutil
import subprocess

import pyarrow as pa
import pyarrow.dataset
import pyarrow.parquet as pq
import pytest
from commands import COMMAND, THREADS, answer, mijnlieff
from edited_runs import edited_run
from games import SMALL, random_rules
from paths import DATA
from runs import make_proof, make_run

from mijnlieff import MnkRules, Rules
from mijnlieff.cluster import prove, solve, verify
from mijnlieff.core.bounds import Bounds
from mijnlieff.jobs import Atlas, Count, Solve
from mijnlieff.proof.audit import AuditFailed, Claim, Coverage
from mijnlieff.proof.referee import Referee
from mijnlieff.results import read_run
from mijnlieff.results.store.files import UNFINISHED_SUFFIX

pytestmark = pytest.mark.usefixtures("coarse_counts")

OPENING = Rules().parse("straight@a1 pusher@c1")


@pytest.mark.parametrize("stop_after", [None, 30])
@pytest.mark.parametrize("job", [Solve((SMALL,), "", 2), Count((SMALL,)), Atlas((SMALL, MnkRules()), "", 2)])
def test_every_kind_of_sound_run_passes(tmp_path, job, stop_after):
    if stop_after and isinstance(job, Atlas):
        job = Atlas((SMALL,), "", 2)
    run = make_run(tmp_path, job, stop_after=stop_after)
    found = verify(run.path, sample=25).details
    assert found["rows_searched"] == min(25, found["rows_used"]) and (found["claims"] or stop_after)


def test_it_says_what_it_checked_and_what_it_trusted(tmp_path):
    run = make_proof(tmp_path, OPENING, 1000)
    printed = " ".join(mijnlieff("verify", tmp_path, "--sample", 7, "--seed", 3).stdout.split())
    facts = answer("verify", tmp_path)
    assert (facts["verified"], facts["margin"], facts["rows_searched"]) == (True, run.margin, facts["rows_used"])
    assert {"nodes", "seconds"} < set(facts["unchecked_columns"]) and "Not checked: the columns" in printed
    rows = len(run.subtrees)
    assert (facts["complete"], facts["engine"], facts["rows_trusted"]) == (
        False,
        "independent",
        rows - facts["rows_used"],
    )
    assert printed.startswith(
        f"Searched again: 7 of the run's {rows:,} rows, chosen by seed 3. "
        f"Taken on trust: {rows - 7:,}, of which the result rests on {facts['rows_used'] - 7:,}."
    )


def test_a_false_row_is_found_when_it_is_sampled(tmp_path):
    run = make_run(tmp_path / "run", Solve((SMALL,), "", 1))
    edited_run(run.path, tmp_path, lambda row: row._replace(margin=3, winner="first"))
    assert "That is FALSE" in mijnlieff("verify", tmp_path, "--sample", 1, status=1).stderr
    facts, printed = answer("verify", tmp_path, "--sample", 0), mijnlieff("verify", tmp_path, "--sample", 0).stdout
    assert (facts["verified"], facts["complete"], facts["rows_trusted"]) == (True, False, 8)
    assert printed.startswith("Searched again: 0 of the run's 8 rows") and "passed" not in printed


@pytest.mark.parametrize("is_proof", [True, False])
def test_a_finished_file_that_is_short_of_a_row_fails(tmp_path, is_proof):
    run = (
        make_proof(tmp_path / "run", OPENING, 1000) if is_proof else make_run(tmp_path / "run", Solve((SMALL,), "", 1))
    )
    lost = next(row for row in run.subtrees if row.needed is not False and row.is_search)
    edited_run(run.path, tmp_path, lambda row: None if row == lost else row)
    assert f"finished with {run.expected:,} rows, and has only" in mijnlieff("verify", tmp_path, status=1).stderr
    assert "This run is damaged: it finished with" in mijnlieff("compare", tmp_path).stdout


def rewritten(sample, folder, edit):
    """Copy a stored sample, with its list of rows passed to `edit`, and its description kept in step."""
    file = DATA / "format-1" / sample / "subtrees.parquet"
    table = pq.read_table(file)
    rows = table.to_pylist()
    edit(rows)
    description = json.loads(pq.read_metadata(file).metadata[b"mijnlieff"]) | {"subtrees": len(rows)}
    schema = table.schema.with_metadata({"mijnlieff": json.dumps(description)})
    pq.write_table(pa.Table.from_pylist(rows, schema), folder / "run.parquet")
    return folder / "run.parquet"


def refusal(run, folder):
    """Return the message with which both a sample and a full audit refuse the run."""
    message = mijnlieff("verify", run, "--sample", 0, status=1).stderr
    assert mijnlieff("verify", run, "--all", *THREADS, "--out", folder / "audit", status=1).stderr == message
    return message


@pytest.mark.parametrize("sample", ["finished", "proof", "audit"])
@pytest.mark.parametrize(("column", "value"), [("first_move", "puller@z9"), ("reply", "puller@z9"), ("copies", 99)])
def test_a_false_cell_is_named(tmp_path, sample, column, value):
    assert answer("verify", rewritten(sample, tmp_path, lambda rows: None), "--sample", 0)["verified"]
    run = rewritten(sample, tmp_path, lambda rows: rows[-1].update({column: value}))
    assert f"has {column} {value!r}, which should be" in refusal(run, tmp_path)


@pytest.mark.parametrize(("right", "wrong"), [(True, False), (False, True), (True, None)])
def test_a_false_needed_cell_is_named(tmp_path, right, wrong):
    def edit(rows):
        next(row for row in rows if row["needed"] is right and row["outcome"] != "split")["needed"] = wrong

    assert f"has needed {wrong}, which should be {right}" in refusal(rewritten("proof", tmp_path, edit), tmp_path)


def test_a_true_row_that_is_not_one_of_the_jobs_subtrees_is_named(tmp_path):
    margin = read_run(DATA / "format-1" / "finished").margin
    start = {"moves": "", "first_move": None, "reply": None, "copies": 1, "margin": margin}
    start["winner"] = Bounds(margin, margin).winner
    run = rewritten("finished", tmp_path, lambda rows: rows.append(rows[0] | start))
    assert "the row at the start is not one of the run's subtrees" in refusal(run, tmp_path)


def test_a_finished_solve_must_have_a_row_for_each_order_of_moves(tmp_path):
    run = solve(MnkRules(), 3, tmp_path / "run", executor="threads", progress=False)
    lost = next(row for row in run.subtrees if row.moves == "a1 b2 b1")
    file = edited_run(run.path, tmp_path, lambda row: None if row == lost else row) / "subtrees.parquet"
    description = json.loads(pq.read_metadata(file).metadata[b"mijnlieff"]) | {"subtrees": run.size - 1}
    pq.write_table(pq.read_table(file).replace_schema_metadata({"mijnlieff": json.dumps(description)}), file)
    assert "has no row after 'a1 b2 b1'" in refusal(file, tmp_path)


def test_a_run_that_states_nothing_is_not_vouched_for(tmp_path):
    empty = make_run(tmp_path / "empty", Solve((SMALL,), "", 1), stop_after=0)
    over = make_run(tmp_path / "over", Solve((MnkRules(),), "a1 b1 a2 b2 a3", 0))
    for run in (empty, over):
        assert "nothing to verify" in refusal(run.path, tmp_path)
    assert "NOT verified" in refusal(rewritten("finished", tmp_path, list.clear), tmp_path)


@pytest.mark.parametrize("seed", range(4))
def test_the_cells_of_sound_runs_pass_under_any_rules(tmp_path, seed):
    rules = random_rules(random.Random(seed))
    for job in (solve, prove):
        run = job(rules, 2, tmp_path / job.__name__, executor="threads", progress=False)
        assert verify(run, sample=0, progress=False).margin == run.margin


def test_a_run_may_come_through_a_pipe():
    data = (DATA / "format-1" / "proof" / "subtrees.parquet").read_bytes()
    for args in (["verify", "-", "--sample", "0"], ["compare", "/dev/stdin"]):
        assert json.loads(subprocess.check_output([*COMMAND, *args, "--json"], input=data))["margin"] == 0


def test_a_claim_needs_every_move_of_the_player_that_it_goes_against():
    game = MnkRules()
    facts = [Claim(game, move, Bounds(0, 0)) for move in ("a1", "b1", "b2")]
    Coverage(Referee(game), facts, [""]).require(Claim(game, "", Bounds(0, 0)))
    Coverage(Referee(game), facts[:1], [""]).require(Claim(game, "", Bounds(0, None)))
    for some, claim in ((facts[:2], Bounds(None, 0)), (facts, Bounds(1, None)), (facts, Bounds(None, -1))):
        with pytest.raises(AuditFailed, match="don't prove"):
            Coverage(Referee(game), some, [""]).require(Claim(game, "", claim))


def test_a_finished_file_that_has_lost_a_needed_row_does_not_pass(tmp_path):
    run = make_proof(tmp_path / "run", OPENING, 1000)
    lost = next(row for row in run.subtrees if row.needed and row.outcome == "answered")
    nothing = {"outcome": "stopped", "at_least": None, "at_most": None, "winner": None}
    edited_run(run.path, tmp_path, lambda row: row._replace(**nothing) if row == lost else row)
    assert not read_run(tmp_path).is_finished
    assert "don't cover" in mijnlieff("verify", tmp_path, status=1).stderr


def test_rows_that_stand_twice_are_damage_and_twins_do_not_finish_a_run(tmp_path):
    assert "two of its rows have the same moves" in mijnlieff("compare", DATA / "rows-twice.parquet", status=2).stderr
    run = make_run(tmp_path / "run", Solve((MnkRules(),), "", 1))
    edited_run(run.path, tmp_path, lambda row: row._replace(moves="c3") if row.moves == "b2" else row)
    assert "unfinished: its rows don't cover every move" in mijnlieff("compare", tmp_path).stdout


def test_other_programs_can_read_the_parts_while_one_is_being_written(tmp_path):
    shutil.copytree(DATA / "format-1" / "unfinished", tmp_path / "run")
    (tmp_path / "run" / "parts" / f".next.parquet{UNFINISHED_SUFFIX}").write_bytes(b"PAR1")
    assert pyarrow.dataset.dataset(tmp_path / "run" / "parts").count_rows() == 5
