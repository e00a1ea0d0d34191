"""What the strongest level plays when it has too little time, against plain minimax."""

import random

import plain_mnk
import pytest

from mijnlieff import MnkRules, Rules, analyse, choose_move
from mijnlieff.analysis.judge import Judge
from mijnlieff.analysis.thinking import think
from mijnlieff.base.stopping import StopToken
from mijnlieff.core.bounds import Bounds
from mijnlieff.core.game import searcher_cache
from mijnlieff.results import opening_book

EIGHT = MnkRules(8, 8, 5)


def thought_within(nodes, position, book=None):
    return think(position, Judge(book, searcher_cache()), "fast", StopToken(nodes=nodes))


@pytest.mark.parametrize("rules", [Rules("4x3"), MnkRules(4, 4, 3), MnkRules(5, 4, 4)], ids=str)
def test_whenever_it_is_stopped_it_claims_only_what_is_true(rules, monkeypatch):
    monkeypatch.setattr("mijnlieff.analysis.thinking._FIRST_LOOK_SECONDS", 0)
    monkeypatch.setattr("mijnlieff.analysis.values._FIRST_TRY", 10)
    chance = random.Random(3)
    kinds = set()
    for turn in range(12):
        position = rules.start()
        for _ in range(turn % 4):
            position = position.play(chance.choice(position.legal_moves()))
        exact = analyse(position)
        margins = {option.move: option.margin for option in exact.options}
        for nodes in (0, 10, 100, 1000, 10**4, 10**8):
            thought = thought_within(nodes, position)
            assert thought.is_guess or set(thought.moves) <= set(exact.best)
            assert not any(thought.bounds.contradicts(Bounds(margins[move], margins[move])) for move in thought.moves)
            kinds.add(thought.is_guess)
        assert not thought.is_guess and set(thought.moves) <= set(exact.strongest)
    assert kinds == {False, True}


def test_the_quickest_wins_are_those_of_plain_minimax():
    chance = random.Random(1)
    lengths = set()
    for _ in range(60):
        position = MnkRules(4, 3, 3).start()
        plain = plain_mnk.start(4, 3, 3)
        for _ in range(chance.randint(3, 4)):
            move = chance.choice(position.legal_moves())
            position = position.play(move)
            plain = plain_mnk.children(plain)[move]
        margin, length, _ = plain_mnk.minimax(plain)
        if margin == plain_mnk.side(plain):
            after = {move: plain_mnk.minimax(child)[:2] for move, child in plain_mnk.children(plain).items()}
            assert set(Judge().strongest(position)) == {move for move in after if after[move] == (margin, length - 1)}
            lengths.add(length)
    assert lengths >= {1, 3, 5}


@pytest.mark.parametrize("rules", [EIGHT, MnkRules(12, 4, 4)], ids=str)
@pytest.mark.parametrize("nodes", [0, 2000])
def test_with_no_time_it_still_wins_in_one_and_blocks_a_threat(rules, nodes):
    chance = random.Random(0)
    judge = Judge(None, searcher_cache())
    seen = set()
    for _ in range(3):
        position = rules.start()
        while not position.is_over:
            own, other = position.owners[:: 1 if position.to_move == "first" else -1]
            wins, blocks = (completing(position, held) for held in (own, other))
            if wins or len(blocks) == 1:
                seen.add(bool(wins))
                assert set(think(position, judge, "fast", StopToken(nodes=nodes)).moves) <= (wins or blocks), position
            position = position.play(chance.choice(position.legal_moves()))
    assert seen == {False, True}


def completing(position, held):
    board = position.rules.board
    lacking = {line & ~held for line in position.rules.masks.lines}
    return {move for move in position.legal_moves() if 1 << board.by_name[move] in lacking}


@pytest.mark.parametrize(
    ("rules", "moves", "guarantee"),
    [
        (EIGHT, "", Bounds(0, 0)),
        (EIGHT, "e5", Bounds(0, 0)),
        (EIGHT, "b7", Bounds(None, 0)),
        (Rules("5x5", "pusher=3,straight=3,diagonal=3,puller=3"), "", Bounds(-1, -1)),
        (Rules("5x5", "pusher=3,straight=3,diagonal=3,puller=3", opening="anywhere"), "puller@e5", Bounds(-2, -2)),
    ],
    ids=str,
)
def test_it_plays_the_shipped_proofs_move_and_says_so(rules, moves, guarantee):
    position = rules.parse(moves)
    book = opening_book(rules=rules)
    thought = thought_within(0, position, book)
    assert (thought.bounds, thought.is_guess) == (guarantee, guarantee.margin is None)
    assert thought.remark(rules).endswith("(from the shipped proof)")
    for move in thought.moves:
        side = position.to_move == "second"
        assert book.look_up(position.play(move)).bounds[side] == guarantee[side]


def test_it_stops_an_open_three(monkeypatch):
    monkeypatch.setattr("mijnlieff.analysis.opponent.THINKING_SECONDS", 0.05)
    assert choose_move(EIGHT.parse("d4 b2 e4 h3 c4")).move in ("b4", "f4")
