"""The cuts that count tiles, which apply below each position with eight empty squares and no more tiles."""

import os
import random
import subprocess
import sys

import plain_rules
import pytest
from games import plain_start, random_game, random_wide_rules, reference

from mijnlieff import Rules
from mijnlieff.games.mijnlieff.search.searcher import MarginSearcher

FULL = Rules("5x5", "pusher=3,straight=3,diagonal=3,puller=3")


def with_eight_left(position, plain):
    """Each such position from here, once."""
    found = {plain: position}
    for _ in range(len(plain_rules.empty(plain)) - 8):
        found = {
            child: at.play(move) for game, at in found.items() for move, child in plain_rules.children(game).items()
        }
    return [(position, plain) for plain, position in found.items() if not position.is_over]


@pytest.mark.parametrize(
    ("layout", "hands"),
    [
        ("3x3", "pusher=3,puller=1/diagonal=3"),  # squares to spare
        ("5x2", "diagonal=3,puller=2/pusher=3"),
        pytest.param("3x3", "straight=3,diagonal=2/pusher=1,puller=3", marks=pytest.mark.slow),  # none
    ],
)
def test_every_position_of_a_small_board_equals_plain_minimax(layout, hands):
    rules = Rules(layout, hands, opening="anywhere")
    searcher, pairs = (
        MarginSearcher(rules.masks, 0.0001, is_wide=True),
        with_eight_left(rules.start(), plain_start(rules)),
    )
    assert [searcher.margin(position) for position, _ in pairs] == [plain_rules.minimax(plain) for _, plain in pairs]
    assert searcher.compiled.scratch["local"]["gains"].any()  # so that search was used
    plain_rules.minimax.cache_clear()


def test_every_target_agrees_with_the_search_of_seven_squares_which_counts_no_tiles():
    rng, most = random.Random(8), 0
    for rules in [FULL] * 10 + [random_wide_rules(rng) for _ in range(10)]:
        searcher = MarginSearcher(rules.masks, 0.0001, is_wide=True)
        for _ in range(8):
            for position, plain in random_game(rng, rules):
                if len(plain_rules.empty(plain)) == 8 and not position.is_over:
                    margins = [searcher.margin(position.play(move)) for move in position.legal_moves()]
                    margin = (min if plain.player else max)(margins)
                    targets = range(margin - 10, margin + 10)
                    assert [searcher.probe(position, each) for each in targets] == [margin >= each for each in targets]
                    most = max(most, searcher.compiled.scratch["local"]["gains"].max())
    assert most > 8  # past the last level that is tabled


@pytest.mark.slow
def test_the_portable_form_searches_the_same_nodes():
    moves = reference("wide-positions")[2]["moves"]
    program = (
        f"from mijnlieff import Rules; r = Rules('5x5', {FULL.hand!r}); print(r.searcher().solve(r.parse({moves!r})))"
    )
    environment = {**os.environ, "NUMBA_CPU_NAME": "generic"}
    printed = subprocess.check_output([sys.executable, "-c", program], env=environment, text=True)
    assert printed.strip() == str(FULL.searcher().solve(FULL.parse(moves)))
