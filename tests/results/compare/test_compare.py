"""`compare`, on small games, against a direct search of each position."""

import csv
import io
import json
import math
import subprocess
import sys
from collections import Counter
from functools import cache
from random import Random

import pytest
from commands import mijnlieff
from edited_runs import edited_run
from runs import make_run, make_runs

from mijnlieff import MnkRules, Rules
from mijnlieff.cli.compare import csv_cell
from mijnlieff.cli.main import main
from mijnlieff.cluster import match
from mijnlieff.core.bounds import Bounds
from mijnlieff.core.players import sign_of
from mijnlieff.games import make_game
from mijnlieff.jobs import Atlas, Count, Solve
from mijnlieff.results.compare.verdicts import change_between
from mijnlieff.results.store.reader import read_run

pytestmark = pytest.mark.usefixtures("coarse_counts")

HAND = "pusher=1,straight=1,diagonal=1,puller=1"
SMALL = Rules("xxx/xxx/xxx", HAND)
BOARDS = ("xxx/xxx/xxx", "xxx/.../xxx", "xxxx/xxx.")
JOBS = {
    **{f"depth{depth}": Solve((SMALL,), depth=depth) for depth in range(4)},
    "later": Solve((SMALL,), "pusher@c3", 2),
    "passes": Solve((Rules("xxxxx", "diagonal=2,pusher=1"),), depth=2),
    "short": Solve((make_game("mnk:2,2,2"),), depth=4),
    "count": Count((SMALL,)),
    "anywhere": Solve((Rules("xxx/xxx/xxx", HAND, opening="anywhere"),), depth=1),
    "tictactoe": Solve((make_game("tictactoe"),), depth=2),
    "atlas": Atlas(tuple(Rules(each, HAND) for each in BOARDS), depth=1),
    "crossing": Atlas(tuple(Rules(each, HAND, "cross") for each in BOARDS[::-1]), depth=1),
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return make_runs(tmp_path_factory.mktemp("runs"), JOBS, "depth2")


read_once = cache(read_run)  # This spares folding the same rows into a tree for every command.


@pytest.fixture
def compare(folder, monkeypatch, capsys):
    monkeypatch.chdir(folder)
    monkeypatch.setattr("mijnlieff.cli.compare.read_run", read_once)

    def run(*args, status=0):
        assert main(["compare", *map(str, args)]) == status
        out, err = capsys.readouterr()
        return err if status == 2 else json.loads(out) if "--json" in args else out

    return run


def children(position):
    return [position.play(move) for move in position.legal_moves()]


@pytest.mark.parametrize(("name", "depth"), [("depth2", 1), ("depth3", 2), ("later", 1), ("passes", 1)])
def test_margins_replies_and_work_are_right(compare, name, depth):
    job, answer = JOBS[name], compare(name, "--depth", depth, "--json")
    for row in answer["openings"]:
        position = job.game.parse(row["moves"])
        worths = [child.margin() * (1 if position.to_move == "first" else -1) for child in children(position)]
        signs = Counter((worth > 0) - (worth < 0) for worth in worths)
        assert row["margin"] == position.margin()
        assert [row[f"replies{end}"] for end in ("", "_win", "_draw", "_lose")] == [
            len(worths),
            *map(signs.__getitem__, (1, 0, -1)),
        ]
    lines = [job.game.parse(job.moves)]
    assert answer["margin"] == lines[0].margin()
    for _ in range(depth):
        lines = [child for position in lines for child in children(position)]
    assert sum(row["copies"] for row in answer["openings"]) == len(lines)
    assert sum(row["nodes"] for row in answer["openings"]) == sum(row.nodes for row in read_run(name).subtrees)


@pytest.mark.parametrize(("args", "side"), [([], 1), (["--depth", 2], -1)])
def test_the_best_for_whoever_chooses_comes_first(compare, args, side):
    worths = [side * row["margin"] for row in compare("depth2", *args, "--json")["openings"]]
    assert worths == sorted(worths, reverse=True) and len(set(worths)) > 1


@pytest.mark.parametrize("order", ["nodes", "games", "seconds", "moves"])
def test_sorting(compare, order):
    values = [row[order] for row in compare("depth2", "--sort", order, "--json")["openings"]]
    assert values == sorted(values, reverse=order != "moves") and len(set(values)) > 1


def test_every_first_move_of_tictactoe_draws_and_a_corner_leaves_the_most_losing_replies(compare):
    rows = compare("tictactoe", "--sort", "losing", "--json")["openings"]
    assert rows[0]["moves"] == "a1"
    assert {row["moves"]: (row["margin"], row["replies_lose"]) for row in rows} == {
        "a1": (0, 7),
        "b1": (0, 4),
        "b2": (0, 4),
    }
    assert compare("tictactoe").startswith("With perfect play: a draw.")


def test_a_first_move_may_be_named_in_any_form(compare):
    forms = [compare("depth2", "--first-move", move, "--json") for move in ("pusher@a1", "PUSH@c3", "far@a3")]
    assert forms[0] == forms[1] == forms[2]
    assert {row["moves"].split()[0] for row in forms[0]["openings"]} == {"pusher@a1"}
    # This is corners times squares left open times tiles.
    assert sum(row["copies"] for row in forms[0]["openings"]) == 4 * 5 * 4
    assert "pusher@c3 is pusher@a1, turned or mirrored" in compare("depth2", "--first-move", "push@c3")


def test_a_count_has_winners_and_games_but_no_margins(compare):
    answer = compare("count", "--json")
    assert answer["winner"] == compare("depth0", "--json")["winner"]
    assert {row["margin"] for row in answer["openings"]} == {None}
    assert sum(row["games"] for row in answer["openings"]) == answer["games"] > 0


def test_an_atlas_ranks_its_boards_and_opens_one(compare):
    rows = compare("atlas", "--json")["openings"]
    assert {row["layout"]: row["margin"] for row in rows} == {
        each.layout: each.start().margin() for each in JOBS["atlas"].boards
    }
    one = compare("atlas", "--board", 1, "--json")["openings"]
    assert [row["moves"] for row in one] == [row["moves"] for row in compare("depth1", "--json")["openings"]]


def test_an_unfinished_run_says_so_and_guesses_nothing(compare):
    assert compare("unfinished").startswith("This run is unfinished: it has 30 of ")
    assert "B is unfinished" in compare("depth2", "unfinished")
    answer = compare("unfinished", "--json")
    full = {row["moves"]: row["margin"] for row in compare("depth2", "--json")["openings"]}
    known = {row["moves"]: row["margin"] for row in answer["openings"] if row["margin"] is not None}
    assert (answer["finished"], answer["margin"]) == (False, None)
    assert known and known.items() < full.items()


@pytest.mark.parametrize("name", [*JOBS, "unfinished", "empty", "empty-count"])
@pytest.mark.slow
def test_every_kind_of_run_alone_and_beside_another(compare, name):
    for args in ([name], [name, "depth1"], ["atlas", name]):
        assert compare(*args).strip()
        exported = list(csv.DictReader(io.StringIO(compare(*args, "--csv"))))
        rows = compare(*args, "--json")["openings"]
        assert [(list(row), row["moves"]) for row in exported] == [(list(row), row["moves"]) for row in rows]


@pytest.mark.parametrize("other", ["depth0", "depth1", "depth3", "later", "count", "atlas", "unfinished"])
def test_runs_under_the_same_rules_agree(compare, other):
    answer = compare("depth2", other, "--json")
    assert answer["checked"] > 0 and answer["disagreements"] == []
    lines = compare("depth2", other).splitlines()
    assert lines[2 if other == "later" else 0].startswith("The runs agree")  # Another start has its own result.


def test_a_change_of_winner_leads_though_every_shared_row_is_the_same(tmp_path, compare, capsys):
    runs = [tmp_path / "outside", tmp_path / "anywhere"]
    for run in runs:
        make_run(run, Solve((Rules(opening=run.name),), depth=1))
    assert compare(*runs).splitlines()[:3] == [
        "The winner changes. In A: the second player wins by 1 line. In B: the first player wins by 1 line.",
        "Of the 8 openings in both runs, the result is the same in 8.",
        "B has 4 openings that the other run lacks.",
    ]
    answer = compare(*runs, "--json")
    assert (answer["change"], answer["only_in"]) == ("winner", {"a": 0, "b": 4})
    assert Counter((row["differs"], row["only_in"]) for row in answer["openings"]) == {(False, None): 8, (None, "b"): 4}
    assert main(["compare", *map(str, runs), "--csv"]) == 0
    assert "The winner changes" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("a", "b", "change"),
    [
        ((1, 1), (0, 0), "winner"),
        ((1, None), (None, 0), "winner"),
        ((1, 1), (2, None), "margin"),
        ((-1, 1), (2, 2), "margin"),
        ((1, None), (1, None), None),
        ((None, None), (0, 0), None),
        ((-2, -2), (-2, -2), "none"),
    ],
)
def test_a_change_is_claimed_only_if_it_is_proved(a, b, change):
    assert change_between(Bounds(*a), Bounds(*b)) == change_between(Bounds(*b), Bounds(*a)) == change


def test_results_that_are_not_exact_are_not_called_the_same(compare):
    assert compare("empty", "anywhere").startswith("The runs don't show whether the margin changes. In A: not known.")
    rows = compare("count", "depth1", "--json")["openings"]  # A count's only exact result is a draw.
    assert {row["winner_a"]: row["change"] for row in rows if row["winner_a"]} == {"draw": "none", "second": None}


def test_atlases_lead_with_the_boards_that_change_whatever_the_rows(compare):
    changed = [Rules(each, HAND).start().margin() != Rules(each, HAND, "cross").start().margin() for each in BOARDS]
    assert [row["differs"] for row in compare("atlas", "crossing", "--depth", 1, "--json")["starts"]] == changed
    first_line = compare("atlas", "crossing", "--depth", 1).splitlines()[0]
    assert first_line.startswith("Of the 3 boards in both runs") and f"the same in {changed.count(False)}" in first_line
    assert "A has 2 boards that the other run lacks" in compare("atlas", "depth1")


@pytest.mark.parametrize("depth", [1, 2])
def test_a_proved_loss_never_ranks_above_a_move_that_may_be_better(compare, tmp_path, depth):
    def sample(row):
        return row if random.random() < 0.5 else None

    random = Random(0)
    rows = compare(edited_run("depth2", tmp_path, sample), "--depth", depth, "--json")["openings"]
    sign, edge = (1, "at_most") if depth == 1 else (-1, "at_least")
    hopes = [math.inf if row[edge] is None else sign * row[edge] for row in rows]
    losses = [index for index, hope in enumerate(hopes) if hope < 0]
    assert losses and max(hopes) >= 0
    assert all(hopes[index] >= max(hopes[index:]) for index in losses)


def test_other_rules_may_differ(compare):
    answer = compare("atlas", "crossing", "--depth", 1, "--json")
    assert answer["settings"] == {"gaps": ["block", "cross"]}
    for row in answer["openings"]:
        margins = [Rules(row["layout"], HAND, gaps).parse(row["moves"]).margin() for gaps in ("block", "cross")]
        assert [row["margin_a"], row["margin_b"], row["differs"]] == [*margins, margins[0] != margins[1]]
    assert answer["openings"][0]["differs"]
    assert "not in the run" in compare("depth1", "anywhere")


@pytest.mark.parametrize("other", ["depth2", "depth3"])
def test_one_wrong_row_is_an_error_even_if_it_is_not_shown(compare, tmp_path, other):
    moves = read_run("depth2").subtrees[3].moves
    wrong = edited_run(
        "depth2", tmp_path, lambda row: row._replace(margin=7, winner="first") if row.moves == moves else row
    )
    assert compare(wrong, other, "--depth", 0, status=1).startswith("The runs DISAGREE")
    assert moves in [row["moves"] for row in compare(wrong, other, "--json", status=1)["disagreements"]]


def test_a_wrong_row_is_not_hidden_by_a_right_one_for_the_same_position(compare, tmp_path):
    rows = read_run("depth3").subtrees
    keys = [SMALL.parse(row.moves).key for row in rows]
    twin = rows[keys.index(Counter(keys).most_common(1)[0][0])]
    wrong = edited_run("depth3", tmp_path, lambda row: row._replace(margin=7, winner="first") if row == twin else row)
    assert f"in {wrong}, the results CONTRADICT each other" in mijnlieff("compare", wrong, status=1).stderr


def test_a_winner_that_differs_from_a_counts_is_an_error(compare, tmp_path):
    winner = "second" if compare("count", "--json")["winner"] == "first" else "first"
    wrong = edited_run("depth1", tmp_path, lambda row: row._replace(winner=winner, margin=sign_of(winner)))
    assert "DISAGREE" in compare(wrong, "count", status=1)


def test_text_from_a_runs_files_stays_text(compare, tmp_path):
    odd = edited_run("depth1", tmp_path, lambda row: row._replace(host="=1+1\x1b[2J\x9b"), version="\x1b]0;x\x07")
    out = compare("depth1", odd)
    assert r"=1+1\x1b[2J\x9b" in out and out.replace("\n", "").isprintable()
    assert list(map(csv_cell, ["=1+1", "+@a1", "-x", " @x", "\t=x", "pusher@a1", -1])) == [
        *["'=1+1", "'+@a1", "'-x", "' @x", r"\t=x", "pusher@a1", -1]
    ]


@pytest.mark.parametrize(
    "change",
    [{"winner": "=1+1"}, {"moves": "=cmd\x1b[2J"}, {"moves": None}, {"nodes": None}, {"margin": 9, "winner": "draw"}],
)
def test_a_damaged_row_is_refused(compare, tmp_path, change):
    error = compare(edited_run("depth1", tmp_path, lambda row: row._replace(**change)), "--csv", status=2)
    assert "is damaged" in error and error.strip().isprintable()


@pytest.mark.parametrize(
    ("args", "complaint"),
    [
        (["nowhere"], "does not exist"),
        (["."], "is not a run"),
        (["depth2", "--depth", 3], "choose from 0 to 2"),
        (["depth2", "--first-move", "pusher@b2"], "outside square"),
        (["depth0", "--first-move", "pusher@a1"], "starting position only"),
        (["atlas", "--board", 4], "from 1 to 3"),
        (["depth2", "--sort", "score"], "--sort: this run can't be sorted by 'score'"),
        (["depth2", "--csv", "--json"], "choose one"),
    ],
)
def test_bad_input(compare, args, complaint):
    assert complaint in compare(*args, status=2)


def test_compare_and_report_load_neither_ray_nor_numba(folder):
    script = (
        "import sys; from mijnlieff.cli.main import main\n"
        "for args in 'compare depth2 count', 'compare tictactoe', 'report tictactoe', 'report atlas':\n"
        "    assert main(args.split()) == 0\n"
        "assert not {'ray', 'numba'} & set(sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script], cwd=folder, capture_output=True).returncode == 0


def test_two_matches_lead_with_a_change_of_winner_and_count_their_own_openings(compare, tmp_path):
    def played(name, rules):
        return match(rules, "random", "random", 2, 1, tmp_path / name, executor="threads", progress=False).path

    words = " ".join(compare(played("drawn", MnkRules()), played("won", MnkRules(4, 3, 3))).split())
    assert words.startswith("The winner changes with perfect play. In A: a draw. In B: the first player wins.")
    centre_too = played("anywhere", JOBS["anywhere"].boards[0])
    assert "B has 4 openings that the other run lacks" in compare(played("outside", SMALL), centre_too)
