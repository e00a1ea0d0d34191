import random
from unittest import mock

import plain_rules
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from commands import THREADS, answer, mijnlieff
from games import SMALL, SMALL_FLAGS, random_game, random_rules, random_wide_rules, reference
from paths import DATA
from runs import interrupted

from mijnlieff import InputError, MnkRules, Rules, analyse
from mijnlieff.cluster import dry_run, label
from mijnlieff.jobs import label as label_jobs
from mijnlieff.results import read_run
from mijnlieff.results.store import pages
from mijnlieff.results.store import positions as position_lists

QUIETLY = {"executor": "threads", "progress": False}


def labelled(path, *args, **options):
    return label(*args, out=path, **QUIETLY, **options).table.to_pylist()


def test_the_margins_are_those_of_an_independent_solver(tmp_path):
    known = [row for row in reference("positions") if (row["layout"], row["hand"]) == (Rules().layout, Rules().hand)]
    rows = labelled(tmp_path, [row["moves"] for row in known])
    assert len(known) > 20 and [row["index"] for row in rows] == list(range(len(known)))
    assert [row["margin"] for row in rows] == [int(row["margin"]) for row in known]


@pytest.mark.parametrize("seed", range(8))
def test_every_move_has_the_margin_of_plain_minimax(seed, tmp_path):
    rng = random.Random(seed)
    rules = random_wide_rules(rng) if seed % 4 == 3 else random_rules(rng)
    late = [each for _ in range(4) for each in list(random_game(rng, rules))[-(3 if seed % 4 == 3 else 5) :]]
    late = [(position, plain) for position, plain in late if position.effort() < 2e-4]
    assert late
    for row, (position, plain) in zip(labelled(tmp_path, [each for each, _ in late]), late, strict=True):
        expected = {move: plain_rules.minimax(child) for move, child in plain_rules.children(plain).items()}
        assert {each["move"]: each["margin"] for each in row["options"]} == expected
        assert (row["margin"], row["to_move"]) == (plain_rules.minimax(plain), position.to_move)
        assert set(row["best"]) == {move for move, margin in expected.items() if margin == row["margin"]}


@pytest.mark.parametrize("rules, plies", [(Rules(), (3, 12)), (MnkRules(4, 4, 3), (0, 7))])
def test_a_row_says_what_analyse_does(rules, plies, tmp_path):
    for row in labelled(tmp_path, rules=rules, random=30, plies=plies):
        found = analyse(rules.parse(row["moves"]))
        assert (row["margin"], row["winner"], row["diagram"]) == (found.margin, found.winner, found.position.diagram)
        assert set(row["best"]) == set(found.best)
        assert [each["margin"] for each in row["options"]] == [each.margin for each in found.options]


def test_repeats_and_mirror_images_are_searched_once_and_keep_their_own_squares(tmp_path):
    lines = ["pusher@a1 puller@c2", "pusher@a1 puller@b3", "1. PUSHER@A1 puller@c2", "pusher@c3 puller@a2", "start"]
    (tmp_path / "list").write_text("\n".join(lines))
    facts = answer("label", tmp_path / "list", "--out", tmp_path / "run", *SMALL_FLAGS, *THREADS)
    assert (facts["subtrees"], facts["searched"], facts["errors"]) == (5, 2, 0)
    rows = read_run(tmp_path / "run").table.to_pylist()
    assert [row["same_as"] for row in rows] == [None, 0, 0, 0, None]
    assert [row["nodes"] > 0 for row in rows] == [True, False, False, False, True]
    for row, line in zip(rows, lines, strict=True):
        found = analyse(SMALL.parse(line))
        assert [tuple(each.values()) for each in row["options"]] == [(each.move, each.margin) for each in found.options]
    brief = labelled(tmp_path / "brief", lines, SMALL, brief=True)
    assert [(row["margin"], row["best"], row["options"]) for row in brief] == [
        (row["margin"], None, None) for row in rows
    ]


@pytest.mark.parametrize("seed", range(12))
def test_positions_that_are_solved_together_get_the_rows_that_they_get_alone(seed, tmp_path):
    rng = random.Random(seed)
    rules = Rules() if seed < 2 else random_rules(rng)
    games = (position for _ in range(30) for position, _ in random_game(rng, rules))
    positions = [position for position in games if position.effort() < 3e-3]
    lines = [each.text for each in positions]
    for position in rng.choices(positions, k=30):
        lines += [position.text.upper(), position.diagram, position.text, f"{position.text} pusher@a1"]
    rng.shuffle(lines)
    assert rules.parse_many(lines).texts
    options = {"brief": seed % 2 == 1, "table_mb": rng.choice([None, 1])}
    with mock.patch.object(position_lists, "_CHUNK_ROWS", 50), mock.patch.object(label_jobs, "_LEAST_GROUPS", 5):
        together = labelled(tmp_path / "together", lines, rules, workers=2, **options)
    with mock.patch.object(Rules, "parse_many", return_value=None):
        assert together == labelled(tmp_path / "alone", lines, rules, workers=1, **options)


def test_a_list_of_only_bad_rows_is_stored(tmp_path):
    assert [row["error"][:5] for row in labelled(tmp_path, ["nonsense", None])] == ["row 1", "row 2"]


def test_a_bad_row_gets_its_own_error_and_the_others_are_answered(tmp_path):
    lines = "# a comment\npusher@a1\n\npusher@b2\n=cmd|\x1b[2J a1\n" + "x" * 30_000 + "\npuller@a1\n"
    done = mijnlieff("label", "-", "--out", tmp_path, *SMALL_FLAGS, *THREADS, input=lines, status=2)
    rows = read_run(tmp_path).table.to_pylist()
    assert [row["margin"] is not None for row in rows] == [True, False, False, False, True]
    assert (
        rows[1]["input"] == "pusher@b2"
        and rows[1]["error"].startswith("line 4: move 1")
        and "limit" in rows[3]["error"]
    )
    assert (
        "line 4" in done.stderr
        and "3 rows could not be read" in done.stdout
        and "\x1b" not in done.stdout + done.stderr
    )
    assert answer("label", "-", "--out", tmp_path, *SMALL_FLAGS, *THREADS, input=lines, status=2)["errors"] == 3
    odd = labelled(tmp_path / "odd", [SMALL.start(), None, 7, Rules().start(), ["pusher@a1"], "\ud800"])
    assert [row["error"] is None for row in odd] == [True, False, False, False, True, False]


def test_random_positions_are_distinct_seeded_and_refused_if_too_few_exist(tmp_path):
    rows = labelled(tmp_path / "a", random=300, plies=(9, 11), seed=1, brief=True)
    found = [Rules().parse(row["moves"]) for row in rows]
    assert len({each.key for each in found}) == 300 and {each.ply for each in found} == {9, 10, 11}
    assert rows == labelled(tmp_path / "b", random=300, plies=(9, 11), seed=1, brief=True)
    assert rows != labelled(tmp_path / "c", random=300, plies=(9, 11), seed=2, brief=True)
    for flags, message in {
        "--random 9 --plies 1": "only 8 distinct",
        "--random 9 --plies 7-3": "plies:",
        "--random 9 --plies some": "such as 6-12",
        "--random 99999999": "limit",
        "": "give positions",
        "missing.txt": "does not exist",
    }.items():
        assert message in mijnlieff("label", *flags.split(), cwd=tmp_path, status=2).stderr


def test_a_stopped_run_resumes_in_order_over_many_pages(tmp_path):
    rng = random.Random(0)
    lines = [position.text for _ in range(60) for position, _ in random_game(rng, SMALL)] + ["nonsense"]
    with mock.patch.object(pages, "_PAGE_ROWS", 64):
        whole = label(lines, SMALL, tmp_path / "whole", **QUIETLY)
        part = interrupted(lambda: label(lines, SMALL, tmp_path / "run", workers=1, **QUIETLY), tmp_path / "run", 100)
        assert not part.is_finished and dry_run(label, lines, SMALL, tmp_path / "run").reused == len(part.table)
        resumed = label(lines, SMALL, tmp_path / "run", **QUIETLY)
        assert resumed.cost.reused == len(part.table) and resumed.table == whole.table
        assert read_run(tmp_path / "run") == resumed
    assert pq.read_table(tmp_path / "run" / "subtrees.parquet")["index"].to_pylist() == list(range(len(lines)))
    with pytest.raises(InputError, match="another list of positions"):
        label(lines[1:], SMALL, tmp_path / "run", **QUIETLY)


def test_labels_are_refused_where_openings_are_wanted(tmp_path):
    for command in (["compare"], ["report"], ["verify"], ["verify", "--all"], ["book", tmp_path / "book"]):
        stderr = mijnlieff(command[0], DATA / "format-1" / "label", *command[1:], cwd=tmp_path, status=2).stderr
        assert "positions" in stderr or "can't make a book" in stderr


@pytest.mark.parametrize(
    "edit, message",
    [
        (lambda table: pa.concat_tables([table, table[:1]]), "same index"),
        (lambda table: table.set_column(0, "index", [range(1, len(table) + 1)]), "an index is not"),
        (lambda table: table.set_column(0, "index", [["x"] * len(table)]), "damaged"),
        (lambda table: table.set_column(5, "winner", [["nobody"] * len(table)]), "disagree"),
        (lambda table: table.drop_columns("options"), "no column 'options'"),
    ],
)
def test_an_edited_file_is_refused(edit, message, tmp_path):
    pq.write_table(edit(pq.read_table(DATA / "format-1" / "label" / "subtrees.parquet")), tmp_path / "edited.parquet")
    with pytest.raises(InputError, match=message):
        read_run(tmp_path / "edited.parquet")
