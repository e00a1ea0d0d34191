"""Breaker's proofs, against plain minimax of the Maker–Breaker game, which takes none of their shortcuts."""

import ctypes
import random
from functools import cache
from itertools import product

import pytest

from mijnlieff import MnkRules
from mijnlieff.core.layout import squares_in
from mijnlieff.games.mnk.search import memory as fields
from mijnlieff.games.mnk.search.breaker.cost import LOST
from mijnlieff.games.mnk.search.breaker.search import defend
from mijnlieff.games.mnk.search.breaker.work import new_work
from mijnlieff.games.mnk.search.table import BUCKET_WORDS, new_table

NEVER_SET = ctypes.c_int64()


@cache
def maker_wins(needs, maker_moves):
    if 0 in needs or not needs:
        return bool(needs)
    squares = {1 << square for need in needs for square in squares_in(need)}
    if maker_moves:
        return any(maker_wins(frozenset(need & ~square for need in needs), False) for square in squares)
    return all(maker_wins(frozenset(need for need in needs if not need & square), True) for square in squares)


def checker(sizes, table_mb=1):
    """Returns a function that says whether Breaker wins, having checked the search's answer and its zone."""
    masks = MnkRules(*sizes).masks
    memory, table, work = fields.new_memory(masks), new_table(table_mb), new_work(masks)
    memory[[fields.BUCKETS, fields.AGE, fields.NODE_LIMIT]] = len(table) // BUCKET_WORDS, 1, 1 << 60
    memory[fields.STOP] = ctypes.addressof(NEVER_SET)

    def check(empty, blocked, maker_moves):
        needs = frozenset(line & empty for line in masks.lines if not line & blocked)
        if 0 in needs:
            return False
        zone, cost = defend(work, memory, table, fields.signed(empty), fields.signed(blocked), maker_moves, LOST // 2)
        if cost:
            assert maker_wins(needs, maker_moves), (empty, blocked, maker_moves)
        else:
            assert not zone & masks.board.everywhere & ~empty
            assert not maker_wins(frozenset(need & zone for need in needs), maker_moves), (empty, blocked, maker_moves)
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
            needs = [line & empty for line in masks.lines if not line & blocked]
            if len({square for need in needs for square in squares_in(need)}) <= 11:
                wins += [check(empty, blocked, False), is_held := check(empty, blocked, True)]
            else:
                is_held = rng.random() < 0.5 and all((need & ~(1 << square)).bit_count() > 1 for need in needs)
            held, blocked = (held | 1 << square, blocked) if is_held else (held, blocked | 1 << square)
    assert 0.05 < sum(wins) / len(wins) < 0.99
