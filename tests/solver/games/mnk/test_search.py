import random
import signal
import subprocess
import sys
import threading
from collections import Counter
from itertools import product

import plain_mnk as plain
import pytest

from mijnlieff import InputError, MnkPosition, MnkRules, analyse
from mijnlieff.base.stopping import StopToken

TINY = 0.0001  # These megabytes hold three buckets.


def answers(searcher, position):
    return searcher.margin(position), searcher.moves_to_end(position), searcher.moves_to_end(position, "slow")


def test_every_position_of_tictactoe_matches_minimax():
    searcher, seen = MnkRules().searcher(), set()

    def walk(position, game):
        if game not in seen:
            seen.add(game)
            assert answers(searcher, position) == plain.minimax(game), position
            for move, child in plain.children(game).items():
                walk(position.play(move), child)

    walk(MnkPosition(), plain.start(3, 3, 3))
    assert len(seen) == 5478


@pytest.mark.parametrize(
    "sizes",
    [
        (4, 3, 3),
        (4, 4, 3),
        (5, 4, 4),
        (6, 5, 4),
        (6, 6, 5),
        (9, 1, 3),
        (3, 2, 2),
        (2, 2, 1),
        (8, 8, 5),
        (4, 16, 5),
        (1, 64, 4),
    ],
)
def test_random_positions_match_minimax(sizes):
    rng, rules = random.Random(2), MnkRules(*sizes)
    games = [plain.random_game(rng, *sizes, empties) for empties in (3, 4, 5, 6, 6, 7, 7, 7, 8, 8, 8, 9)]
    for searcher, (moves, game) in product((rules.searcher(), rules.searcher(TINY)), games):
        position = rules.parse(moves)
        assert answers(searcher, position) == plain.minimax(game), position
        assert searcher.solve(position).margin == plain.minimax(game)[0]
        for move, child in plain.children(game).items():
            keeps = searcher.probe(position.play(move), plain.side(game) * plain.minimax(game)[0], position.to_move)
            assert keeps == (plain.minimax(child)[0] == plain.minimax(game)[0])


@pytest.mark.parametrize("sizes", [(5, 5, 4), (6, 5, 4), (7, 4, 4)])
@pytest.mark.slow
def test_deep_positions_agree_with_their_children(sizes):
    """Beyond plain minimax's reach, a cut-off that wrongly dropped a move would show here."""
    rng, rules, margins = random.Random(3), MnkRules(*sizes), set()
    searcher, cramped = rules.searcher(), rules.searcher(0.01)
    for _ in range(60):
        position = rules.parse(plain.random_game(rng, *sizes, len(rules.board) - rng.randint(3, 12))[0])
        side = 1 if position.to_move == "first" else -1
        children = [position.play(move) for move in position.legal_moves()]
        margin = side * max(side * searcher.margin(child) for child in children)
        lengths = [1 + searcher.moves_to_end(child) for child in children if searcher.margin(child) == margin]
        assert cramped.solve(position).margin == margin, position
        assert cramped.moves_to_end(position) == (min if margin == side else max)(lengths), position
        margins.add(margin)
    assert margins == {-1, 0, 1}


@pytest.mark.parametrize(
    ("sizes", "margin"),
    [((3, 3, 3), 0), ((4, 4, 4), 0), ((5, 4, 4), 0), ((5, 5, 4), 0), ((4, 3, 3), 1), ((7, 7, 3), 1), ((6, 5, 4), 1)],
)
def test_published_values(sizes, margin):
    assert MnkRules(*sizes).start().margin() == margin


def test_every_opening_of_tictactoe_draws_and_the_corner_sets_most_traps():
    assert analyse(MnkPosition()).best == MnkPosition().legal_moves()
    replies = {
        move: Counter(each.margin for each in analyse(MnkPosition.parse(move)).options) for move in ("a1", "b1", "b2")
    }
    assert replies == {"a1": {1: 7, 0: 1}, "b1": {1: 4, 0: 4}, "b2": {1: 4, 0: 4}}


def test_solve_ignores_earlier_searches():
    rules = MnkRules(5, 5, 4)
    searcher, position = rules.searcher(0.05), rules.parse("c3 b2")
    first = searcher.solve(position)
    assert first.nodes > 100
    assert searcher.solve(position) == first
    searcher.margin(rules.start())
    assert searcher.solve(position) == first == rules.searcher(0.05).solve(position)


def test_a_searcher_refuses_what_is_not_its_own():
    searcher = MnkRules().searcher()
    with pytest.raises(InputError, match="this searcher is for"):
        searcher.margin(MnkRules(4, 4, 4).start())
    with pytest.raises(InputError, match="neither"):
        searcher.moves_to_end(MnkPosition(), "soon")


@pytest.mark.skipif(not hasattr(signal, "pthread_kill"), reason="needs POSIX signals")
def test_ctrl_c_ends_a_long_search_and_spoils_nothing():
    rules = MnkRules(12, 4, 4)
    searcher, position = rules.searcher(4), rules.parse("f2 a1 g3 l4")
    before, handler = searcher.solve(position), signal.signal(signal.SIGINT, signal.default_int_handler)
    timer = threading.Timer(0.2, signal.pthread_kill, [threading.get_ident(), signal.SIGINT])
    try:
        with pytest.raises(KeyboardInterrupt):
            timer.start()
            StopToken().run(lambda: searcher.margin(rules.parse("a1")))
    finally:
        timer.cancel()
        signal.signal(signal.SIGINT, handler)
    assert searcher.margin(position) == before.margin
    assert searcher.solve(position) == before
    for thread in threading.enumerate():
        if thread.name == "mijnlieff-kernel":
            thread.join(5)
            assert not thread.is_alive()


def test_a_fresh_process_runs_from_the_cache():
    rules = MnkRules(4, 4, 3)
    expected = answers(rules.searcher(), rules.parse("a1"))  # This fills the cache.
    program = """
from mijnlieff import MnkRules
from mijnlieff.games.mnk.search.attack import attacker_wins
position = MnkRules(4, 4, 3).parse("a1")
searcher = position.rules.searcher()
print((searcher.margin(position), searcher.moves_to_end(position), searcher.moves_to_end(position, "slow")))
assert attacker_wins.stats.cache_hits
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == str(expected)
