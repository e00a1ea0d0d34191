"""What version 0.1.0 stored must open whole, and resume. Never make these samples again with a later version."""

import shutil

import pyarrow.parquet as pq
import pytest
from commands import THREADS, answer, mijnlieff
from games import SMALL, SMALL_FLAGS
from paths import DATA

from mijnlieff import analyse
from mijnlieff.cluster import verify
from mijnlieff.results import opening_book, read_run

SAMPLES = DATA / "format-1"
# The folders of each job's finished and unfinished run, and the command that began them.
JOBS = {
    "solve": ("finished", "unfinished", ["solve", *SMALL_FLAGS]),
    "solve by config": ("finished", "unfinished", ["solve", "--config", SAMPLES / "solve.toml"]),
    "solve from a position": ("tictactoe", "unfinished-tictactoe", ["solve", "b2", "--game", "tictactoe"]),
    "count": ("count", "unfinished-count", ["count", *SMALL_FLAGS]),
    "atlas": ("atlas", "unfinished-atlas", ["atlas", "--config", SAMPLES / "atlas.toml"]),
    "prove": ("proof", "unfinished-proof", ["prove", *SMALL_FLAGS]),
    "audit": ("audit", "unfinished-audit", ["verify", SAMPLES / "proof", "--all"]),
    "label": ("label", "unfinished-label", ["label", DATA / "labelled.txt", *SMALL_FLAGS]),
    "match": ("match", "unfinished-match", ["match", "--games", 4, "--depth", 1, "--resume", *SMALL_FLAGS]),
}
FINISHED = sorted({finished for finished, _, _ in JOBS.values()})
UNFINISHED = sorted({unfinished for _, unfinished, _ in JOBS.values()})
# These depend on the search and on the wording of messages. So does `games`, except in a count.
VARYING_COLUMNS = {"nodes", "started", "seconds", "host", "error"}


def stored_table(name):
    """Read a sample's rows with pyarrow alone."""
    path = SAMPLES / name
    return pq.read_table(path / "parts" if name in UNFINISHED else path)


def run_again(job, folder):
    _, _, command = JOBS[job]
    # The label job's list has bad rows.
    return answer(*command, *THREADS, "--out", folder, status=2 if job == "label" else 0)


def rows_of(table, columns):
    """Return these columns of each row as text, sorted, so that the order of the rows doesn't matter."""
    return sorted(map(str, table.select(sorted(columns)).to_pylist()))


def lines_with_errors(table):
    return [error and error.partition(":")[0] for error in table["error"].to_pylist()]


@pytest.mark.parametrize("name", [*FINISHED, *UNFINISHED, "proof-snapshot.parquet"])
def test_a_run_opens_with_every_stored_cell(name):
    stored = stored_table(name)
    run = read_run(SAMPLES / name)
    assert stored.num_rows > 0
    assert rows_of(run.table, stored.column_names) == rows_of(stored, stored.column_names)
    assert run.is_finished == (name in FINISHED)


def test_the_finished_runs_give_their_results():
    assert [read_run(SAMPLES / name).margin for name in ("finished", "tictactoe", "proof", "audit")] == [0, 0, 0, 0]
    assert list(read_run(SAMPLES / "atlas").margins.values()) == [0, 0, 0, 0]
    assert read_run(SAMPLES / "count").winner == "draw"
    assert read_run(SAMPLES / "count").games == 28_933
    assert read_run(SAMPLES / "match").games == 32


@pytest.mark.parametrize("job", JOBS)
def test_an_unfinished_run_keeps_its_rows_and_resumes_to_the_same_result(job, tmp_path):
    finished, unfinished, _ = JOBS[job]
    folder = shutil.copytree(SAMPLES / unfinished, tmp_path / "run")
    begun = stored_table(unfinished)
    assert run_again(job, folder)["reused"] == begun.num_rows
    resumed = read_run(folder)
    assert resumed.is_finished

    kept_columns = set(begun.column_names) - {"needed"}  # That column is filled in when a proof finishes.
    assert set(rows_of(begun, kept_columns)) <= set(rows_of(resumed.table, kept_columns))

    if job in ("prove", "audit"):  # Their rows depend on the order in which results arrive.
        assert resumed.margin == 0
    else:
        expected = stored_table(finished)
        result_columns = set(expected.column_names) - VARYING_COLUMNS
        if job != "count":
            result_columns.discard("games")
        assert rows_of(resumed.table, result_columns) == rows_of(expected, result_columns)
        if "index" in result_columns:
            assert resumed.table["index"] == expected["index"]
        if job == "label":  # The wording may change, but not which lines are named.
            assert lines_with_errors(resumed.table) == lines_with_errors(expected)


@pytest.mark.parametrize("job", JOBS)
def test_repeating_the_command_of_a_finished_run_changes_nothing(job, tmp_path):
    finished, _, _ = JOBS[job]
    folder = shutil.copytree(SAMPLES / finished, tmp_path / "run")
    run_again(job, folder)
    assert (folder / "subtrees.parquet").read_bytes() == (SAMPLES / finished / "subtrees.parquet").read_bytes()


@pytest.mark.parametrize("sample", ["count", "unfinished-count"])
def test_a_count_that_was_stored_without_positions_gives_none_and_says_so(sample, tmp_path):
    command = ["count", *SMALL_FLAGS, *THREADS, "--out", shutil.copytree(SAMPLES / sample, tmp_path / "run")]
    facts = answer(*command)
    assert (facts["games"], facts["positions"], facts["first_move_positions"]) == (28_933, None, None)
    printed = mijnlieff(*command).stdout
    assert "This run was stored without its positions." in printed and "It visits" not in printed


def test_the_book_answers_for_each_of_its_rows():
    assert answer("analyse", *SMALL_FLAGS, "--brief", "--book", SAMPLES / "book.parquet")["book"]
    book = opening_book(SAMPLES / "book.parquet")
    for row in stored_table("book.parquet").to_pylist():
        analysis = analyse(SMALL.parse(row["moves"]), brief=True, book=book)
        assert analysis.from_book
        assert analysis.margin == row["margin"]


def test_the_certificate_passes():
    checked = verify(SAMPLES / "certificate.xz", progress=False)
    assert checked.complete
    assert checked.margin == 0
