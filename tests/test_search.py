"""The jitted searches, against reference values and against plain Python."""

import os
import random
import subprocess
import sys

import plain_rules
import pytest
from commands import answer
from games import random_game, random_rules, reference

from mijnlieff import Position, Rules
from mijnlieff.games.mijnlieff.walk.order import square_order
from mijnlieff.games.mijnlieff.walk.walker import Walker
from mijnlieff.jit.cache import CACHE_VARIABLE, source_digest

TINY_TABLE_MB = 0.0001  # two buckets
NODE_SIGNATURE = 6_264_921  # changes with the search, and with nothing else


def test_the_reference_positions():
    rows = reference("positions")
    assert len(rows) == 420
    found = [Rules(row["layout"], row["hand"], row["gaps"]).parse(row["moves"]).margin() for row in rows]
    assert found == [int(row["margin"]) for row in rows]


def test_the_reference_layouts():
    rows = reference("layouts")
    assert [Rules(row["layout"]).start().margin() for row in rows] == [int(row["margin"]) for row in rows]


@pytest.mark.parametrize("seed", range(6))
def test_margins_equal_plain_minimax(seed):
    rng = random.Random(seed)
    for _ in range(25):
        rules = random_rules(rng)
        searchers = rules.searcher(), rules.searcher(TINY_TABLE_MB)
        for position, plain in random_game(rng, rules):
            if len(plain_rules.empty(plain)) <= 5:
                margin = plain_rules.minimax(plain)
                assert [(each.solve(position).margin, each.margin(position)) for each in searchers] == [
                    (margin,) * 2
                ] * 2
    plain_rules.minimax.cache_clear()


@pytest.mark.parametrize("layout", ["xxx/xxx/xxx", "xxxx/xxxx", ".xx./xxxx/.xx.", "xxx/x.x/xxx", "x.xx/xxxx/.xx."])
def test_margins_above_the_endgame_equal_plain_minimax(layout):
    """Whole small games, which reach the table, the ordering and the symmetry. Two kinds keep minimax quick."""
    rng = random.Random(layout)
    kinds = rng.sample(plain_rules.KINDS, 2)
    rules = Rules(layout, f"{kinds[0]}=3,{kinds[1]}=2", rng.choice(["block", "cross"]), "anywhere")
    searchers = rules.searcher(), rules.searcher(TINY_TABLE_MB)
    for _ in range(40):
        for position, plain in random_game(rng, rules):
            assert [each.margin(position) for each in searchers] == [plain_rules.minimax(plain)] * 2
    plain_rules.minimax.cache_clear()


@pytest.mark.parametrize("seed", range(3))
def test_a_margin_is_the_best_of_the_next_positions(seed):
    """With the tests above, this reaches by induction the depths that plain minimax can't."""
    rng = random.Random(seed)
    for _ in range(25):
        rules = random_rules(rng)
        kept, tiny = rules.searcher(), rules.searcher(TINY_TABLE_MB)
        for position, plain in random_game(rng, rules):
            if 6 <= len(plain_rules.empty(plain)) <= 11 and not position.is_over:
                margins = [tiny.solve(position.play(move)).margin for move in plain_rules.children(plain)]
                assert kept.margin(position) == (min if plain.player else max)(margins)


def test_nodes_do_not_depend_on_earlier_searches():
    position, searcher = Position.parse("pusher@a1 pusher@c3"), Rules().searcher()
    fresh = searcher.solve(position)
    searcher.margin(Position())
    assert searcher.solve(position) == fresh


@pytest.mark.parametrize("seed", range(3))
def test_walks_equal_the_plain_search(seed):
    rng = random.Random(seed)
    for rules in [Rules()] * 8 + [random_rules(rng) for _ in range(16)]:
        walker, order = Walker(rules), [rules.board.names[square] for square in square_order(rules)]
        for position, plain in random_game(rng, rules):
            if position.moves and len(plain_rules.empty(plain)) <= 6:
                result, games = plain_rules.walk(plain, order)
                walked = walker.walk(position)
                assert (walked.winner, walked.games) == (("draw", "first", "second")[result], games)


def test_a_second_process_runs_from_the_cache(tmp_path):
    program = """
from mijnlieff import Position, Rules
from mijnlieff.games.mijnlieff.search.alphabeta import gains, probe
from mijnlieff.games.mijnlieff.walk.kernels import walk
from mijnlieff.games.mijnlieff.walk.walker import Walker
position = Position.parse("pusher@a1 pusher@c3 diagonal@a3 pusher@b2")
hits = [len(each.stats.cache_hits) for each in (gains, probe, walk)]
print(position.margin(), Walker(Rules()).walk(position).winner, hits)
"""
    environment = {**os.environ, CACHE_VARIABLE: str(tmp_path)}
    printed = [subprocess.check_output([sys.executable, "-c", program], env=environment, text=True) for _ in range(2)]
    assert printed == ["-2 second [0, 0, 0]\n", "-2 second [1, 1, 1]\n"]


def test_only_one_process_compiles_at_first(tmp_path):
    program = """
import time
from mijnlieff.jit.cache import compiling_once, is_compiled
with compiling_once("test"):
    print("loads" if is_compiled("test") else "compiles")
    time.sleep(0.5)
"""
    environment = {**os.environ, CACHE_VARIABLE: str(tmp_path)}
    workers = [
        subprocess.Popen([sys.executable, "-c", program], env=environment, stdout=subprocess.PIPE, text=True)
        for _ in range(3)
    ]
    assert sorted(worker.communicate()[0].strip() for worker in workers) == ["compiles", "loads", "loads"]


def test_bench_sets_our_figures_beside_a_peers(tmp_path):
    peer = tmp_path / "peer"
    peer.write_text("#!/bin/sh\nsleep 0.2; echo Analysed 7 games in 0 seconds\n")
    peer.chmod(0o755)
    figures = answer("bench", "--quick", "--peer", peer)
    assert figures["peer"]["games"] == 7
    assert figures["ratios"]["who_wins"] == figures["peer"]["seconds"] / figures["searches"]["who_wins"]["seconds"]
    assert figures["signature"] == NODE_SIGNATURE


def test_compiled_code_goes_stale_with_any_source_of_the_solver(tmp_path):
    digests = []
    for name in ("top.py", "games/one/search/deep.py", "games/one/results/deep.py", "results/store/other.py"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        for text in ("1", "2"):
            (tmp_path / name).write_text(text)
            digests.append(source_digest(tmp_path))
    assert len(set(digests[:6])) == 6 and len(set(digests[5:])) == 1
