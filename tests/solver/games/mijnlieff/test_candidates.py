"""The cut-off that counts the mover's tiles, which the search uses wherever it expects every move to fail."""

import os
import random
import subprocess
import sys

import plain_rules
import pytest
from games import random_game, random_rules, random_wide_rules, reference

from mijnlieff import Rules
from mijnlieff.games.mijnlieff.search.searcher import MarginSearcher

FULL = Rules("5x5", "pusher=3,straight=3,diagonal=3,puller=3")


def probe(search, position, to_gain, *, expects_no=True):
    search.clear(8)
    return bool(search._run(search._negamax, *position.bits, to_gain, expects_no))


def positions_with(empties, rng, rules, games):
    for _ in range(games):
        for position, plain in random_game(rng, rules):
            if len(plain_rules.empty(plain)) in empties and not position.is_over:
                yield position, plain


@pytest.mark.parametrize("draw_rules", [random_rules, random_wide_rules])
def test_either_guess_gives_plain_minimax_at_every_target(draw_rules):
    rng = random.Random(6)
    cut = 0
    for rules in (draw_rules(rng) for _ in range(8)):
        search = rules.searcher(0.01).compiled
        for position, plain in positions_with([6], rng, rules, games=3):
            gain = (plain_rules.minimax(plain) - position.lead) * (-1 if plain.player else 1)
            for to_gain in range(gain - 2, gain + 4):
                search.scratch["hopes"] = -1
                assert probe(search, position, to_gain) == (gain >= to_gain), (position, to_gain)
                cut += search.scratch["hopes"].max() >= 0
                assert probe(search, position, to_gain, expects_no=False) == (gain >= to_gain), (position, to_gain)
    assert cut > 10
    plain_rules.minimax.cache_clear()


def test_it_saves_nodes_and_changes_no_answer_with_many_pages_and_past_the_last_level():
    rng = random.Random(8)
    nodes = {True: 0, False: 0}
    most_pages = highest_gain = 0
    passing = Rules("5x5", FULL.hand, reach="pusher=o,straight=o")  # Forced passes allow large gains.
    for rules in [FULL, passing, Rules("5x5"), Rules(), *(random_wide_rules(rng) for _ in range(6))]:
        searches = {has_cut: MarginSearcher(rules.masks, 1).compiled for has_cut in nodes}
        searches[False].tables["pages"] = 0
        for position, plain in positions_with(range(7, 14), rng, rules, games=5):
            answers = {has_cut: [] for has_cut in nodes}
            for has_cut, search in searches.items():
                for to_gain in range(-3, 11):
                    answers[has_cut].append(probe(search, position, to_gain))
                    nodes[has_cut] += search.nodes
            assert answers[True] == answers[False], position
            pages = searches[True].tables["pages"][len(plain_rules.empty(plain)), len(plain.hands[plain.player])]
            most_pages = max(most_pages, pages)
            highest_gain = max(highest_gain, sum(answers[True]) - 4)
    assert nodes[True] < 0.9 * nodes[False] and most_pages > 4 and highest_gain > 7


@pytest.mark.slow
def test_the_portable_form_searches_the_same_nodes():
    moves = reference("wide-positions")[2]["moves"]
    program = (
        f"from mijnlieff import Rules; r = Rules('5x5', {FULL.hand!r}); print(r.searcher().solve(r.parse({moves!r})))"
    )
    environment = {**os.environ, "NUMBA_CPU_NAME": "generic"}
    printed = subprocess.check_output([sys.executable, "-c", program], env=environment, text=True)
    assert printed.strip() == str(FULL.searcher().solve(FULL.parse(moves)))
