"""The search compiled for boards of up to 25 squares, against reference values, plain Python and the narrow form."""

import random
import subprocess
import sys

import plain_rules
import pytest
from games import random_game, random_rules, random_wide_rules, reference

from benchmarks.searches import random_positions
from mijnlieff import Rules
from mijnlieff.analysis.judge import Judge
from mijnlieff.base.stopping import Stopped, StopToken
from mijnlieff.games.mijnlieff.search.searcher import MarginSearcher

TINY_TABLE_MB = 0.0001  # This holds two buckets.
FULL = Rules("5x5", "pusher=3,straight=3,diagonal=3,puller=3")


def searchers_for(rules):
    """As it ships, with a tiny table, and with the network ordering every move."""
    usual, tiny, networked = (MarginSearcher(rules.masks, mb, is_wide=True) for mb in (1, TINY_TABLE_MB, 1))
    networked.compiled.tables["shallow_from"] = 0
    return usual, tiny, networked


def left(plain):
    return min(len(plain_rules.empty(plain)), sum(map(len, plain.hands)))


@pytest.mark.slow
def test_the_reference_positions():
    rows = reference("wide-positions")
    assert len(rows) == 298
    rows.sort(key=lambda row: (row["layout"], row["hand"], row["gaps"]))  # Each game's searcher is then built once.
    found = [Rules(row["layout"], row["hand"], row["gaps"]).parse(row["moves"]).margin() for row in rows]
    assert found == [int(row["margin"]) for row in rows]


@pytest.mark.slow
@pytest.mark.parametrize(
    "rules", [Rules("6x3", "pusher=3,straight=2,diagonal=2,puller=2"), Rules("5x4")], ids=["6x3", "5x4"]
)
def test_whole_boards_are_drawn(rules):
    assert rules.start().margin() == 0


@pytest.mark.parametrize("seed", [0, *(pytest.param(seed, marks=pytest.mark.slow) for seed in (1, 2, 3))])
def test_margins_equal_plain_minimax(seed):
    rng, checked = random.Random(seed), 0
    for _ in range(15):
        rules = random_wide_rules(rng)
        searchers = searchers_for(rules)
        for position, plain in random_game(rng, rules):
            assert set(position.legal_moves()) == set(plain_rules.children(plain))
            if left(plain) <= (5 if len(plain_rules.empty(plain)) <= 6 else 3):
                assert [each.margin(position) for each in searchers] == [plain_rules.minimax(plain)] * 3
                checked += 1
    plain_rules.minimax.cache_clear()
    assert checked > 20


@pytest.mark.slow
@pytest.mark.parametrize(
    "hands", ["diagonal=3/puller=3", "puller=2,diagonal=1/diagonal=2,puller=1", "puller=3/straight=2"]
)
def test_whole_games_with_squares_to_spare_equal_plain_minimax(hands):
    """They reach the table, both orderings and the symmetry."""
    rules = Rules("6x3", hands)
    searchers, rng = searchers_for(rules), random.Random(hands)
    for _ in range(3):
        for position, plain in list(random_game(rng, rules))[1:]:
            assert [each.margin(position) for each in searchers] == [plain_rules.minimax(plain)] * 3
    plain_rules.minimax.cache_clear()


@pytest.mark.parametrize("seed", [0, *(pytest.param(seed, marks=pytest.mark.slow) for seed in (1, 2))])
def test_a_margin_is_the_best_of_the_next_positions(seed):
    """With the tests above, this reaches by induction the depths that plain minimax can't."""
    rng = random.Random(seed)
    for _ in range(15):
        rules = random_wide_rules(rng)
        usual, tiny, networked = searchers_for(rules)
        for position, plain in random_game(rng, rules):
            if 2 * left(plain) + len(plain_rules.empty(plain)) <= 31 and not position.is_over:
                margins = [tiny.solve(position.play(move)).margin for move in plain_rules.children(plain)]
                assert usual.margin(position) == networked.margin(position) == (min if plain.player else max)(margins)


def test_the_wide_form_gives_the_narrow_ones_margins_and_below_eight_squares_its_nodes():
    rng = random.Random(3)
    for _ in range(20):
        rules = random_rules(rng)
        narrow, (wide, _, networked) = rules.searcher(1), searchers_for(rules)
        for position, plain in list(random_game(rng, rules))[4:]:
            solved, in_wide = narrow.solve(position), wide.solve(position)
            assert solved.margin == in_wide.margin == networked.margin(position)
            if len(plain_rules.empty(plain)) < 8:  # From there the wide form counts tiles.
                assert in_wide.nodes == solved.nodes


def test_a_stopped_search_leaves_nothing_false_in_its_table():
    position = FULL.parse(reference("wide-positions")[2]["moves"])
    searcher = FULL.searcher(1)
    expected = searcher.solve(position)
    searcher.clear_table()
    for _ in range(100):
        with pytest.raises(Stopped):
            StopToken(nodes=expected.nodes // 200).run(lambda: searcher.margin(position))
    assert searcher.margin(position) == expected.margin


def test_guesses_keep_the_margin_far_more_often_than_chance():
    searcher, guessed, by_chance = FULL.searcher(), 0, 0
    positions = random_positions(FULL, 13, 60)
    for position in positions:
        best = Judge(None, lambda _: searcher).best_moves(position)
        guessed += searcher.guess(position) in best
        by_chance += len(best) / len(position.legal_moves())
    assert guessed > 2 * by_chance


@pytest.mark.slow
def test_each_width_is_loaded_only_when_it_is_used_and_a_second_process_runs_from_the_cache():
    FULL.searcher(), Rules().searcher(), Rules().published_search().walker()
    program = """
import sys
from mijnlieff import Rules
for layout in ("3x3", "5x4"):
    margin = Rules(layout, "pusher=2,puller=2").start().margin()
    loaded = sorted(name for name in sys.modules if name.endswith(".alphabeta"))
    print(margin, [(name.split(".")[-2], len(sys.modules[name].negamax.stats.cache_hits)) for name in loaded])
from mijnlieff.games.mijnlieff.walk.kernels import walk
position = Rules().parse("pusher@a1 pusher@c3 diagonal@a3 pusher@b2")
print(position.margin(), Rules().published_search().walker()(position).winner, len(walk.stats.cache_hits))
"""
    printed = subprocess.check_output([sys.executable, "-c", program], text=True)
    assert printed == "0 [('narrow', 1)]\n0 [('narrow', 1), ('wide', 1)]\n-2 second 1\n"
