"""The compiled search, against reference values and against plain Python."""

import random

import plain_rules
import pytest
from games import random_game, random_rules, reference

from mijnlieff import Position, Rules

TINY_TABLE_MB = 0.0001  # This holds two buckets.


def test_the_reference_positions():
    rows = reference("positions")
    assert len(rows) == 420
    found = [Rules(row["layout"], row["hand"], row["gaps"]).parse(row["moves"]).margin() for row in rows]
    assert found == [int(row["margin"]) for row in rows]


def test_the_reference_layouts():
    rows = reference("layouts")
    assert [Rules(row["layout"]).start().margin() for row in rows] == [int(row["margin"]) for row in rows]


@pytest.mark.parametrize("seed", [0, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(1, 6))])
def test_margins_equal_plain_minimax(seed):
    rng = random.Random(seed)
    for _ in range(25):
        rules = random_rules(rng)
        searchers = rules.searcher(), rules.searcher(TINY_TABLE_MB)
        searchers[1].compiled.tables["endgame_size"] = 0  # Otherwise these positions would never reach the table.
        for position, plain in random_game(rng, rules):
            if len(plain_rules.empty(plain)) <= 5:
                margin = plain_rules.minimax(plain)
                for searcher in searchers:
                    assert searcher.solve(position).margin == searcher.margin(position) == margin
    plain_rules.minimax.cache_clear()


@pytest.mark.parametrize("layout", ["xxx/xxx/xxx", "xxxx/xxxx", ".xx./xxxx/.xx.", "xxx/x.x/xxx", "x.xx/xxxx/.xx."])
@pytest.mark.slow
def test_margins_above_the_endgame_equal_plain_minimax(layout):
    """Whole small games, which reach the table, the ordering and the symmetry. Two kinds keep minimax quick."""
    rng = random.Random(layout)
    kinds = rng.sample(plain_rules.KINDS, 2)
    rules = Rules(layout, f"{kinds[0]}=3,{kinds[1]}=2", rng.choice(["block", "cross"]), "anywhere")
    searchers = rules.searcher(), rules.searcher(TINY_TABLE_MB), rules.searcher()
    for searcher in searchers[1:]:
        searcher.compiled.tables["endgame_size"] = 12  # The endgame would take nearly all of so small a game.
    for _ in range(40):
        for position, plain in random_game(rng, rules):
            assert [each.margin(position) for each in searchers] == [plain_rules.minimax(plain)] * 3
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
