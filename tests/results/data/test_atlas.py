"""The shipped atlases, against the reference and the search, and the statements of docs/atlas.md."""

import random
import re
from argparse import Namespace
from collections import Counter

import pytest
from commands import answer, mijnlieff
from games import reference
from paths import ROOT

from mijnlieff import Rules
from mijnlieff.cli.config import read_config
from mijnlieff.core.layout import Layout
from mijnlieff.games.mijnlieff.box import boxed_layouts, upright
from mijnlieff.results.data import ATLASES
from mijnlieff.results.store.reader import read_run

PAGE = (ROOT / "docs" / "atlas.md").read_text()
RUNS = {gaps: read_run(path) for gaps, path in ATLASES.items()}
MARGINS = {gaps: [run.tree(game).value() for game in run.job.boards] for gaps, run in RUNS.items()}


def first_moves(layout):
    """How many first moves have each margin, with blocking gaps."""
    return Counter(row.margin for row in RUNS["block"].rows[Rules(layout)] for _ in range(row.copies))


@pytest.mark.parametrize(("gaps", "depth", "samples"), [("block", 1, 60), ("cross", 0, 6)])
@pytest.mark.slow
def test_a_shipped_atlas_is_whole_and_agrees_with_the_search(gaps, depth, samples):
    run = RUNS[gaps]
    assert run.is_finished and run.job.depth == depth
    assert run.job.boards == tuple(Rules(str(layout), gaps=gaps) for layout in boxed_layouts())
    rows = random.Random(7).sample([(game, row) for game in run.job.boards for row in run.rows[game]], samples)
    assert [game.parse(row.moves).margin() for game, row in rows] == [row.margin for _, row in rows]


def test_the_reference_layouts():
    rows = reference("layouts")
    found = [MARGINS["block"][boxed_layouts().index(upright(Layout.parse(row["layout"])))] for row in rows]
    assert found == [int(row["margin"]) for row in rows]


def test_shipped_results_say_so_and_overwrite_nothing(tmp_path):
    assert "shipped results, not a new search" in mijnlieff("atlas", "--shipped", "--out", tmp_path).stdout
    assert "already holds a run" in mijnlieff("atlas", "--shipped", "--out", tmp_path, status=2).stderr
    facts = answer("atlas", "--shipped", "--gaps", "cross", cwd=tmp_path)
    assert facts["shipped"] and [board["margin"] for board in facts["boards"]] == MARGINS["cross"]


def test_who_wins_where():
    assert Counter(MARGINS["block"]) == {1: 36, 0: 23, -1: 1}
    assert Counter(MARGINS["cross"]) == {1: 24, 0: 35, -1: 1}
    assert MARGINS["block"][0] == MARGINS["cross"][0] == -1 and str(boxed_layouts()[0]) == Rules().layout
    wins = Counter(first_moves(str(layout))[1] for layout in boxed_layouts())
    assert (wins[1], max(wins), first_moves("ell")[1], first_moves("ell").total()) == (20, 4, 1, 60)
    tiles = Counter(
        row.moves.partition("@")[0] for row in RUNS["block"].subtrees if row.margin > 0 for _ in range(row.copies)
    )
    assert tiles == {"pusher": 57}


def test_the_fairest_boards():
    rows = re.findall(r"^\| (\d+).* \| `([x./]+)` \| (\d+) \| (\d+) \|$", PAGE, re.MULTILINE)
    for number, layout, draws, losses in rows:
        assert str(boxed_layouts()[int(number) - 1]) == layout
        found = first_moves(layout)
        assert (found[0], found[-1] + found[-2], found[1]) == (int(draws), int(losses), 0)
    fairest = sorted(map(str, boxed_layouts()), key=lambda layout: -first_moves(layout)[0])
    assert [row[1] for row in rows[:4]] == fairest[:4]


def test_where_the_gap_rule_matters():
    pairs = list(zip(MARGINS["block"], MARGINS["cross"], strict=True))
    assert sum(block != cross for block, cross in pairs) == 16
    for words, change in (("becomes a draw", (1, 0)), ("becomes a first-player win", (0, 1))):
        assert f"{words} | {', '.join(str(n) for n, pair in enumerate(pairs, 1) if pair == change)} |" in PAGE


@pytest.mark.slow
def test_the_edge_takes_pushers_and_diagonals():
    starts = [game.start() for game in read_config(Namespace(config=ROOT / "configs" / "hands.toml")).games()]
    margins = [start.margin() for start in starts]
    assert Counter(margins) == {-1: 7, 0: 18}
    winning = [Counter(start.hands[0]) for start, margin in zip(starts, margins, strict=True) if margin]
    assert [min(hand[tile] for hand in winning) for tile in ("pusher", "straight", "diagonal", "puller")] == [
        2,
        0,
        2,
        0,
    ]
