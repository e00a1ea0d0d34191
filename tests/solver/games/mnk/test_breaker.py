"""Breaker's proofs, against plain minimax of the Maker–Breaker game, which takes none of their shortcuts."""

import ctypes
import random
from collections import Counter
from functools import cache, reduce
from itertools import product

import plain_mnk as plain
import pytest

from mijnlieff import MnkRules
from mijnlieff.base.stopping import NO_LIMIT
from mijnlieff.core.layout import squares_in
from mijnlieff.core.searcher import Estimate
from mijnlieff.games.mnk.search.breaker.cost import LOST
from mijnlieff.games.mnk.search.breaker.scratch import new_scratch
from mijnlieff.games.mnk.search.breaker.search import defend
from mijnlieff.games.mnk.search.memory import NODE_LIMIT, STOP, new_memory, signed
from mijnlieff.games.mnk.search.searcher import MnkSearcher
from mijnlieff.games.mnk.search.table import BUCKET_WORDS, new_table
from mijnlieff.proof import check_mnk

pytestmark = pytest.mark.xdist_group("breaker")  # One process then compiles it for all these tests.

NEVER_SET = ctypes.c_int64()


@cache
def maker_wins(remainders, maker_moves):
    if 0 in remainders or not remainders:
        return bool(remainders)
    squares = {1 << square for remainder in remainders for square in squares_in(remainder)}
    if maker_moves:
        return any(maker_wins(frozenset(remainder & ~square for remainder in remainders), False) for square in squares)
    return all(
        maker_wins(frozenset(remainder for remainder in remainders if not remainder & square), True)
        for square in squares
    )


def prover(sizes, table_mb):
    masks, table = MnkRules(*sizes).masks, new_table(table_mb)
    scratch, memory = new_scratch(masks), new_memory(masks, len(table) // BUCKET_WORDS)
    memory[NODE_LIMIT], memory[STOP] = NO_LIMIT, ctypes.addressof(NEVER_SET)
    return lambda empty, blocked, moves: defend(
        scratch, memory, table, signed(empty), signed(blocked), moves, LOST // 2
    )


def checker(sizes, table_mb=1):
    """Returns a function that says whether Breaker wins, having checked the search's answer and its zone."""
    masks, prove = MnkRules(*sizes).masks, prover(sizes, table_mb)

    def check(empty, blocked, maker_moves):
        remainders = frozenset(line & empty for line in masks.lines if not line & blocked)
        if 0 in remainders:
            return False
        zone, cost = prove(empty, blocked, maker_moves)
        if cost:
            assert maker_wins(remainders, maker_moves), (empty, blocked, maker_moves)
        else:
            assert not zone & masks.board.everywhere & ~empty
            assert not maker_wins(frozenset(remainder & zone for remainder in remainders), maker_moves), (
                empty,
                blocked,
                maker_moves,
            )
        return not cost

    return check


@pytest.mark.parametrize("sizes", [(3, 3, 3), (3, 3, 2), (5, 2, 3), (9, 1, 4)])
def test_every_position_of_small_boards(sizes):
    check, results = checker(sizes), set()
    for marks in product(".XO", repeat=sizes[0] * sizes[1]):
        empty, blocked = (sum(1 << at for at, mark in enumerate(marks) if mark == each) for each in ".O")
        results |= {check(empty, blocked, True), check(empty, blocked, False)}
    assert results == {True, False}


@pytest.mark.parametrize("table_mb", [1, 0.0001])
@pytest.mark.parametrize("sizes", [(4, 4, 3), (4, 4, 4), (5, 4, 4), (5, 5, 4), (6, 6, 5), (8, 8, 5)])
def test_random_positions_at_the_edge_of_a_win(sizes, table_mb):
    """Maker gets squares until Breaker loses, and Breaker until Maker does, so most of these are close."""
    rng, check, masks, wins = random.Random(4), checker(sizes, table_mb), MnkRules(*sizes).masks, []
    for _ in range(40):
        order, held, blocked = rng.sample(range(len(masks.board)), len(masks.board)), 0, 0
        is_held = True
        for square in order:
            empty = masks.board.everywhere & ~(held | blocked)
            remainders = [line & empty for line in masks.lines if not line & blocked]
            if len({square for remainder in remainders for square in squares_in(remainder)}) <= 11:
                wins += [check(empty, blocked, False), is_held := check(empty, blocked, True)]
            else:
                is_held = rng.random() < 0.5 and all(
                    (remainder & ~(1 << square)).bit_count() > 1 for remainder in remainders
                )
            held, blocked = (held | 1 << square, blocked) if is_held else (held, blocked | 1 << square)
    assert 0.05 < sum(wins) / len(wins) < 0.99


def with_and_without(rules):
    return MnkSearcher(rules.masks, 16, with_breaker=True), MnkSearcher(rules.masks, 16)


@pytest.mark.parametrize("sizes", [(3, 3, 3), (4, 3, 3), (5, 2, 3)])
def test_a_searcher_with_breaker_matches_minimax_of_the_real_game(sizes):
    rules, seen = MnkRules(*sizes), set()
    searcher = with_and_without(rules)[0]

    def walk(position, game):
        if game not in seen and len(seen) < 6000:  # That many cover all of tic-tac-toe.
            seen.add(game)
            assert searcher.margin(position) == plain.minimax(game)[0], position
            for move, child in plain.children(game).items():
                walk(position.play(move), child)

    opening = [] if sizes == (3, 3, 3) else ["a1", "b2"]
    walk(rules.parse(opening), reduce(lambda game, move: plain.children(game)[move], opening, plain.start(*sizes)))


@pytest.mark.parametrize("sizes", [(4, 3, 3), (7, 7, 3), (6, 5, 4), (9, 4, 4), (8, 8, 4), (16, 4, 4)])
def test_it_finds_no_defence_where_the_first_player_is_known_to_win(sizes):
    assert prover(sizes, 16)((1 << sizes[0] * sizes[1]) - 1, 0, True)[1]


@pytest.mark.slow
@pytest.mark.parametrize("sizes", [(8, 8, 5), (12, 5, 5), (7, 9, 5), (6, 6, 4)])
def test_large_positions_agree_with_it_on_and_off(sizes):
    """Each player mostly makes the search's likeliest move, so that the games are close."""
    rng, rules, answers = random.Random(5), MnkRules(*sizes), Counter()
    on, off = with_and_without(rules)
    for _ in range(25):
        position = rules.start()
        while not position.is_over and position.ply < 24:
            for target in (0, 1) if position.ply > 9 else ():
                if (answer := off.probe_within(position, target, 10_000)) is not None:
                    assert on.probe(position, target) == answer, position
                    answers[target, answer] += 1
            moves = list(off.estimates(position, 1))
            position = position.play(moves[min(int(rng.expovariate(0.3)), len(moves) - 1)])
    assert len(answers) == 4 and min(answers.values()) > 10


def test_it_makes_the_proof_a_hundred_times_smaller():
    rules = MnkRules(8, 6, 5)
    solved = rules.searcher(16).solve(rules.start())
    without = MnkSearcher(rules.masks, 16)
    assert solved.margin == 0 and without.probe_within(rules.start(), 1, 100 * solved.nodes) is None


@pytest.mark.parametrize("sizes", [(5, 4, 4), (5, 5, 4)])
def test_written_proofs_pass_and_prove_only_what_minimax_confirms(sizes):
    """Each proof is also offered for every position with one more square of the attacker's, which may be lost."""
    rng, rules, checker_says = random.Random(6), MnkRules(*sizes), Counter()

    def check(defender, empty, may_move, pieces):
        pieces = list(pieces)
        assert check_mnk.holds(sizes, defender, empty, may_move, pieces)
        for rest in [empty, *(empty ^ 1 << square for square in rng.sample(list(squares_in(empty)), 2))]:
            passes = check_mnk.holds(sizes, defender, rest, may_move, pieces)
            remainders = frozenset(line & rest for line in rules.masks.lines if not line & defender)
            assert not (passes and maker_wins(remainders, not may_move))
            checker_says[passes] += 1
        return True

    searcher = MnkSearcher(rules.masks, 1, with_breaker=True, check=check)
    while len(checker_says) < 2 or checker_says.total() < 40:
        moves, game = plain.random_game(rng, *sizes, empties=rng.choice([6, 7]))
        assert searcher.margin(rules.parse(moves)) == plain.minimax(game)[0]


def test_a_defence_that_fails_its_check_is_not_used():
    rules = MnkRules(8, 6, 5)
    believing, doubting = (rules.checked_searcher(lambda *_, says=says: says, 16) for says in (True, False))
    assert believing.probe_within(rules.start(), 1, 100_000) is False
    assert doubting.probe_within(rules.start(), 1, 100_000) is None


def test_its_estimates_rank_every_move_and_fall_silent_when_the_defence_is_lost():
    rules = MnkRules(8, 8, 5)
    searcher = rules.searcher(0)
    attacks, replies = searcher.estimates(rules.start(), 1), searcher.estimates(rules.parse("d4"), 1)
    assert len(attacks) == 64 and attacks["d4"].nodes > 3 * attacks["h8"].nodes
    assert len(replies) == 63 and next(iter(replies)) in ("e5", "e4", "d5")
    assert set(searcher.estimates(rules.parse("c4 a1 d4 a2 e4 h8"), 1).values()) == {Estimate()}


def test_the_last_square_counts_like_the_first():
    rules = MnkRules(8, 8, 5)
    for searcher in with_and_without(rules):
        # The winning move is h8 in one, and a1 in the other.
        for moves in ("g8 c8 f8 a1 e8 a3 d8 b1", "b1 f1 c1 h8 d1 h6 e1 g8"):
            assert (searcher.margin(rules.parse(moves)), searcher.moves_to_end(rules.parse(moves))) == (1, 1)
