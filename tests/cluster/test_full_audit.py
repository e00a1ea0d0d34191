"""`verify RUN --all`: that it passes what is true, and that it can fail."""

import contextlib
import hashlib
import io
import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from commands import THREADS, answer, mijnlieff
from edited_runs import edited_run
from games import SMALL
from paths import DATA
from runs import CtrlC, make_proof, make_run

import mijnlieff as package
from mijnlieff import MijnlieffError, MnkRules, Rules, analyse
from mijnlieff.cluster import audit, dry_run, verify
from mijnlieff.cluster.jobs import audit_job
from mijnlieff.core.searcher import Estimate
from mijnlieff.games.mijnlieff.search.searcher import MarginSearcher
from mijnlieff.jobs import Atlas, Count, Solve
from mijnlieff.jobs import audit as audit_plan
from mijnlieff.jobs.audit import AuditPlan
from mijnlieff.results import opening_book, read_run, write_book
from mijnlieff.results.data import PROOFS

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("coarse_counts")]

OPENING = Rules().parse("straight@a1 pusher@c1")
RING = Rules("xxx/x.x/xxx", "pusher=2,diagonal=1/straight=2,puller=2", "cross", "anywhere")


def in_full(run, out):
    return audit(run, out, executor="threads", progress=False)


def fails(run, out):
    return " ".join(mijnlieff("verify", run, "--all", *THREADS, "--out", out, status=1).stderr.split())


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture(scope="module")
def proof(tmp_path_factory):
    return make_proof(tmp_path_factory.mktemp("proof"), OPENING, 5000)


def test_without_hints_the_first_engine_is_never_started(tmp_path, monkeypatch):
    run = make_run(tmp_path / "run", Solve((SMALL,), "", 0))
    monkeypatch.setattr(Rules, "searcher", None)
    monkeypatch.setattr(AuditPlan, "longest_task", 1e-4)
    found = audit(run, tmp_path / "audit", hints=False, executor="threads", progress=False)
    assert (found.complete, found.margin, found.details["hints"]) == (True, run.margin, False)
    assert any(row.outcome == "split" and row.asked is not None for row in found.run.subtrees)
    with pytest.raises(MijnlieffError, match="hints: False there, True here"):
        in_full(run, tmp_path / "audit")
    assert "--no-hints goes with --all" in mijnlieff("verify", run.path, "--no-hints", status=2).stderr
    with pytest.raises(MijnlieffError, match="only Mijnlieff has a second engine"):
        audit(make_run(tmp_path / "mnk", Solve((MnkRules(),), "", 1)), tmp_path / "other", hints=False)


@pytest.mark.ray
def test_a_proof_is_checked_on_ray_and_is_left_as_it_was(on_cluster, proof, tmp_path):
    before = contents(proof.path)
    facts = answer("verify", proof.path, "--all", "--out", tmp_path)
    found = [facts[key] for key in ("verified", "complete", "engine", "rows_trusted", "margin", "reused")]
    assert found == [True, True, "independent", 0, proof.margin, 0] and contents(proof.path) == before
    assert facts["sha256"] == hashlib.sha256(*before.values()).hexdigest()
    assert facts["rows_searched"] == sum(row.outcome in ("answered", "saved") for row in proof.subtrees)
    own = read_run(tmp_path)
    assert (own.is_finished, own.margin, len(own.subtrees)) == (True, proof.margin, facts["subtrees"])
    again = mijnlieff("verify", proof.path, "--all", "--out", tmp_path).stdout
    assert again.startswith(f"This audit searched nothing: it took every row, {own.size:,} in all,")
    assert "margin" in answer("compare", tmp_path)


@pytest.mark.parametrize(
    ("job", "stop_after", "is_complete", "engine"),
    [
        (Solve((SMALL,), "", 2), None, True, "independent"),
        (Solve((SMALL,), "", 2), 30, True, "independent"),
        (Solve((Rules(),), "DS../.s.D/.pdd/.P.S last=a4", 1), None, True, "independent"),
        (Atlas((SMALL, RING), "", 1), None, True, "independent"),
        (Atlas((SMALL, MnkRules()), "", 1), None, True, "same"),
        (Count((SMALL,)), None, False, "independent"),
    ],
)
def test_every_kind_of_sound_run_passes(tmp_path, job, stop_after, is_complete, engine):
    run = make_run(tmp_path / "run", job, stop_after=stop_after)
    found = in_full(run, tmp_path / "audit")
    assert (found.complete, found.engine, found.margin) == (is_complete, engine, run.margin)
    assert found.details["rows_searched"] == len(run.subtrees) and found.details["finished"] == run.is_finished
    assert isinstance(job, Count) or read_run(tmp_path / "audit").margins == run.margins


def test_an_unfinished_run_is_not_announced_as_verified(tmp_path):
    printed = mijnlieff("verify", DATA / "format-1" / "unfinished", "--all", *THREADS, "--out", tmp_path).stdout
    assert printed.startswith("No fault was found.") and "It is unfinished" in " ".join(printed.split())


def test_a_game_with_no_second_engine_says_so(tmp_path):
    run = make_proof(tmp_path / "run", MnkRules(4, 3, 3).start(), 10)
    printed = mijnlieff("verify", run.path, "--all", *THREADS, "--out", tmp_path / "audit").stdout
    assert "The same search was used" in printed and "two engines" not in printed


@pytest.mark.parametrize("way", ["guessed", "outgrown", "misguided"])
def test_a_large_row_is_split_and_a_stopped_audit_resumes(tmp_path, monkeypatch, way):
    run = make_run(tmp_path / "run", Solve((Rules(),), "" if way == "outgrown" else OPENING.text, 0))
    monkeypatch.setattr(AuditPlan, *(("patience", 0) if way == "outgrown" else ("longest_task", 5e-4)))
    if way == "misguided":
        worst_first = lambda _, position, target: dict.fromkeys(position.legal_moves()[::-1], Estimate())  # noqa: E731
        monkeypatch.setattr(MarginSearcher, "estimates", worst_first)
    with monkeypatch.context() as stopping, pytest.raises(KeyboardInterrupt):
        stopping.setattr("mijnlieff.cluster.loop.Progress", lambda **_: CtrlC(2))
        in_full(run, tmp_path / "audit")
    kept = read_run(tmp_path / "audit")
    assert not kept.is_finished and dry_run(audit, run, tmp_path / "audit").reused == len(kept.subtrees)
    found = in_full(run, tmp_path / "audit")
    rows = found.run.subtrees
    assert found.complete and found.run.margin == run.margin and set(kept.subtrees) < set(rows)
    assert found.rows_reused == kept.size and found.searches == sum(
        row.is_search for row in set(rows) - set(kept.subtrees)
    )
    assert any(row.outcome == "split" and row.asked is not None for row in rows)
    answered = [(row.moves, row.asked) for row in rows if row.outcome == "answered"]
    assert len(answered) == len(set(answered))


def test_splitting_a_row_leaves_the_guess_of_the_work_as_it_was():
    job = audit_job(next(file for file in PROOFS if file.stem == "5x5-twelve"))
    plan = job.plan()
    plan.begin({job.game: []}, lambda: None)
    effort = plan.effort_left
    for _ in range(20):
        plan.next_batch(20, 0)
    (rows,) = plan.take_new_rows().values()
    assert any(row.outcome == "split" and row.asked is not None for row in rows)
    assert plan.effort_left == pytest.approx(effort)


def test_a_plan_that_skips_a_move_is_caught(tmp_path, monkeypatch):
    run = make_run(tmp_path / "run", Solve((Rules(),), OPENING.text, 0))
    guesses_after = audit_plan.guesses_after
    monkeypatch.setattr(AuditPlan, "longest_task", 2e-3)
    monkeypatch.setattr(audit_plan, "guesses_after", lambda *args: list(guesses_after(*args))[:-1])
    with pytest.raises(MijnlieffError, match="don't prove"):
        in_full(run, tmp_path / "audit")
    assert not read_run(tmp_path / "audit").is_finished


def test_a_forged_bound_that_only_a_search_can_expose_is_caught(proof, tmp_path):
    def forge(row):
        """Raise the row's lower bound past its margin. Return whether the checks that take no search still pass."""
        bound = Rules().parse(row.moves).margin() + 1
        forged = row._replace(asked=bound, at_least=bound, winner="first" if bound > 0 else None)
        edited_run(proof.path, tmp_path, lambda each: forged if each == row else each)
        with contextlib.suppress(MijnlieffError):
            return verify(tmp_path, sample=0, progress=False).margin == proof.margin

    row = next(row for row in proof.subtrees if row.needed and row.at_least is not None and forge(row))
    for _ in range(2):  # A resumed audit remembers.
        message = fails(tmp_path, tmp_path / "audit")
        assert f"NOT verified: a row says that after {row.moves!r}" in message
        assert "That is FALSE: the second engine proves" in message


@pytest.mark.parametrize("is_finished", [True, False])
def test_an_audit_that_takes_every_row_from_its_folder_says_so_first_and_is_not_complete(tmp_path, is_finished):
    run = make_run(tmp_path / "run", Solve((SMALL,), "", 1))
    fresh = in_full(run, tmp_path / "audit")
    assert (fresh.rows_reused, fresh.searches, fresh.complete) == (0, 2 * run.size, True)
    printed, facts, found = (copy_of(fresh.run, tmp_path / name, is_finished) for name in "abc")
    first, *rest = mijnlieff("verify", run.path, "--all", *THREADS, "--out", printed).stdout.splitlines()
    assert first == f"This audit searched nothing: it took every row, {fresh.run.size} in all, on trust from {printed}."
    assert "Verified" not in str(rest) and "Searched again" not in str(rest)
    facts = answer("verify", run.path, "--all", *THREADS, "--out", facts)
    found = in_full(run, found)
    expected = {"rows_reused": fresh.run.size, "searches": 0, "complete": False, "rows_trusted": run.size}
    assert {key: facts[key] for key in expected} == {key: getattr(found, key) for key in expected} == expected
    assert facts["rows_searched"] == 0


def copy_of(own, folder, is_finished):
    """Write an audit's rows to another folder, as one file or as the single part of an unfinished run."""
    if is_finished:
        return shutil.copytree(own.path, folder)
    data = (own.path / "subtrees.parquet").read_bytes()
    description = json.loads(pq.read_metadata(own.path / "subtrees.parquet").metadata[b"mijnlieff"])
    (folder / "parts").mkdir(parents=True)
    (folder / "run.json").write_text(json.dumps(description | {"subtrees": 0}))
    sink = io.BytesIO()
    pq.write_table(pq.read_table(io.BytesIO(data)).replace_schema_metadata(), sink)
    (folder / "parts" / f"{hashlib.sha256(sink.getvalue()).hexdigest()[:24]}.parquet").write_bytes(sink.getvalue())
    return folder


def test_a_resumed_audit_first_says_how_many_rows_it_took_and_how_many_it_searched(tmp_path):
    stored = read_run(shutil.copytree(DATA / "format-1" / "unfinished-audit", tmp_path / "audit"))
    printed = mijnlieff("verify", DATA / "format-1" / "proof", "--all", *THREADS, "--out", stored.path).stdout
    new = sum(row.is_search for row in set(read_run(stored.path).subtrees) - set(stored.subtrees))
    assert printed.startswith(
        f"This audit took {stored.size} rows on trust from {stored.path}, and searched {new} more now.\n"
    )


def test_a_disagreement_names_the_position_and_both_answers(tmp_path):
    run = make_run(tmp_path / "run", Solve((SMALL,), "", 1))
    row = next(row for row in run.subtrees if row.margin == 0)
    edited_run(run.path, tmp_path, lambda each: each._replace(margin=-1, winner="second") if each == row else each)
    for _ in range(2):  # A resumed audit remembers.
        message = fails(tmp_path, tmp_path / "audit")
        assert f"after {row.moves!r} the second player wins by at least 1 line" in message
        assert "the second engine proves that the first player can't lose" in message


def test_one_dropped_row_is_caught(proof, tmp_path):
    lost = next(row for row in proof.subtrees if row.needed and row.outcome == "answered")
    edited_run(proof.path, tmp_path, lambda row: None if row == lost else row)
    assert "NOT verified" in fails(tmp_path, tmp_path / "audit") and not (tmp_path / "audit").exists()


def test_a_move_that_the_first_engines_rules_forget_is_caught(tmp_path, monkeypatch):
    legal_moves = type(OPENING).legal_moves
    monkeypatch.setattr(type(OPENING), "legal_moves", lambda position: legal_moves(position)[:-1])
    run = make_run(tmp_path / "run", Solve((Rules(),), OPENING.text, 1))
    assert run.is_finished and "don't prove" in fails(run.path, tmp_path / "audit")


def test_a_fault_planted_in_a_cut_is_caught(tmp_path):
    """The faulty copy solves, and then audits itself. Its source differs, so the cache keeps its code apart."""
    ignore = shutil.ignore_patterns("__pycache__", "proofs")
    shutil.copytree(Path(package.__file__).parent, tmp_path / "mijnlieff", ignore=ignore)
    for name in ("cli", "cluster", "results"):
        source = Path(sys.modules[f"mijnlieff.{name}"].__file__).parent
        shutil.copytree(source, tmp_path / "mijnlieff" / name, ignore=ignore, dirs_exist_ok=True)
    cuts = tmp_path / "mijnlieff/games/mijnlieff/search/kernels/cuts.py"
    before, after = cuts.read_text().split("if to_gain > room(")
    cuts.write_text(f"{before}if to_gain >= room({after}")

    def faulty(*args):
        command = [sys.executable, "-m", "mijnlieff.cli", *args, *THREADS]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)

    assert faulty("solve", OPENING.text, "--depth", "2", "--out", "run").returncode == 0
    done = faulty("verify", "run", "--all")
    assert done.returncode == 1 and "That is FALSE: the second engine proves" in done.stderr


@pytest.fixture(scope="module")
def book(tmp_path_factory):
    folder = tmp_path_factory.mktemp("book")
    write_book(make_run(folder / "run", Solve((SMALL,), "", 2)), folder / "book.parquet")
    return folder / "book.parquet"


def test_a_sound_book_passes(book, tmp_path):
    assert answer("verify", book, "--sample", 3)["rows_searched"] == 3
    assert in_full(book, tmp_path / "audit")[:4] == (0, True, 0, "independent")


def test_a_book_that_is_written_again_is_read_again(book, tmp_path):
    file = shutil.copy(book, tmp_path)
    assert opening_book(file).rules == SMALL
    write_book(make_run(tmp_path / "run", Solve((MnkRules(),), "", 1)), file)
    assert opening_book(file).rules == MnkRules()
    with pytest.raises(TypeError, match="give rules as rules="):
        opening_book(SMALL)


def a_slip(row):
    """Return a whole game from the row's position whose first move gives ground."""
    position = SMALL.parse(row["moves"])
    worst = analyse(position).options[-1]
    assert worst.margin != row["margin"]
    return " ".join([worst.move, *analyse(position.play(worst.move)).line])


@pytest.mark.parametrize(
    ("edit", "depth", "message"),
    [
        (lambda rows: rows[-1].update(margin=rows[-1]["margin"] + 1), 2, "FALSE|don't prove"),
        (lambda rows: rows[1].update(margin=rows[1]["margin"] + 1), 2, "don't prove"),
        (lambda rows: rows[1].update(line=rows[1]["line"].rpartition(" ")[0]), 2, "stops before the game does"),
        (lambda rows: rows[1].update(line=a_slip(rows[1])), 2, "FALSE"),
        (lambda rows: rows[1].update(line=None), 2, "has no line"),
        (lambda rows: rows.pop(), 2, "has no row after"),
        (lambda rows: rows.pop(0), 2, "has no row at the start"),
        (lambda rows: rows.clear(), 2, "the book is empty"),
        (lambda rows: None, 3, "has no line"),
        (lambda rows: None, 1, "is not up to 1 moves"),
        (lambda rows: None, -1, "must be at least 1"),
    ],
)
def test_a_faulty_book_fails(book, tmp_path, edit, depth, message):
    table = pq.read_table(book)
    rows = table.to_pylist()
    edit(rows)
    description = json.loads(pq.read_metadata(book).metadata[b"mijnlieff"]) | {"settings": {"depth": depth}}
    schema = table.schema.with_metadata({"mijnlieff": json.dumps(description)})
    pq.write_table(pa.Table.from_pylist(rows, schema), tmp_path / "book.parquet")
    assert re.search(f"NOT verified.*({message})", fails(tmp_path / "book.parquet", tmp_path / "audit"))


def test_an_audits_folder_serves_only_the_file_that_it_began_on(proof, tmp_path):
    run = make_run(tmp_path / "run", Solve((Rules(),), OPENING.text, 0))
    in_full(run, tmp_path / "audit")
    assert "sha256" in mijnlieff("verify", proof.path, "--all", "--out", tmp_path / "audit", status=2).stderr
    assert "never changed" in mijnlieff("verify", run.path, "--all", "--out", run.path, status=2).stderr
    assert "goes with --all" in mijnlieff("verify", run.path, "--out", tmp_path / "other", status=2).stderr


def test_a_finished_audit_that_has_lost_an_answer_does_not_pass(tmp_path):
    run = make_run(tmp_path / "run", Solve((SMALL,), "", 1))
    last = in_full(run, tmp_path / "audit").run.subtrees[-1]
    nothing = {"outcome": "outgrown", "at_least": None, "at_most": None, "winner": None}
    edited_run(tmp_path / "audit", tmp_path / "audit", lambda row: row._replace(**nothing) if row == last else row)
    assert "don't prove" in fails(run.path, tmp_path / "audit")


@pytest.mark.parametrize("name", ["finished", "unfinished-proof"])
def test_an_audit_has_a_dry_run(name):
    assert dry_run(audit, DATA / "format-1" / name).nodes[1] > 0
