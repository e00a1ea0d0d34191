"""The compiled walk of the published search, against plain Python and against an independent solver's counts."""

import os
import random
import subprocess
import sys

import plain_rules
import pytest
from games import random_game, random_rules

from mijnlieff import Rules
from mijnlieff.games.mijnlieff.walk.order import square_order


def rules_that_fill_the_board(rng):
    """Return rules with as many tiles as squares, since only such games reach the code for the last four squares."""
    while not 8 <= (squares := len((rules := random_rules(rng)).board)) <= 16:
        pass
    tiles = plain_rules.KINDS * 3
    first = rng.sample(tiles, squares // 2 + rng.choice([0, 0, 1]))
    second = rng.sample(tiles, squares - len(first))
    hands = [{kind: hand.count(kind) for kind in plain_rules.KINDS} for hand in (first, second)]
    return Rules(rules.layout, hands, rules.gaps, rules.opening, rules.reach)


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("make_rules", [lambda _: Rules(), random_rules, rules_that_fill_the_board])
def test_walks_equal_the_plain_search(make_rules, seed):
    rng = random.Random(seed)
    for _ in range(12):
        rules = make_rules(rng)
        walk = rules.published_search().walker()
        order = [rules.board.names[square] for square in square_order(rules.masks)]
        for position, plain in random_game(rng, rules):
            if position.moves and len(plain_rules.empty(plain)) <= 6:
                result, games, positions = plain_rules.walk(plain, order)
                walked = walk(position)
                assert walked.winner == ("draw", "first", "second")[result]
                assert (walked.games, walked.positions) == (games, positions)


def test_the_games_and_positions_under_one_first_move_are_the_published_searchs():
    walked = Rules().published_search().walker()(Rules().parse("pusher@a1"))
    assert (walked.winner, walked.games, walked.positions) == ("second", 20_345_234, 54_086_839)


@pytest.mark.slow
def test_the_portable_form_of_the_walk_counts_the_same():
    program = "from mijnlieff import Rules; rules = Rules(); print(rules.published_search().walker()(rules.parse(%r)))"
    moves = "pusher@a1 pusher@c3 straight@b1 puller@b2 diagonal@c2"
    environment = {**os.environ, "NUMBA_CPU_NAME": "generic"}
    printed = subprocess.check_output([sys.executable, "-c", program % moves], env=environment, text=True)
    assert printed.strip() == str(Rules().published_search().walker()(Rules().parse(moves)))
