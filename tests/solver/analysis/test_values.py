"""Values that fill in, and a best move that is proved first."""

import random

import pytest

from mijnlieff import MnkRules, Rules, analyse
from mijnlieff.analysis.oracle import Oracle
from mijnlieff.analysis.values import MoveValues
from mijnlieff.base.stopping import Stopped, StopToken
from mijnlieff.cluster.best_move import prove_a_best_move
from mijnlieff.core.bounds import Bounds
from mijnlieff.core.game import searcher_cache


def watched(position, oracle):
    """Values that check all that they tell."""
    exact, told = analyse(position), []
    margins = {option.move: option.margin for option in exact.options}

    def tell(moves):
        assert not values.of_position.contradicts(Bounds(exact.margin, exact.margin))
        assert not any(values.of_moves[move].contradicts(Bounds(margins[move], margins[move])) for move in moves)
        assert set(values.best) <= set(exact.best)
        told.extend(values.of_moves[move] for move in moves)

    values = MoveValues(position, oracle, tell)
    return values, told


def test_values_fill_in_with_true_bounds_until_all_are_exact(monkeypatch):
    monkeypatch.setattr("mijnlieff.analysis.values._FIRST_BUDGET", 30)
    position = Rules("5x3").parse("pusher@a1 puller@c3 straight@b2")
    values, told = watched(position, Oracle(searchers=searcher_cache()))
    values.complete()
    assert any(bounds.margin is None for bounds in told) and values.best == values.leading
    assert all(bounds.margin is not None for bounds in values.of_moves.values())


@pytest.mark.parametrize("rules", [Rules("4x3"), MnkRules(4, 4, 3)], ids=str)
def test_a_best_move_is_proved_whatever_is_known_of_the_position(rules):
    chance = random.Random(4)
    for turn in range(16):
        position = rules.start()
        for _ in range(1 + turn % 3):
            position = position.play(chance.choice(position.legal_moves()))
        margin, oracle = position.margin(), Oracle()
        oracle.remember(position, Bounds(*(margin if turn >> edge & 1 else None for edge in (0, 1))))
        values, _ = watched(position, oracle)
        prove_a_best_move(position, oracle, values.update)
        values.update()
        assert values.best and values.of_position.margin == margin


def test_the_proof_of_a_best_move_can_be_stopped():
    token = StopToken()
    proof = token.start(lambda: prove_a_best_move(MnkRules(12, 4, 4).start(), Oracle()))
    token.stop()
    assert isinstance(proof.exception(timeout=120), Stopped)
