"""Komi, the pie rule and the best first moves, against plain minimax."""

import csv
import random

import plain_rules
import pytest
from commands import answer, mijnlieff
from games import plain_start, random_reach
from runs import make_proof, make_run

from mijnlieff import MnkRules, Rules
from mijnlieff.jobs import Atlas, Solve
from mijnlieff.results import compare_runs

KEYS = ("komi", "pie_margin", "pie_moves", "best_first_moves", "first_moves")
GAMES = [
    Rules("xxxx/xxxx", "pusher=1,straight=1,puller=1", opening="anywhere", reach=random_reach(random.Random(seed)))
    for seed in range(12)
] + [
    Rules("xxxx", "pusher=1,straight=2/puller=1", reach="straight=o"),
    Rules("xxxxxxx", "pusher=2/straight=3", reach="straight=o"),
]


def by_minimax(rules):
    margins = {move: plain_rules.minimax(child) for move, child in plain_rules.children(plain_start(rules)).items()}
    komi = max(margins.values())
    pie = max(-abs(margin) for margin in margins.values())
    pie_moves = {rules.parse(move).key for move, margin in margins.items() if -abs(margin) == pie}
    return komi, pie, pie_moves, list(margins.values()).count(komi), len(margins)


def measures_in(facts, rules):
    komi, pie, pie_moves, best, legal = (facts[key] for key in KEYS)
    return komi, pie, pie_moves and {rules.parse(move).key for move in pie_moves}, best, legal


@pytest.fixture(scope="module")
def atlas(tmp_path_factory):
    return make_run(tmp_path_factory.mktemp("atlas"), Atlas(tuple(GAMES), depth=1))


def test_every_measure_equals_plain_minimax(atlas):
    expected = list(map(by_minimax, GAMES))
    assert [measures_in(compare_runs(atlas, board=number), rules) for number, rules in enumerate(GAMES, 1)] == expected
    assert {(komi > 0) - (komi < 0) for komi, *_ in expected} == {-1, 0, 1}
    assert any(0 < komi != -pie for komi, pie, *_ in expected)


def test_a_run_that_proves_less_gives_only_true_measures_or_none(tmp_path):
    known = []
    for number, rules in enumerate(GAMES):
        runs = (
            make_run(tmp_path / f"shallow-{number}", Solve((rules,), depth=0)),
            make_run(tmp_path / f"unfinished-{number}", Solve((rules,), depth=1), stop_after=2),
            make_proof(tmp_path / f"proof-{number}", rules.start(), 1000),
        )
        for run in runs:
            found = measures_in(compare_runs(run), rules)
            assert all(each in (None, true) for each, true in zip(found, by_minimax(rules), strict=True)), run
            known.append([each is not None for each in found])
    komis, pies, *of_moves, _ = zip(*known, strict=True)
    assert any(komis) and any(pies) and not any(map(all, (komis, pies, *of_moves)))


@pytest.mark.parametrize(
    ("order", "key"),
    [
        ("komi", lambda row: abs(row["komi"])),
        ("pie", lambda row: -row["pie_margin"]),
        ("best", lambda row: -row["best_first_moves"] / row["first_moves"]),
    ],
)
def test_an_atlas_sorts_by_each(atlas, order, key):
    keys = list(map(key, answer("compare", atlas.path, "--sort", order)["openings"]))
    assert len(keys) == len(GAMES) and keys == sorted(keys) and keys[0] < keys[-1]


def test_the_words_and_the_csv(atlas, standard_solve):
    assert (
        "A komi of 1 for the first player makes it a draw.\n"
        "Under the pie rule the opener loses by 1 at best, with pusher@a1, straight@a1, puller@a1, pusher@b1, "
        "straight@b1, diagonal@b1 and puller@b1.\nThe best result is kept by 44 of 48 first moves."
    ) in mijnlieff("compare", standard_solve[1].path).stdout
    rows = list(csv.DictReader(mijnlieff("compare", atlas.path, "--sort", "moves", "--csv").stdout.splitlines()))
    assert (
        rows[0]["pie_moves"].split() == compare_runs(atlas, board=1)["pie_moves"] and rows[0]["reach"] == GAMES[0].reach
    )
    assert (
        "can't be sorted by 'komi'" in mijnlieff("compare", standard_solve[1].path, "--sort", "komi", status=2).stderr
    )


def test_there_are_none_after_the_start_and_no_komi_for_a_game_that_is_only_won_or_lost(tmp_path):
    later = compare_runs(make_run(tmp_path / "later", Solve((GAMES[0],), "pusher@a1", 1)))
    assert [later[key] for key in KEYS] == [None] * 5
    won = compare_runs(make_run(tmp_path / "won", Solve((MnkRules(4, 3, 3),), depth=1)))
    assert (won["margin"], won["komi"], won["pie_margin"]) == (1, None, -1)
    make_run(tmp_path / "shallow", Atlas(tuple(GAMES[:2]), depth=0))
    assert "an atlas of depth 1" in mijnlieff("compare", tmp_path / "shallow", "--sort", "best", status=2).stderr
